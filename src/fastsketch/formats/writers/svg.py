"""A picture: the ink, coloured and labelled by symbol as in Gennari 2005, or the tidy diagram."""

from collections.abc import Iterable, Iterator
from itertools import product
from xml.etree.ElementTree import Element

import numpy as np

from fastsketch.diagram import Diagram, Symbol
from fastsketch.domains.flowcharts.alignment import median
from fastsketch.domains.flowcharts.captions import LINE_HEIGHT, text_extent
from fastsketch.domains.flowcharts.polylines import evenly
from fastsketch.errors import InkError
from fastsketch.formats.writers._markup import child, number, rounded, xml_text
from fastsketch.formats.writers._sheet import (
    BLACK,
    MARGIN,
    Caption,
    Look,
    Scribble,
    extent_of,
    look_of,
    sheet_of,
)
from fastsketch.formats.writing import Writer
from fastsketch.ink.strokes import Pen, Runs, Stroke, cut

_NO_SIZE = 1e-100
_SYMBOL_COLORS = ("#d62728", "#1f6fd0", "#1a8f3c", "#d96c00", "#8e44c9", "#008b94", "#c2298a", "#8c6d1f")
_WRITING, _LEFTOVER = Look("#5f6b7a", 1.2), Look("#a3a9b3", 1.2)
_SYMBOL_PIXELS, _PAGE_PIXELS, _LABEL_SIZE, _CELL = 55.0, 600.0, 12.0, 5.0
_MOST_PIXELS = 1e5
_AROUND = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (0.6, -1), (-0.6, -1), (0.6, 1), (-0.6, 1), (1, -0.7)])
"""Places for a symbol's name, the best first."""


def write(diagram: Diagram, *, view: str | None = None, style: str | None = None) -> str:
    view = view or ("tidy" if style else "ink")  # Only the tidy view has a style.
    if view not in ("ink", "tidy"):
        raise InkError(f"there is no view {view!r}; choose from ink, tidy")
    return xml_text(_ink_view(diagram) if view == "ink" else _tidy_view(diagram, style or "us"))


def _ink_view(diagram: Diagram) -> Element:
    corner, size = extent_of([*diagram.strokes.values(), *(np.array(c.route) for c in diagram.connectors)])
    usual = median([sum(symbol.geometry.size) / 2 for symbol in diagram.symbols] or [0.0])
    side = size.max() if size.max() > _NO_SIZE else _PAGE_PIXELS
    scale = min(_SYMBOL_PIXELS / usual if usual > _NO_SIZE else _PAGE_PIXELS / side, _MOST_PIXELS / side)
    labels = sorted({symbol.label for symbol in diagram.symbols})
    colors = {label: _SYMBOL_COLORS[rank % len(_SYMBOL_COLORS)] for rank, label in enumerate(labels)}

    def scribbles(runs: Runs, usual: Look, color: str | None = None) -> list[Scribble]:
        looks = (look_of(diagram.pens.get(stroke, Pen()), scale, usual) for stroke, _, _ in runs)
        parts = ((part[:, :2] - corner) * scale for part in cut(diagram.strokes, runs))
        return [
            Scribble(xy, Look(color or look.color, look.width)) for xy, look in zip(parts, looks, strict=True)
        ]

    groups = [("leftover", scribbles(diagram.leftover, _LEFTOVER))]
    groups += [("text", scribbles(block.ink, _WRITING)) for block in diagram.text]
    groups += [("wire", scribbles(wire.ink, Look())) for wire in diagram.wires]
    for connector in diagram.connectors:
        formal = [Scribble((np.array(connector.route) - corner) * scale, Look())]
        groups.append(("connector", scribbles(connector.ink, Look()) or formal))
    named = []
    for symbol in diagram.symbols:
        look = Look(colors[symbol.label], 2.2)
        drawn = scribbles(symbol.ink, look, look.color)
        if not drawn:  # Placed from a stencil, so it has no ink.
            outline, _ = diagram.domain.outline(symbol.label, symbol.geometry, symbol.variant)
            drawn = [Scribble((line - corner) * scale, look) for line in outline]
        groups.append(("symbol", drawn))
        named.append((symbol, drawn))

    ink = [scribble for _, group in groups for scribble in group]
    tags = list(_tags(named, ink))
    tag_boxes = [tag.centre + np.outer([-0.5, 0.5], _LABEL_SIZE * text_extent(tag.text)) for tag in tags]
    low, span = extent_of([*(scribble.points for scribble in ink), *tag_boxes])
    root, canvas = _picture(low - MARGIN, span + 2 * MARGIN, _LABEL_SIZE)
    for kind, group in groups:
        _draw(child(canvas, "g", class_=kind), group)
    for tag, symbol in zip(tags, diagram.symbols, strict=True):
        _type(canvas, tag, _LABEL_SIZE, colors[symbol.label])
    return root


def _tags(named: list[tuple[Symbol, list[Scribble]]], ink: list[Scribble]) -> Iterator[Caption]:
    """Name each symbol at the place around it that has the least ink and no other name."""
    covered: set[tuple[int, ...]] = set()
    for xy, _ in ink if named else ():
        if len(xy):
            count = min(2 + int(np.abs(np.diff(xy, axis=0)).sum() / _CELL), 2000)
            covered.update(map(tuple, (evenly(xy, count) // _CELL).astype(int).tolist()))
    for symbol, drawn in named:
        text = f"{symbol.name} {symbol.label}" if symbol.name else symbol.label
        corner, size = extent_of(scribble.points for scribble in drawn)
        half = _LABEL_SIZE * text_extent(text) / 2
        places = corner + size / 2 + _AROUND * (size / 2 + half + 3)
        lows, highs = (((places + way * half) // _CELL).astype(int).tolist() for way in (-1, 1))
        blocks = [
            set(product(range(left, right + 1), range(top, bottom + 1)))
            for (left, top), (right, bottom) in zip(lows, highs, strict=True)
        ]
        best = min(range(len(places)), key=lambda place: len(blocks[place] & covered))
        covered |= blocks[best]
        yield Caption(text, places[best])


def _tidy_view(diagram: Diagram, style: str) -> Element:
    sheet = sheet_of(diagram, style)
    root, canvas = _picture(np.zeros(2), sheet.size, sheet.font_size)
    _draw(canvas, sheet.wires)
    for x, y in sheet.junctions.tolist():
        child(canvas, "circle", cx=x, cy=y, r=3.0, fill=BLACK)
    for node in sheet.nodes:
        group = child(canvas, "g", id=node.id, class_="symbol", data_label=node.label)
        _draw(group, [*(Scribble(line, node.look) for line in node.outline), *node.ink])
        _type(group, node.caption, sheet.font_size)
    for edge in sheet.edges:
        ends = {"data_source": edge.source and edge.source.id, "data_target": edge.target and edge.target.id}
        group = child(canvas, "g", id=edge.id, class_="connector", **ends)
        _draw(group, [Scribble(edge.route, edge.look), *edge.ink])
        for route in (edge.route, edge.route[::-1])[: edge.heads]:
            _arrowhead(group, route[-2], route[-1], edge.look)
        _type(group, edge.caption, sheet.font_size)
    for note in sheet.notes:
        _type(canvas, note, sheet.font_size)
    for scribbles in sheet.ink:
        _draw(canvas, scribbles)
    return root


def _picture(corner: Stroke, size: Stroke, font_size: float) -> tuple[Element, Element]:
    x, y, width, height = (number(value) for value in (*corner.tolist(), *size.tolist()))
    box = {"width": width, "height": height, "viewBox": f"{x} {y} {width} {height}"}
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "data-generator": "fastsketch", **box})
    child(root, "rect", x=x, y=y, width=width, height=height, fill="white")
    pen = {"fill": "none", "stroke_linecap": "round", "stroke_linejoin": "round"}
    font = {"font_family": "Helvetica, Arial, sans-serif", "font_size": font_size, "text_anchor": "middle"}
    return root, child(root, "g", **pen, **font)


def _draw(parent: Element, scribbles: Iterable[Scribble]) -> None:
    for xy, look in scribbles:
        if len(xy):  # A dot is drawn as a line of no length.
            points = _points(xy if len(xy) > 1 else xy[[0, 0]])
            child(parent, "polyline", points=points, stroke=look.color, stroke_width=look.width)


def _arrowhead(parent: Element, behind: Stroke, tip: Stroke, look: Look) -> None:
    back = (behind - tip) / (np.hypot(*(behind - tip)) or 1.0) * (6 + 2 * look.width)
    barb = 0.4 * np.array([back[1], -back[0]])
    corners = _points(np.array([tip, tip + back + barb, tip + back - barb]))
    child(parent, "polygon", points=corners, fill=look.color, stroke=look.color, stroke_width=look.width / 2)


def _type(parent: Element, caption: Caption | None, size: float, color: str = BLACK) -> None:
    if caption:
        lines, (x, y) = caption.text.split("\n"), caption.centre.tolist()
        for row, line in enumerate(lines):
            baseline = y + size * (0.35 + LINE_HEIGHT * (row - (len(lines) - 1) / 2))
            child(parent, "text", line, x=x, y=baseline, fill=color)


def _points(xy: Stroke) -> str:
    return ("%r,%r " * len(xy) % tuple(rounded(xy.ravel())))[:-1]


WRITER = Writer("SVG picture", (".svg",), write)
