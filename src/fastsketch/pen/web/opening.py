"""Choosing the sketch to open: an upload, a file from the command line, or the last one."""

import logging
from pathlib import Path, PurePath

from fastsketch import api
from fastsketch.domains.domain import Domain
from fastsketch.errors import InkError
from fastsketch.formats import read_ink, read_ink_bytes
from fastsketch.ink.strokes import Ink
from fastsketch.live.sketch import Sketch
from fastsketch.pen.web.library import SKETCH_FILE, Document, Library, digest

FIRST_DOMAIN = "circuits"

_log = logging.getLogger(__name__)


def is_sketch(name: str) -> bool:
    return PurePath(name).suffix.lower() == PurePath(SKETCH_FILE).suffix


def inked_pages(data: bytes, name: str, page: int | None) -> dict[int, Ink]:
    return _inked(read_ink_bytes(data, name, None if page is None else [page]), name, page)


def open_saved(library: Library, data: bytes, name: str) -> Document:
    try:
        return library.add(_title(name), lambda: Sketch.from_bytes(data, profile=library.profile))
    except InkError as error:
        raise InkError(f"{name}: {error}") from None


def open_ink(
    library: Library, ink: Ink, name: str, domain: Domain | str | None = None, id: str | None = None
) -> Document:
    def make() -> Sketch:
        return Sketch.from_ink(ink, domain or api.guess_domain(ink), profile=library.profile)

    return library.add(_title(name), make, id)


def open_first(library: Library, path: Path | None, domain: Domain | None, page: int | None) -> Document:
    """Open what `fastsketch draw` names. The same command later finds the same work."""
    if path is None:
        return _latest(library, domain) or library.new(domain or FIRST_DOMAIN)
    if is_sketch(path.name):
        document = library.open_in_place(path, domain or FIRST_DOMAIN)
        if domain and (has := document.sketch.domain.name) != domain.name:
            document.close()
            raise InkError(f"{path}: this sketch is of {has}, not {domain.name}")
        return document
    pages = _inked(read_ink(path, None if page is None else [page]), str(path), page)
    number, ink = next(iter(pages.items()))
    if len(pages) > 1:
        _log.warning(
            "%s has ink on %d pages. This is page %d; --page opens another.", path, len(pages), number
        )
    id = digest(b"".join([domain.name.encode() if domain else b"", *(stroke.tobytes() for stroke in ink)]))
    if any(entry["id"] == id for entry in library.listing()):
        return library.open(id)
    return open_ink(library, ink, path.name, domain, id)


def _latest(library: Library, domain: Domain | None) -> Document | None:
    for entry in library.listing()[:1]:
        try:
            document = library.open(entry["id"])
        except InkError as error:
            _log.warning("Starting a new sketch: %s", error)
            return None
        if domain is None or (document.sketch.domain.name, document.sketch.domain.kinds) == (
            domain.name,
            domain.kinds,
        ):
            return document
        document.close()
    return None


def _inked(pages: list[Ink], name: str, first: int | None) -> dict[int, Ink]:
    if inked := {number: ink for number, ink in enumerate(pages, first or 1) if ink}:
        return inked
    raise InkError(f"{name} has no pen ink{' on that page' if first else ''}")


def _title(name: str) -> str:
    return "".join(filter(str.isprintable, PurePath(name).stem))[:80] or "Sketch"
