"""draw.io: its own shapes where it has them, and connectors that are attached by id."""

import base64
import math
import zlib
from collections.abc import Sequence
from urllib.parse import quote
from xml.etree.ElementTree import Element, tostring

import numpy as np

from fastsketch.diagram import Diagram
from fastsketch.domains.flowcharts.captions import text_extent
from fastsketch.domains.flowcharts.polylines import nearest_on
from fastsketch.formats.writers._markup import child, number, xml_text
from fastsketch.formats.writers._sheet import Edge, Look, Node, Scribble, extent_of, is_closed, sheet_of
from fastsketch.formats.writing import Writer, has_connectors
from fastsketch.ink.strokes import Stroke

_PARALLELOGRAM = "shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size={slant_px}"
_TRAPEZOID = "shape=trapezoid;perimeter=trapezoidPerimeter"
_CYLINDER = "shape=cylinder3;boundedLbl=1;backgroundOutline=1;size={lid_px}"
_ELLIPSE = "ellipse;perimeter=ellipsePerimeter"
_RHOMBUS = "rhombus;perimeter=rhombusPerimeter"
_BASIC = "shape=mxgraph.basic."
# `{name}` is a parameter of the outline, and `{name_px}` is that share of the shape's shorter side.
_STYLES = {
    "process": "rounded=0",
    "terminator": "rounded=1;arcSize=50",
    "decision": _RHOMBUS,
    "data": _PARALLELOGRAM,
    "connection": _ELLIPSE,
    "document": "shape=document;boundedLbl=1;size=0.25",
    "database": _CYLINDER,
    "subprocess": "shape=process;backgroundOutline=1;fixedSize=1;size={bar_px}",
    "external-data": "shape=dataStorage;fixedSize=1;size={bulge_px}",
    "off-page-reference": "shape=offPageConnector;size={point}",
    "manual-input": "shape=manualInput;size={slope_px}",
    "manual-operation": _TRAPEZOID + ";fixedSize=1;size={slant_px};flipV=1",
    "card": "shape=card;size={snip_px}",
    "preparation": "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1;size={point_px}",
    "delay": "shape=delay",
    "display": "shape=display",
    "rectangle": "rounded=0",
    "square": "rounded=0;aspect=fixed",
    "rounded-rectangle": "rounded=1;arcSize={radius_percent}",
    "ellipse": _ELLIPSE,
    "circle": _ELLIPSE + ";aspect=fixed",
    "diamond": _RHOMBUS,
    "parallelogram": _PARALLELOGRAM,
    "trapezoid": _TRAPEZOID + ";size={slant}",
    "can": _CYLINDER,
    "chevron": "shape=step;perimeter=stepPerimeter;fixedSize=1;size={point_px}",
    "triangle": _BASIC + "acute_triangle;dx={apex}",
    "right-triangle": _BASIC + "orthogonal_triangle",
    "pentagon": _BASIC + "pentagon",
    "5-point-star": _BASIC + "star",
    "donut": _BASIC + "donut;dx={band_px}",
    "no-symbol": _BASIC + "no_symbol",
    "frame": _BASIC + "frame;dx={band_px}",
}


def write(diagram: Diagram) -> str:
    sheet = sheet_of(diagram)
    root = Element("mxfile", host="fastsketch")
    model = child(
        child(root, "diagram", id="page1", name="Page-1"), "mxGraphModel", grid=1, gridSize=10, page=0
    )
    cells = child(model, "root")
    child(cells, "mxCell", id=0)
    child(cells, "mxCell", id=1, parent=0)
    font = f"html=0;fontSize={number(sheet.font_size, 1)}"  # Without HTML, a label is only ever text.
    for node in sheet.nodes:
        corner = node.centre - node.size / 2
        shape = _native_style(node) or _stencil([node.shares(line) for line in node.outline], filled=True)
        turn = f";rotation={number(math.degrees(node.angle))}" if node.angle else ""
        flip = ";flipH=1" if node.mirrored and not shape.startswith("shape=stencil") else ""
        style = f"{shape}{turn}{flip};{_line_style(node.look)};{font}"
        _vertex(cells, node.id, "1", corner, node.size, style, node.caption.text if node.caption else "")
        _ink(cells, f"{node.id}-ink", node.id, corner, node.ink)
    for edge in sheet.edges:
        _edge(cells, edge, font)
        _ink(cells, f"{edge.id}-ink", "1", np.zeros(2), edge.ink)
    for rank, note in enumerate(sheet.notes, 1):
        size = sheet.font_size * text_extent(note.text)
        style = f"text;align=center;verticalAlign=middle;strokeColor=none;fillColor=none;{font}"
        _vertex(cells, f"note{rank}", "1", note.centre - size / 2, size, style, note.text)
    for rank, scribbles in enumerate(sheet.ink, 1):
        _ink(cells, f"ink{rank}", "1", np.zeros(2), scribbles)
    return xml_text(root)


def _native_style(node: Node) -> str | None:
    sizes = {"": 1.0, "_px": float(node.size.min()), "_percent": 100.0}
    values = {
        key + unit: number(value * size)
        for key, value in node.parameters.items()
        for unit, size in sizes.items()
    }
    if node.label not in _STYLES:
        return None
    # A size that the geometry does not give is left to draw.io.
    parts = _STYLES[node.label].split(";")
    return ";".join(p.format_map(values) for p in parts if "{" not in p or p.partition("{")[2][:-1] in values)


def _stencil(lines: Sequence[Stroke], filled: bool) -> str:
    """Return the style of a custom shape, from its lines in shares of its box."""
    shape = Element("shape", w="100", h="100", aspect="variable", strokewidth="inherit")
    foreground = child(shape, "foreground")
    for rank, line in enumerate(lines):
        path = child(foreground, "path")
        for step, (x, y) in enumerate((100 * (line if len(line) > 1 else line[[0, 0]])).tolist()):
            child(path, "line" if step else "move", x=x, y=y)
        is_body = filled and rank == 0 and is_closed(100 * line)
        if is_body:
            child(path, "close")
        child(foreground, "fillstroke" if is_body else "stroke")
    packed = zlib.compress(quote(tostring(shape, encoding="unicode")).encode(), wbits=-15)
    return f"shape=stencil({base64.b64encode(packed).decode()})"


def _line_style(look: Look) -> str:
    return f"strokeColor={look.color};strokeWidth={number(look.width)}"


def _vertex(
    cells: Element, key: str, parent: str, corner: Stroke, size: Stroke, style: str, text: str = ""
) -> None:
    cell = child(cells, "mxCell", id=key, value=text, style=f"{style};", vertex=1, parent=parent)
    child(cell, "mxGeometry", x=corner[0], y=corner[1], width=size[0], height=size[1], as_="geometry")


def _ink(cells: Element, key: str, parent: str, origin: Stroke, scribbles: list[Scribble]) -> None:
    for rank, look in enumerate(dict.fromkeys(scribble.look for scribble in scribbles), 1):
        lines = [scribble.points for scribble in scribbles if scribble.look == look]
        corner, size = extent_of(lines)
        size = np.maximum(size, 1.0)
        shape = _stencil([(line - corner) / size for line in lines], filled=False)
        style = f"{shape};fillColor=none;connectable=0;{_line_style(look)}"
        _vertex(cells, f"{key}-{rank}", parent, corner - origin, size, style)


def _edge(cells: Element, edge: Edge, font: str) -> None:
    is_square = (np.abs(np.diff(edge.route, axis=0)).min(axis=1) < 0.01).all()
    style = [
        "edgeStyle=orthogonalEdgeStyle;rounded=0" if is_square else "edgeStyle=none",
        f"endArrow={'classic' if edge.heads else 'none'}",
        f"startArrow={'classic' if edge.heads == 2 else 'none'}",
        _line_style(edge.look),
        font,
    ]
    ends = (("source", "exit", edge.source, edge.route[0]), ("target", "entry", edge.target, edge.route[-1]))
    for _, way, node, point in ends:
        if node:
            x, y = node.shares(point).tolist()
            if native := _native_style(node):  # draw.io flips the contact points along with the shape.
                x, y = 1 - x if node.mirrored else x, 1 - y if "flipV" in native else y
            style.append(f"{way}X={number(x, 4)};{way}Y={number(y, 4)};{way}Perimeter=0")
    attached = {end: node.id for end, _, node, _ in ends if node}
    text = edge.caption.text if edge.caption else ""
    cell = child(
        cells, "mxCell", id=edge.id, value=text, style=";".join(style) + ";", edge=1, parent=1, **attached
    )
    geometry = child(cell, "mxGeometry", relative=1, as_="geometry")
    for end, _, node, (x, y) in ends:
        if not node:
            child(geometry, "mxPoint", x=x, y=y, as_=f"{end}Point")
    if len(edge.route) > 2:
        bends = child(geometry, "Array", as_="points")
        for x, y in edge.route[1:-1]:
            child(bends, "mxPoint", x=x, y=y)
    if edge.caption:  # A label is placed along its edge, from -1 to 1, and then moved off it.
        (place,), _, (leg,) = nearest_on(edge.route, edge.caption.centre[None])
        lengths = np.hypot(*np.diff(edge.route, axis=0).T)
        travelled = lengths[:leg].sum() + math.dist(edge.route[leg], place)
        geometry.set("x", number(2 * travelled / (lengths.sum() or 1.0) - 1, 4))
        x, y = edge.caption.centre - place
        child(geometry, "mxPoint", x=x, y=y, as_="offset")


WRITER = Writer("draw.io", (".drawio",), write, has_connectors)
