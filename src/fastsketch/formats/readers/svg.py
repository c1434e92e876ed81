"""SVG: stroked paths, polylines and lines, in the user units of the root element."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Color, Matrix, Viewbox

from fastsketch.errors import InkError
from fastsketch.formats.limits import MAX_NESTING, MAX_SVG_BYTES
from fastsketch.formats.readers import excalidraw
from fastsketch.formats.readers._containers import gunzipped, parse_xml
from fastsketch.formats.readers._page import PageBuilder, check_numbers, no_pen_ink, pen_of
from fastsketch.formats.readers._svg_path import length, polylines
from fastsketch.formats.readers._svg_style import Style, StyleSheet
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, Pen, Stroke, check_page_size

_LINES = ("path", "polyline", "line")
_GROUPS = ("svg", "g", "a", "switch", "use")
_NOT_INK = ("rect", "circle", "ellipse", "polygon", "text", "image", "foreignObject")
_MAX_COPIES = 20_000
_LONGEST_PIECE = 17
"""Points in one piece of a stroke that an exporter cut up to vary its width."""
_MOST_CORNERS = 6
"""Of a filled polygon that is plainly no pen's outline."""
_THIN = 25.0
"""Perimeter squared over area, for a bar four times as long as it is wide."""


class _Drawn(NamedTuple):
    element: Element
    style: Style
    matrix: Matrix
    is_copy: bool
    """Shown by a `<use>`, as the outlines of typed letters are."""


def read(file: BinaryIO) -> Iterator[Ink]:
    data = gunzipped(file.read())
    if len(data) > MAX_SVG_BYTES:
        raise InkError(f"the SVG is over {MAX_SVG_BYTES // 10**6} MB, which is the limit")
    root = parse_xml(data)
    if root.tag != "svg":
        raise InkError(f"this XML is not SVG: it has <{root.tag}> and no <svg>")
    if scene := excalidraw.scene_in_svg(data):
        return excalidraw.pages_of(scene)
    drawn = list(_visible(root))
    lines = [item for item in drawn if item.element.tag in _LINES]
    stroked = [item for item in lines if _paints(item.style, "stroke", "none")]
    check_page_size(len(stroked), 0)
    filled = [item for item in lines if _is_only_filled(item)]
    check_numbers([item.element.get("d") or item.element.get("points", "") for item in stroked + filled])
    if len(filled) > len(stroked) or any(_is_pen_outline(item.element) for item in filled):
        raise InkError(
            "it has ink or lettering stored as filled outlines, which do not show the path of the pen; use "
            "the drawing program's own file, or a pen of fixed width"
        )
    if drawn and not stroked:
        raise no_pen_ink("ready-made shapes, typed text or pictures")
    return iter([_page(stroked)])


def _visible(root: Element) -> Iterator[_Drawn]:
    sheet, by_id = StyleSheet(root), {element.get("id"): element for element in root.iter()}
    copies = 0

    def walk(lineage: list[Element], inherited: Style, matrix: Matrix, is_copy: bool) -> Iterator[_Drawn]:
        nonlocal copies
        element = lineage[-1]
        if len(lineage) > MAX_NESTING:
            raise InkError(f"<use> elements are nested more than {MAX_NESTING} deep, which is the limit")
        copies += is_copy
        if copies > _MAX_COPIES:
            raise InkError(f"<use> repeats more than {_MAX_COPIES:,} elements, which is the limit")
        style = sheet.style(lineage, inherited)
        is_ruling = "ruleline" in element.get("class", "").split()
        if style.get("display") == "none" or _is_zero(style.get("opacity")) or is_ruling:
            return
        if len(lineage) > 1:
            matrix = _placed(element, matrix)
        if element.tag in _LINES + _NOT_INK:
            if style.get("visibility") not in ("hidden", "collapse"):
                yield _Drawn(element, style, matrix, is_copy)
        elif element.tag == "use":
            if (target := by_id.get(element.get("href", "").removeprefix("#"))) is not None:
                yield from walk([*lineage, target], style, matrix, True)
        else:
            for child in element:
                if child.tag in _GROUPS + _LINES + _NOT_INK:
                    yield from walk([*lineage, child], style, matrix, is_copy)

    return walk([root], {}, Matrix(), False)


def _placed(element: Element, outer: Matrix) -> Matrix:
    steps = element.get("transform", "")
    if element.tag in ("svg", "use"):
        x, y, width, height = (length(element.get(name, "0")) for name in ("x", "y", "width", "height"))
        steps += f" translate({x}, {y})"
        if element.get("viewBox") and width and height:
            box = Viewbox(element.get("viewBox"))
            fit = element.get("preserveAspectRatio")
            steps += Viewbox.viewbox_transform(0, 0, width, height, box.x, box.y, box.width, box.height, fit)
    return Matrix(steps, ppi=96) * outer if steps else outer


def _paints(style: Style, part: str, default: str) -> bool:
    return style.get(part, default) not in ("none", "transparent") and not _is_zero(
        style.get(f"{part}-opacity")
    )


def _is_only_filled(item: _Drawn) -> bool:
    only_filled = _paints(item.style, "fill", "black") and not _paints(item.style, "stroke", "none")
    return only_filled and item.element.tag == "path" and not item.is_copy


def _is_pen_outline(element: Element) -> bool:
    """Tell a pen's trail, which is long and thin or has holes, from a background or an arrow's head."""
    rings = [ring for ring in polylines(element) if len(ring) > _MOST_CORNERS]
    if len(rings) != 1:
        return bool(rings)
    around = (rings[0] - rings[0][0]) @ np.array([1, 1j])
    ahead = np.roll(around, -1)
    return bool(np.abs(ahead - around).sum() ** 2 > _THIN * abs((around.conj() * ahead).imag.sum()) / 2)


def _is_zero(text: str | None) -> bool:
    return bool(text) and not str(text).strip("0.%")


def _page(items: list[_Drawn]) -> Ink:
    page, points = PageBuilder(), 0
    chain: list[tuple[Stroke, Style, Pen]] = []
    for element, style, m, _ in items:
        paint = style["stroke"]
        paint = style.get("color", "black") if paint.lower() == "currentcolor" else paint
        scale = math.sqrt(abs(m.a * m.d - m.b * m.c))
        pen = pen_of(_hex(paint), length(style.get("stroke-width", "1")) * scale)
        for local in polylines(element):
            xy = local @ np.array([[m.a, m.b], [m.c, m.d]]) + np.array([m.e, m.f])
            points += len(xy)
            check_page_size(0, points)
            if chain and not _continues(chain[-1][0], xy):
                _add(page, chain)
                chain = []
            chain.append((xy, style, pen))
    _add(page, chain)
    return page.ink


def _continues(before: Stroke, piece: Stroke) -> bool:
    short = 0 < len(before) <= _LONGEST_PIECE and 1 < len(piece) <= _LONGEST_PIECE
    return short and before[-1].tolist() == piece[0].tolist()


def _add(page: PageBuilder, chain: list[tuple[Stroke, Style, Pen]]) -> None:
    """Add pieces that run end to start: as one stroke if their looks vary, which is why it was cut."""
    if len(chain) > 2 and any(style != chain[0][1] for _, style, _ in chain):
        page.add(
            np.concatenate([chain[0][0], *(xy[1:] for xy, _, _ in chain[1:])]), chain[len(chain) // 2][2]
        )
    else:
        for xy, _, pen in chain:
            page.add(xy, pen)


@lru_cache(maxsize=256)
def _hex(paint: str) -> str | None:
    return None if paint.startswith(("url", "var")) else Color(paint).hexrgb


READER = Reader("an SVG file", (".svg", ".svgz"), read)
