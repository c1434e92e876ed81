"""tldraw: files and snapshots of records, and the older files of tldraw 1. In CSS pixels."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.limits import MAX_NESTING
from fastsketch.formats.readers._containers import parse_json
from fastsketch.formats.readers._page import PageBuilder, box_centre, no_pen_ink, pen_of, turned
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, Pen, Stroke, as_stroke, check_page_size

Record = dict[str, Any]

_NEWEST_DRAW_VERSION = 5
_COLORS = {
    "black": "#1d1d1d",
    "grey": "#9fa8b2",
    "gray": "#788492",
    "light-violet": "#e085f4",
    "violet": "#ae3ec9",
    "indigo": "#4263eb",
    "blue": "#4465e9",
    "light-blue": "#4ba1f1",
    "cyan": "#0e98ad",
    "yellow": "#f1ac4b",
    "orange": "#e16919",
    "green": "#099268",
    "light-green": "#4cb05e",
    "light-red": "#f87777",
    "red": "#e03131",
    "white": "#ffffff",
}
_WIDTHS = {"s": 2.0, "m": 3.5, "l": 5.0, "xl": 10.0, "small": 2.0, "medium": 3.5, "large": 5.0}


def read(file: BinaryIO) -> Iterator[Ink]:
    root = parse_json(file.read())
    document = root if "records" in root else root.get("document", root)
    if "pages" in document:
        pages = sorted(document["pages"].values(), key=lambda page: page.get("childIndex", 0))
        _check_has_ink([shape for page in pages for shape in page["shapes"].values()])
        return map(_version_1_page, pages)
    if "records" not in document and "store" not in document:
        raise InkError("this JSON is not a tldraw file")
    records = document["records"] if "records" in document else list(document["store"].values())
    version = document.get("schema", {}).get("sequences", {}).get("com.tldraw.shape.draw", 0)
    if version > _NEWEST_DRAW_VERSION:
        raise InkError(f"its strokes are of version {version}, and up to {_NEWEST_DRAW_VERSION} are read")
    records = sorted(
        (r for r in records if r["typeName"] in ("page", "shape")), key=lambda r: r.get("index", "")
    )
    shapes = [record for record in records if record["typeName"] == "shape"]
    _check_has_ink(shapes)
    pages = [record["id"] for record in records if record["typeName"] == "page"]
    known, children = {record["id"] for record in records}, defaultdict(list)
    for shape in shapes if pages else ():  # One whose parent is gone goes on the first page, and is not lost.
        children[shape["parentId"] if shape["parentId"] in known else pages[0]].append(shape)
    return (_page(page, children) for page in pages)


def _check_has_ink(shapes: list[Record]) -> None:
    if shapes and not any(shape["type"] in ("draw", "highlight") for shape in shapes):
        raise no_pen_ink("ready-made shapes or typed text; ink is what tldraw's Draw tool makes")


def _page(page_id: str, children: dict[str, list[Record]]) -> Ink:
    chains = list(_draw_shapes(page_id, children, ()))
    check_page_size(len(chains), 0)
    page = PageBuilder()
    for chain in chains:
        props = chain[0]["props"]
        xy = np.concatenate([np.empty((0, 2)), *map(_segment_points, props["segments"])])
        xy *= (props.get("scaleX", 1), props.get("scaleY", 1))
        for shape in chain:
            xy = turned(xy, shape.get("rotation", 0)) + np.array([shape["x"], shape["y"]], dtype=float)
        page.add(xy, _pen(props))
    return page.ink


def _draw_shapes(
    parent: str, children: dict[str, list[Record]], ancestors: tuple[Record, ...]
) -> Iterator[tuple[Record, ...]]:
    """Yield each draw shape under `parent`, followed by the groups and frames around it."""
    if len(ancestors) > MAX_NESTING:
        raise InkError(f"groups are nested more than {MAX_NESTING} deep, which is the limit")
    for shape in children.pop(parent, ()):  # Taken out, so that repeated ids cannot make a loop.
        if shape["type"] == "draw":
            yield (shape, *ancestors)
        yield from _draw_shapes(shape["id"], children, (shape, *ancestors))


def _segment_points(segment: Record) -> Stroke:
    if "path" in segment:
        data, width = base64.b64decode(segment["path"]), 2 if segment.get("dim") == 2 else 3
        first, steps = np.frombuffer(data[: 4 * width], "<f4"), np.frombuffer(data[4 * width :], "<f2")
        check_page_size(0, len(steps) // width)
        return np.concatenate([first, steps], dtype=np.float64).reshape(-1, width)[:, :2].cumsum(axis=0)
    if isinstance(segment["points"], str):
        return np.frombuffer(base64.b64decode(segment["points"]), "<f2").reshape(-1, 3)[:, :2]
    return np.array([(point["x"], point["y"]) for point in segment["points"]], dtype=float).reshape(-1, 2)


def _version_1_page(sheet: Record) -> Ink:
    shapes = [shape for shape in sheet["shapes"].values() if shape["type"] == "draw" and shape["points"]]
    check_page_size(len(shapes), 0)
    page = PageBuilder()
    for shape in sorted(shapes, key=lambda shape: shape.get("childIndex", 0)):
        xy = as_stroke([point[:2] for point in shape["points"]], len(page.ink))
        xy = turned(xy, shape.get("rotation") or 0, box_centre(xy)) + np.array(
            shape["point"][:2], dtype=float
        )
        page.add(xy, _pen(shape.get("style", {})))
    return page.ink


def _pen(style: Record) -> Pen:
    return pen_of(
        _COLORS.get(style.get("color", "")), _WIDTHS.get(style.get("size", ""), 0) * style.get("scale", 1)
    )


READER = Reader("a tldraw file", (".tldr",), read)
