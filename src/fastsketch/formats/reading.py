"""From a file to pages of ink: picking the reader, the limits of a whole file, and its errors."""

import io
import os
import stat
import struct
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from fastsketch.errors import InkError
from fastsketch.files import StrPath
from fastsketch.formats.discovery import load, name_for_suffix, names_in
from fastsketch.formats.limits import MAX_FILE_BYTES, MAX_FILE_POINTS, MAX_PAGES
from fastsketch.ink.strokes import Ink

# What reading raises when a field is missing or of the wrong kind. Readers need not check each one.
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, struct.error)
_SELDOM_INK = {".md", ".png", ".zip"}
SKETCH_SUFFIX = ".fastsketch"


class Reader(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    """In lower case, with the dot."""
    read: Callable[[BinaryIO], Iterator[Ink]]
    """Yields each page. It raises `InkError` with the cause; the file's name is added for it."""
    streams: bool = False
    """True if it holds one page at a time, so that pages can be chosen from a file of any size."""


def read_ink(path: StrPath, pages: Iterable[int] | None = None) -> list[Ink]:
    """Read the pen ink of a file, in the format that its suffix names.

    Parameters
    ----------
    path : str or path
    pages : iterable of int, optional
        The pages to return, numbered from 1. All of them by default.

    Returns
    -------
    list of Ink
        One list of strokes per page, with their colours and widths in `.pens`. A page that is blank,
        or has only highlighter, is an empty list.

    Raises
    ------
    InkError
        One line with the file's name and the cause.
    """
    name = os.fspath(path)
    try:
        status = Path(name).stat()
        if not stat.S_ISREG(status.st_mode):
            raise _refusal(name, "this is a folder" if stat.S_ISDIR(status.st_mode) else "this is not a file")
        with Path(name).open("rb") as file:
            return _read(file, status.st_size, name, pages)
    except OSError as error:
        raise _refusal(name, (error.strerror or str(error)).lower()) from None


def read_ink_bytes(data: bytes, name: str, pages: Iterable[int] | None = None) -> list[Ink]:
    """Do what `read_ink` does for a file in memory. `name` gives the suffix, and is never opened."""
    return _read(io.BytesIO(data), len(data), name, pages)


def readable_suffixes(every: bool = False) -> list[str]:
    """Return the suffixes of ink files; with `every`, also those such as `.png` that seldom hold ink."""
    suffixes = {suffix for name in names_in("readers") for suffix in load("readers", name).suffixes}
    return sorted(suffixes if every else suffixes - _SELDOM_INK)


def _read(file: BinaryIO, size: int, name: str, pages: Iterable[int] | None) -> list[Ink]:
    suffix = Path(name).suffix.lower()
    format = name_for_suffix("readers", suffix)
    if suffix == SKETCH_SUFFIX:
        raise _refusal(name, "this is a saved sketch, which Sketch.load opens")
    if format is None:
        known = " ".join(readable_suffixes(every=True))
        raise _refusal(name, f"no reader knows the suffix {suffix!r}; these are read: {known}", longest=400)
    reader: Reader = load("readers", format)
    if pages is not None and not isinstance(pages, Iterable):
        raise _refusal(name, f"pages is a list of page numbers, such as [2], not {pages!r}")
    wanted = None if pages is None else list(pages)
    if not size:
        raise _refusal(name, "the file is empty")
    if size > MAX_FILE_BYTES and not (reader.streams and wanted):
        advice = "; choose some of its pages" if reader.streams else ""
        raise _refusal(name, f"the file is over {MAX_FILE_BYTES // 10**6} MB, which is the limit{advice}")
    try:
        with np.errstate(all="ignore"):  # Overflow shows as infinity, which each page is checked for.
            return _chosen(reader.read(file), wanted)
    except InkError as error:
        raise _refusal(name, str(error)) from None
    except RecursionError:
        raise _refusal(name, "the file is nested too deeply") from None
    except _DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise _refusal(name, f"damaged, or not {reader.title}: {cause}") from error


def _chosen(pages: Iterator[Ink], wanted: list[int] | None) -> list[Ink]:
    kept: dict[int, Ink] = {}
    numbers, number, points = set(wanted or ()), 0, 0
    for number, page in enumerate(pages, 1):
        if wanted is None or number in numbers:
            kept[number] = page
            points += sum(map(len, page))
        if len(kept) > MAX_PAGES or points > MAX_FILE_POINTS:
            limit = f"{MAX_PAGES:,} pages" if len(kept) > MAX_PAGES else f"{MAX_FILE_POINTS:,} points"
            raise InkError(f"the file has more than {limit}, which is the limit; choose some of its pages")
        if wanted is not None and len(kept) == len(numbers):
            break
    if not number:
        raise InkError("the file has no pages")
    for missing in numbers - kept.keys():
        raise InkError(f"there is no page {missing!r}; the pages are 1 to {number}")
    return [kept[number] for number in (kept if wanted is None else wanted)]


def _refusal(name: str, cause: str, longest: int = 300) -> InkError:
    """Keep the message to one plain line, whatever the file's name or the quoted content holds."""
    line = f"{name}: {cause[:longest]}"
    return InkError("".join(letter if letter.isprintable() else " " for letter in line))
