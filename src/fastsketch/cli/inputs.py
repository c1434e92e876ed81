"""What commands take in: files and folders, pages, domains and typed values."""

import argparse
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from fastsketch.batch import inked_pages
from fastsketch.cli.outputs import is_result
from fastsketch.diagram import Diagram
from fastsketch.domains.domain import Domain, built_in_names, resolve
from fastsketch.errors import InkError
from fastsketch.formats import readable_suffixes
from fastsketch.formats.limits import MAX_PAGES
from fastsketch.formats.reading import SKETCH_SUFFIX
from fastsketch.ink.strokes import Ink


def add_reading_arguments(parser: argparse.ArgumentParser, default_domain: str) -> None:
    names = ", ".join(built_in_names())
    parser.add_argument("--domain", help=f"{names}, or a taught domain's file (default: {default_domain})")
    parser.add_argument("--pages", "--page", type=_page_numbers, help="such as 2 or 1,3-5")
    parser.add_argument("--method", help="another way of finding symbols, such as one paper's alone")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="NAME=VALUE",
        help="give a part or a supply net its value, as in R1=4k7; may be repeated",
    )


def path_named(text: str) -> Path:
    """An empty name, as from an unset shell variable, must not stand for the current folder."""
    if not text:
        raise argparse.ArgumentTypeError("a path is empty")
    return Path(text)


def _page_numbers(text: str) -> list[int]:
    numbers: dict[int, None] = {}
    for piece in text.split(","):
        found = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?", piece.strip())
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(span) <= MAX_PAGES:
            raise argparse.ArgumentTypeError(
                f"{text!r} is not pages such as 2 or 1,3-5, at most {MAX_PAGES:,}"
            )
        numbers |= dict.fromkeys(span)
    return list(numbers)


def _setting(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not name.strip() or not value.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not a name and a value, as in R1=4k7")
    return name.strip(), value


def domain_named(text: str, method: str | None = None) -> Domain:
    """Return the built-in domain of this name, or else the taught one in this file."""
    if text in built_in_names():
        domain = resolve(text)
    elif Path(text).is_file():
        domain = _taught(text, Path(text).stat().st_mtime_ns)
    else:
        raise InkError(f"there is no domain or file {text!r}; the domains are {', '.join(built_in_names())}")
    return domain.using(method) if method else domain


@cache
def _taught(path: str, _modified: int) -> Domain:
    return Domain.load(path)


def drawings(path: Path, args: argparse.Namespace) -> Sequence[tuple[int, Ink | Diagram]]:
    """Return a file's pages that have ink. A saved sketch comes as the diagram that its user last saw."""
    if path.suffix.lower() != SKETCH_SUFFIX:
        return inked_pages(path, args.pages)
    from fastsketch.live.sketch import Sketch

    if args.method or args.pages not in (None, [1]):
        raise InkError(
            f"{path}: a saved sketch is one page that is already recognised; leave out --method and --pages"
        )
    diagram = Sketch.load(path).diagram
    if args.domain and domain_named(args.domain).name != diagram.domain.name:
        raise InkError(f"{path}: this sketch is of {diagram.domain.name}, not {args.domain}")
    return [(1, diagram)]


def files_in(paths: Sequence[Path], skipping: Path | None) -> Iterator[tuple[Path, Path]]:
    """Yield each file to read, and its place relative to the folder that was named."""
    for path in paths:
        if not path.is_dir():
            yield path, Path(path.name)
            continue
        suffixes = {*readable_suffixes(), SKETCH_SUFFIX}
        # Results of an earlier run, in this folder or in an output folder inside it, are not ink.
        skipped = skipping.resolve() if skipping and path.resolve() in skipping.resolve().parents else None
        is_in_place = skipping is not None and skipping.resolve() == path.resolve()
        found = [
            (file, file.relative_to(path))
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in suffixes
            and file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and not (skipped and skipped in file.resolve().parents)
            and not (is_in_place and is_result(file))
        ]
        if not found and len(paths) == 1:
            raise InkError(f"{path}: there is no ink file in this folder")
        yield from found or [(path, Path(path.name or "folder"))]  # Listed as a failure; the run goes on.
