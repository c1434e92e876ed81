"""A Visio drawing, with connectors glued to their shapes. Visio measures in inches, with y up."""

from itertools import count
from xml.etree.ElementTree import Element

import numpy as np

from fastsketch.diagram import Diagram
from fastsketch.domains.flowcharts.captions import text_extent
from fastsketch.formats.writers._markup import child, number
from fastsketch.formats.writers._sheet import (
    Caption,
    Edge,
    Look,
    Node,
    Scribble,
    Sheet,
    extent_of,
    is_closed,
    sheet_of,
)
from fastsketch.formats.writers._visio_package import Value, cells, package, part
from fastsketch.formats.writing import Writer, has_connectors
from fastsketch.ink.strokes import Stroke

_PIXELS_AN_INCH = 96
_ELLIPSES = ("connection", "circle", "ellipse")
_PLACEABLE, _ROUTABLE, _FILLED_ARROW = 1, 2, 4
_ENDS = (("Begin", "Beg", "End", 9), ("End", "End", "Beg", 12))
"""For each end: how its cells start, its trigger, the other's trigger, and its part number."""


def write(diagram: Diagram) -> bytes:
    sheet = sheet_of(diagram)
    page = _Page(sheet)
    for node in sheet.nodes:
        page.add_node(node)
    for edge in sheet.edges:
        page.add_edge(edge)
    for note in sheet.notes:
        page.add_note(note)
    for scribbles in (*(n.ink for n in sheet.nodes), *(e.ink for e in sheet.edges), *sheet.ink):
        page.add_ink(scribbles)
    width, height = sheet.size / _PIXELS_AN_INCH
    return package(page.root, width, height, sheet.font_size / _PIXELS_AN_INCH)


class _Page:
    def __init__(self, sheet: Sheet) -> None:
        self.root = part("PageContents")
        self._sheet = sheet
        self._shapes = child(self.root, "Shapes")
        self._connects = (
            child(self.root, "Connects") if any(e.source or e.target for e in sheet.edges) else self.root
        )
        self._numbers = count(1)
        self._node_ids: dict[str, str] = {}

    def add_node(self, node: Node) -> None:
        shape = self._box(
            node.label, node.centre, node.size, node.look, Angle=-node.angle, ObjType=_PLACEABLE
        )
        self._node_ids[node.id] = shape.attrib["ID"]
        size = node.size / _PIXELS_AN_INCH
        if node.label in _ELLIPSES:
            row = child(_geometry(shape, 0, filled=True), "Row", T="Ellipse", IX=1)
            for names, shares in (("XY", (0.5, 0.5)), ("AB", (1.0, 0.5)), ("CD", (0.5, 1.0))):
                cells(row, **dict(zip(names, _scaling(shares, size), strict=True)))
        else:
            for rank, line in enumerate(node.outline):
                _outline(
                    _geometry(shape, rank, filled=rank == 0 and is_closed(line)), node.shares(line), size
                )
        if node.caption:
            child(shape, "Text", node.caption.text)

    def add_edge(self, edge: Edge) -> None:
        route = self._inches(edge.route)
        (width, height), (x, y) = route[-1] - route[0], (route[0] + route[-1]) / 2
        shape = self._shape("Dynamic connector", edge.look)
        cells(shape, PinX=(x, "GUARD((BeginX+EndX)/2)"), PinY=(y, "GUARD((BeginY+EndY)/2)"))
        cells(shape, Width=(width, "GUARD(EndX-BeginX)"), Height=(height, "GUARD(EndY-BeginY)"))
        cells(shape, LocPinX=(width / 2, "GUARD(Width*0.5)"), LocPinY=(height / 2, "GUARD(Height*0.5)"))
        cells(shape, Angle=(0, "GUARD(0DA)"), ObjType=_ROUTABLE, GlueType=2, ShapeRouteStyle=1)
        cells(shape, EndArrow=_FILLED_ARROW * (edge.heads > 0), BeginArrow=_FILLED_ARROW * (edge.heads == 2))
        for (end, own, other, part_number), node, point in zip(
            _ENDS, (edge.source, edge.target), route[[0, -1]], strict=True
        ):
            if node is None:
                cells(shape, **{f"{end}X": point[0], f"{end}Y": point[1]})
                continue
            glue, held = f"_WALKGLUE({own}Trigger,{other}Trigger,WalkPreference)", self._node_ids[node.id]
            cells(shape, **{f"{end}X": (point[0], glue), f"{end}Y": (point[1], glue)})
            cells(shape, **{f"{own}Trigger": (2, f"_XFTRIGGER(Sheet.{held}!EventXFMod)")})
            link = {"FromSheet": shape.attrib["ID"], "FromCell": f"{end}X", "FromPart": part_number}
            child(self._connects, "Connect", **link, ToSheet=held, ToCell="PinX", ToPart=3)
        if edge.caption:
            x, y = self._inches(edge.caption.centre) - route[0]
            width, height = self._text_size(edge.caption) / _PIXELS_AN_INCH
            cells(shape, TxtPinX=x, TxtPinY=y, TxtWidth=width, TxtHeight=height, TxtAngle=0)
            cells(shape, TxtLocPinX=width / 2, TxtLocPinY=height / 2)
        section = _geometry(shape, 0, filled=False)
        for rank, (x, y) in enumerate((route - route[0]).tolist(), 1):
            cells(child(section, "Row", T="LineTo" if rank > 1 else "MoveTo", IX=rank), X=x, Y=y)
        if edge.caption:
            child(shape, "Text", edge.caption.text)

    def add_note(self, note: Caption) -> None:
        shape = self._box("Note", note.centre, self._text_size(note), Look(), LinePattern=0, FillPattern=0)
        child(shape, "Text", note.text)

    def add_ink(self, scribbles: list[Scribble]) -> None:
        for look in dict.fromkeys(scribble.look for scribble in scribbles):
            lines = [scribble.points for scribble in scribbles if scribble.look == look]
            corner, size = extent_of(lines)
            size = np.maximum(size, 1.0)
            shape = self._box("Ink", corner + size / 2, size, look)
            for rank, line in enumerate(lines):
                shares = ((line if len(line) > 1 else line[[0, 0]]) - corner) / size
                section = _geometry(shape, rank, filled=False)
                for step, (x, y) in enumerate(shares.tolist(), 1):
                    cells(
                        child(section, "Row", T="RelLineTo" if step > 1 else "RelMoveTo", IX=step),
                        X=x,
                        Y=1 - y,
                    )

    def _shape(self, name: str, look: Look) -> Element:
        key = next(self._numbers)
        styles = {"LineStyle": 0, "FillStyle": 0, "TextStyle": 0}
        shape = child(self._shapes, "Shape", ID=key, NameU=f"{name}.{key}", Type="Shape", **styles)
        return cells(shape, LineColor=look.color, LineWeight=look.width / _PIXELS_AN_INCH)

    def _box(self, name: str, centre: Stroke, size: Stroke, look: Look, **more: Value) -> Element:
        (x, y), (width, height) = self._inches(centre), size / _PIXELS_AN_INCH
        pin_x, pin_y = _scaling((0.5, 0.5), size / _PIXELS_AN_INCH)
        shape = self._shape(name, look)
        return cells(shape, PinX=x, PinY=y, Width=width, Height=height, LocPinX=pin_x, LocPinY=pin_y, **more)

    def _text_size(self, caption: Caption) -> Stroke:
        """With room to spare, since Visio wraps text that is too wide for its block."""
        return self._sheet.font_size * (text_extent(caption.text) * (1.2, 1) + (1, 0))

    def _inches(self, points: Stroke) -> Stroke:
        return (points * (1, -1) + (0, self._sheet.size[1])) / _PIXELS_AN_INCH


def _geometry(shape: Element, rank: int, filled: bool) -> Element:
    return cells(child(shape, "Section", N="Geometry", IX=rank), NoFill=int(not filled), NoLine=0, NoShow=0)


def _outline(section: Element, shares: Stroke, size: Stroke) -> None:
    for rank, (across, down) in enumerate(shares.tolist(), 1):
        x, y = _scaling((across, 1 - down), size)
        cells(child(section, "Row", T="LineTo" if rank > 1 else "MoveTo", IX=rank), X=x, Y=y)


def _scaling(shares: tuple[float, float], size: Stroke) -> list[Value]:
    """Return x and y cells that follow the shape when it is resized."""
    sides = zip(("Width", "Height"), shares, size.tolist(), strict=True)
    return [(share * side, f"{name}*{number(share, 5)}") for name, share, side in sides]


WRITER = Writer("Visio", (".vsdx",), write, has_connectors)
