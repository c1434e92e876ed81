"""reMarkable pages (versions 3, 5 and 6) and whole notebooks, in screen pixels."""

import re
import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.limits import MAX_PAGES
from fastsketch.formats.readers._containers import Archive, parse_json
from fastsketch.formats.readers._page import PageBuilder, pen_of
from fastsketch.formats.readers._remarkable_scene import Line, lines_of
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, check_page_size

_HEADER = re.compile(rb"reMarkable \.lines file, version=(\d+)")
_HEADER_SIZE = 43
_SCREEN_WIDTH = 1404
_NOT_PENS = {5, 18, 23, 6, 8}
"""Two highlighters, the shader and two erasers."""
_COLORS = {
    0: "#000000",
    1: "#909090",
    2: "#ffffff",
    3: "#fbf719",
    4: "#00ff00",
    5: "#ffc0cb",
    6: "#4e69c9",
    7: "#b33e39",
    8: "#7d7d7d",
    10: "#a1d87d",
    11: "#8bd0e5",
    12: "#b782cd",
    13: "#f7e851",
}


def read(file: BinaryIO) -> Iterator[Ink]:
    data = file.read()
    if data.startswith(b"PK"):
        yield from _notebook(Archive(data))
    else:
        yield _page(data)


def _notebook(archive: Archive) -> Iterator[Ink]:
    listings = [name for name in archive.names if name.endswith(".content") and "__MACOSX" not in name]
    if len(listings) != 1:
        raise InkError(f"this zip archive holds {len(listings)} reMarkable notebooks, and one is needed")
    content, folder = parse_json(archive.read(listings[0])), listings[0].removesuffix(".content")
    if "cPages" in content:
        kept = [page for page in content["cPages"]["pages"] if not page.get("deleted", {}).get("value")]
        ids = [page["id"] for page in sorted(kept, key=lambda page: page.get("idx", {}).get("value", ""))]
    else:
        ids = content.get("pages") or [*range(min(content["pageCount"], MAX_PAGES + 1))]
    for number, page_id in enumerate(ids):
        # Older notebooks name their pages by number, and a page that was never drawn on has no file.
        names = [
            name for name in (f"{folder}/{page_id}.rm", f"{folder}/{number}.rm") if name in archive.names
        ]
        yield _page(archive.read(names[0]), content.get("orientation") == "landscape") if names else Ink()


def _page(data: bytes, landscape: bool = False) -> Ink:
    header = _HEADER.match(data[:_HEADER_SIZE])
    if not header:
        raise InkError("this is not a reMarkable page: it lacks the header")
    version = int(header[1])
    if version not in (3, 5, 6):
        raise InkError(f"it is of version {version}; versions 3, 5 and 6 are read")
    page = PageBuilder()
    for line in lines_of(data, _HEADER_SIZE) if version == 6 else _layered_lines(data, version):
        if line.tool not in _NOT_PENS:
            xy = line.xy
            if landscape and version < 6:  # These store ink as the upright screen sees it.
                xy = np.column_stack([xy[:, 1], _SCREEN_WIDTH - xy[:, 0]])
            page.add(xy, pen_of(_COLORS.get(line.color), line.width))
    return page.ink


def _layered_lines(data: bytes, version: int) -> Iterator[Line]:
    position, strokes = _HEADER_SIZE, 0

    def take(size: int) -> bytes:
        nonlocal position
        position += size
        if position > len(data):
            raise InkError("the file is cut off")
        return data[position - size : position]

    (layers,) = struct.unpack("<I", take(4))
    if layers > 1000:
        raise InkError(f"the file is damaged: it claims {layers:,} layers")
    stroke_header = struct.Struct("<II4xf4xI" if version == 5 else "<II4xfI")
    for _ in range(layers):
        (count,) = struct.unpack("<I", take(4))
        strokes += count
        check_page_size(strokes, 0)
        for _ in range(count):
            tool, color, width, points = stroke_header.unpack(take(stroke_header.size))
            yield Line(tool, color, np.frombuffer(take(24 * points), "<f4").reshape(-1, 6)[:, :2], width)


READER = Reader("a reMarkable file", (".rm", ".rmdoc", ".zip"), read)
