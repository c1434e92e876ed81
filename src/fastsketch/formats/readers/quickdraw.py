"""Quick, Draw! drawings, raw or simplified: one JSON object a line, each a page."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from fastsketch.errors import InkError
from fastsketch.formats.limits import MAX_FILE_BYTES
from fastsketch.formats.readers._containers import parse_json
from fastsketch.formats.readers._page import PageBuilder
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, check_page_size


def read(file: BinaryIO) -> Iterator[Ink]:
    with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_FILE_BYTES), ""), 1):
            if line.isspace():
                continue
            try:
                page = _page(line.encode())
            except InkError as error:
                raise InkError(f"line {number}: {error}") from None
            yield page


def _page(line: bytes) -> Ink:
    strokes = parse_json(line)["drawing"]
    check_page_size(len(strokes), 0)
    page = PageBuilder()
    for columns in strokes:
        page.add_columns(columns)
    return page.ink


READER = Reader("a Quick, Draw! file", (".ndjson",), read, streams=True)
