"""The tidy layout on a sheet of screen pixels, as nodes and edges. Every drawing format starts here."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Diagram
from fastsketch.domains.flowcharts.captions import text_extent
from fastsketch.formats.writers._markup import plain
from fastsketch.ink.strokes import Pen, Runs, Stroke

MARGIN = 20.0
BLACK = "#1e1e1e"
_FONT_SIZES = (13.0, 20.0)
_WIDTHS = (0.5, 12.0)


class Look(NamedTuple):
    color: str = BLACK
    width: float = 1.5


class Caption(NamedTuple):
    text: str
    centre: Stroke


class Scribble(NamedTuple):
    """A stroke that is kept as ink."""

    points: Stroke
    look: Look


@dataclass(frozen=True)
class Node:
    id: str
    label: str
    centre: Stroke
    size: Stroke
    angle: float
    parameters: dict[str, float]
    outline: list[Stroke]
    look: Look
    text: str
    """The best reading, sure or not, for formats that cannot hold ink."""
    caption: Caption | None
    ink: list[Scribble]

    @property
    def mirrored(self) -> bool:
        return bool(self.parameters.get("flip_x"))

    def shares(self, points: Stroke) -> Stroke:
        """Return places on the sheet as shares of the node's width and height, before it was turned."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return (points - self.centre) @ np.array([[cos, -sin], [sin, cos]]) / self.size + 0.5


@dataclass(frozen=True)
class Edge:
    id: str
    source: Node | None
    target: Node | None
    route: Stroke
    heads: int
    look: Look
    text: str
    caption: Caption | None
    ink: list[Scribble]


@dataclass(frozen=True)
class Sheet:
    size: Stroke
    font_size: float
    nodes: list[Node]
    edges: list[Edge]
    wires: list[Scribble]
    junctions: Stroke
    notes: list[Caption]
    """Text that is on no node or edge."""
    ink: list[list[Scribble]]
    """Ink that is on no node or edge, in groups."""


def look_of(pen: Pen, scale: float, usual: Look = Look()) -> Look:  # noqa: B008
    """Fit a pen to white paper, where the white ink of a dark page would vanish."""
    color = pen.color if pen.color and _is_dark(pen.color) else usual.color
    return Look(color, min(max(pen.width * scale, _WIDTHS[0]), _WIDTHS[1]) if pen.width else usual.width)


def _is_dark(color: str) -> bool:
    """Also false for anything but `#rrggbb`, since colours go into style text unescaped."""
    digits = color[1:].lower()
    is_hex = color[0] == "#" and len(digits) == 6 and set(digits) <= set("0123456789abcdef")
    return is_hex and min(bytes.fromhex(digits)) < 0xE0


def extent_of(parts: Iterable[Stroke]) -> tuple[Stroke, Stroke]:
    """Return the corner and the size of the box around some points."""
    xy = np.concatenate([part[:, :2] for part in parts if len(part)] or [np.zeros((1, 2))])
    return xy.min(axis=0), np.ptp(xy, axis=0)


def sheet_of(diagram: Diagram, style: str = "us") -> Sheet:
    layout = diagram.tidy(style)
    # Ink that came from a screen keeps its size. Other units are scaled until the text is of a usual size.
    font_size = min(max(layout.text_size, _FONT_SIZES[0]), _FONT_SIZES[1])
    scale = font_size / layout.text_size
    corner, size = extent_of(
        [
            *(line for outline in layout.outlines.values() for line in outline),
            *(np.array(connector.route) for connector in layout.connectors),
            *(np.array(line) for _, line in layout.wires),
            *(points for _, _, points in layout.ink),
            *(
                at + np.outer([-0.5, 0.5], layout.text_size * text_extent(text))
                for _, at, text in layout.captions
            ),
        ]
    )

    def place(points: object) -> Stroke:
        return (np.array(points, dtype=float) - corner) * scale + MARGIN

    def look(ink: Runs) -> Look:
        amounts: Counter[Pen] = Counter()
        for stroke, first, past in ink:
            amounts[diagram.pens.get(stroke, Pen())] += past - first
        return look_of(max(amounts, key=amounts.__getitem__, default=Pen()), scale)

    captions: dict[str, list[Caption]] = defaultdict(list)
    for owner, centre, text in layout.captions:
        captions[owner].append(Caption(plain(text), place(centre)))
    ink: dict[str | int, list[Scribble]] = defaultdict(list)
    for holder, stroke, points in layout.ink:
        ink[holder or stroke].append(Scribble(place(points), look_of(diagram.pens.get(stroke, Pen()), scale)))

    def writing(key: str, guess: str | None) -> tuple[str, Caption | None, list[Scribble]]:
        caption = captions[key].pop(0) if captions[key] else None
        return caption.text if caption else plain(guess), caption, ink.pop(key, [])

    nodes = {
        symbol.id: Node(
            f"n{number}",
            symbol.label,
            place(symbol.geometry.center),
            np.maximum(np.array(symbol.geometry.size) * scale, 1.0),
            symbol.geometry.angle,
            dict(symbol.geometry.parameters),
            [place(line[:, :2]) for line in layout.outlines.get(symbol.id, ())],
            look(symbol.ink),
            *writing(symbol.id, symbol.text),
        )
        for number, symbol in enumerate(layout.symbols, 1)
    }
    edges = [
        Edge(
            f"e{number}",
            nodes.get(connector.source or ""),
            nodes.get(connector.target or ""),
            place(connector.route),
            connector.heads,
            look(connector.ink),
            *writing(connector.id, connector.text),
        )
        for number, connector in enumerate(layout.connectors, 1)
    ]
    net_looks = {wire.net: look(wire.ink) for wire in diagram.wires}
    return Sheet(
        size * scale + 2 * MARGIN,
        font_size,
        list(nodes.values()),
        edges,
        [Scribble(place(line), net_looks.get(net, Look())) for net, line in layout.wires],
        place(np.reshape(layout.junctions, (-1, 2))),
        [caption for group in captions.values() for caption in group],
        list(ink.values()),
    )


def is_closed(line: Stroke) -> bool:
    return len(line) > 2 and math.dist(line[0], line[-1]) < 0.01


def loose_text(diagram: Diagram) -> list[str]:
    """Return the best reading of all writing that labels nothing, for formats that cannot hold ink."""
    readings = (diagram.typed.get(block.id, block.text) for block in diagram.text if block.owner is None)
    return [plain(text) for text in readings if text]
