"""Excalidraw: scenes, libraries, Obsidian's Markdown, and scenes embedded in exported pictures."""

import base64
import re
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.readers import _lzstring
from fastsketch.formats.readers._containers import inflated, parse_json
from fastsketch.formats.readers._page import PageBuilder, box_centre, no_pen_ink, pen_of, turned
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, as_stroke, check_page_size

_MEDIA_TYPE = b"application/vnd.excalidraw+json"
_FENCE = re.compile(rb"^```(compressed-json|json)\s*$", re.MULTILINE)


def read(file: BinaryIO) -> Iterator[Ink]:
    data = file.read()
    fences = list(_FENCE.finditer(data)) if b"```" in data else []
    if data.startswith(b"\x89PNG"):
        scene = _scene_in_png(data)
    elif fences:  # The drawing is the last block; the note above it may have others.
        block = data[fences[-1].end() :].partition(b"\n```")[0]
        scene = parse_json(block if fences[-1][1] == b"json" else _lzstring.unpack(block))
    elif b"{" in data[:100]:
        scene = parse_json(data)
    else:
        raise InkError("the file holds no Excalidraw drawing")
    if not is_scene(scene):
        raise InkError("this JSON is not an Excalidraw scene")
    return pages_of(scene)


def is_scene(document: Any) -> bool:
    return isinstance(document, dict) and str(document.get("type")).startswith("excalidraw")


def pages_of(scene: dict[str, Any]) -> Iterator[Ink]:
    """Yield the canvas of a scene, or each item of a library."""
    if scene["type"] == "excalidrawlib":
        items = scene["libraryItems"] if "libraryItems" in scene else scene["library"]
        canvases = [item["elements"] if isinstance(item, dict) else item for item in items]
    else:
        canvases = [scene["elements"]]
    canvases = [[element for element in canvas if not element.get("isDeleted")] for canvas in canvases]
    drawn = [[element for element in canvas if element["type"] == "freedraw"] for canvas in canvases]
    if any(canvases) and not any(drawn):
        raise no_pen_ink("ready-made shapes or typed text; ink is what Excalidraw's Draw tool makes")
    return map(_page, drawn)


def scene_in_svg(data: bytes) -> Any:
    """Return the scene that "Embed scene" put in an exported SVG, or None."""
    start, end = data.find(b"<!-- payload-start -->"), data.find(b"<!-- payload-end -->")
    if _MEDIA_TYPE not in data or not 0 <= start < end:
        return None
    return _decoded(base64.b64decode(data[start:end].partition(b"-->")[2]))


def _scene_in_png(data: bytes) -> Any:
    chunk = data.find(b"tEXt" + _MEDIA_TYPE + b"\0")
    if chunk < 4:
        raise no_pen_ink("a picture; a PNG is read if Excalidraw exported it with Embed scene")
    (length,) = struct.unpack_from(">I", data, chunk - 4)
    return _decoded(data[chunk + 4 : chunk + 4 + length].partition(b"\0")[2])


def _decoded(payload: bytes) -> Any:
    """Open the wrapper of an embedded scene: JSON that holds bytes as Latin-1 characters."""
    wrapper = parse_json(payload.decode("latin-1").encode())
    if is_scene(wrapper):
        return wrapper
    content = wrapper["encoded"].encode("latin-1")
    return parse_json(inflated(content) if wrapper["compressed"] else content)


def _page(elements: list[dict[str, Any]]) -> Ink:
    check_page_size(len(elements), sum(len(element["points"]) for element in elements))
    page = PageBuilder()
    for element in elements:
        xy = as_stroke(element["points"], len(page.ink))[:, :2]
        if len(xy):
            xy = turned(xy, element.get("angle") or 0, box_centre(xy))
            xy += np.array([element["x"], element["y"]], dtype=float)
            page.add(xy, pen_of(element.get("strokeColor"), element.get("strokeWidth")))
    return page.ink


READER = Reader("an Excalidraw file", (".excalidraw", ".excalidrawlib", ".md", ".png"), read)
