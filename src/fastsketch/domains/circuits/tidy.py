"""The clean schematic: the drawing's own arrangement, on a grid, with square wires and the same nets."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Diagram, Layout
from fastsketch.domains.circuits.names import GROUND, net_labels
from fastsketch.domains.circuits.outlines import STYLES
from fastsketch.domains.circuits.schematic.captions import TEXT_SIZE, Caption, Captioner
from fastsketch.domains.circuits.schematic.parts import HEADINGS, Cell, Part, grid_step, part_of
from fastsketch.domains.circuits.schematic.placing import place
from fastsketch.domains.circuits.schematic.routing import Links, Router, polylines
from fastsketch.domains.circuits.schematic.tracing import Branch, branches_of, trace
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Point, Stroke

MAX_SHEET = 1000
"""In grid steps: about the largest page that TeX and KiCad take."""
_MARGIN = 8


class Tag(NamedTuple):
    """A net's name on a point of its wire. Points with the same tag are joined."""

    net: str
    at: Cell
    caption: Caption


class Schematic(NamedTuple):
    """A tidy circuit in grid steps, with y down."""

    step: float
    """One step, in the units of the ink."""
    parts: list[Part]
    wires: list[tuple[str, tuple[Cell, ...]]]
    """Net and corners. A wire ends wherever it meets a lead or another wire of its net."""
    junctions: list[Cell]
    captions: dict[str, list[Caption]]
    """Each part's name and then its value, by its id."""
    tags: list[Tag]

    def frame(self) -> tuple[Cell, Cell]:
        """Return the top left corner and the size of a sheet that holds it all, with a margin."""
        cells = [part.at for part in self.parts] + [cell for _, corners in self.wires for cell in corners]
        xs, ys = zip(*cells or [(0, 0)], strict=True)
        size = (max(xs) - min(xs) + 2 * _MARGIN, max(ys) - min(ys) + 2 * _MARGIN)
        if max(size) > MAX_SHEET:
            raise InkError(f"the schematic is {max(size):,} grid steps across; a sheet holds {MAX_SHEET:,}")
        return (min(xs) - _MARGIN, min(ys) - _MARGIN), size


def layout(diagram: Diagram, style: str = "us") -> Layout:
    """Return the schematic of a diagram that has been read, lying over its ink."""
    drawn = schematic(diagram, style)
    step = drawn.step

    def scaled(point: Point) -> Point:
        return point[0] * step, point[1] * step

    symbols = tuple(
        replace(
            part.symbol,
            geometry=replace(part.geometry, center=scaled(part.at), size=scaled(part.geometry.size)),
            pins=tuple(scaled(part.terminal(pin)) for pin in range(len(part.ends))),
        )
        for part in drawn.parts
    )
    captions = [
        *(line for lines in drawn.captions.values() for line in lines),
        *(t.caption for t in drawn.tags),
    ]
    return Layout(
        symbols,
        {part.symbol.id: [(line + part.at) * step for line in part.lines] for part in drawn.parts},
        wires=tuple((net, tuple(map(scaled, corners))) for net, corners in drawn.wires),
        junctions=tuple(map(scaled, drawn.junctions)),
        captions=tuple((caption.owner, scaled(caption.center), caption.text) for caption in captions),
        text_size=TEXT_SIZE * step,
        ink=tuple(_kept_ink(diagram, {tag.caption.owner for tag in drawn.tags})),
    )


def _kept_ink(diagram: Diagram, tagged: set[str]) -> Iterator[tuple[str | None, int, Stroke]]:
    """Yield the ink that nothing tidy stands for: remarks, annotations and unreadable labels."""
    replaced = tagged | {symbol.id for symbol in diagram.symbols}
    kept = [(text.owner, text.ink) for text in diagram.text if text.owner not in replaced or not text.text]
    for owner, runs in (*kept, (None, diagram.leftover)):
        for stroke, first, past in runs:
            yield owner, stroke, diagram.strokes[stroke][first:past, :2]


def schematic(diagram: Diagram, style: str = "us") -> Schematic:
    if style not in STYLES:
        raise InkError(f"there is no style {style!r}; choose from {', '.join(STYLES)}")
    step = grid_step(diagram)
    parts = [part_of(diagram, symbol, step, style) for symbol in diagram.symbols]
    branches = branches_of(diagram, parts, step)
    place(parts, branches)
    for branch in branches:
        trace(branch, step)
    router = Router(parts, branches)
    # Short wires go first, as they have the least room to give way.
    branches.sort(key=lambda branch: sum(map(len, branch.paths)))
    routes = [router.route(branch) for branch in branches]
    wires, junctions = [], []
    for branch, (links, _) in zip(branches, routes, strict=True):
        terminals = {part.terminal(pin) for part, pin in branch.pins}
        wires += [(branch.net, corners) for corners in polylines(links, terminals)]
        junctions += [cell for cell, around in links.items() if len(around) + (cell in terminals) > 2]
    labelled = [label.wire for label in net_labels(diagram) if label.wire.net != GROUND]
    inked = (_cells_under(points / step) for *_, points in _kept_ink(diagram, {w.id for w in labelled}))
    captioner = Captioner(chain(router.solid, *(_cells(corners) for _, corners in wires), *inked))
    captions = {part.symbol.id: captioner.beside_part(part) for part in parts}
    named = {wire.net for wire in labelled}
    pieces = Counter(branch.net for branch in branches if branch.pins)
    tags = []
    for branch, (links, stranded) in zip(branches, routes, strict=True):
        is_apart = bool(stranded or branch.net in named or (branch.pins and pieces[branch.net] > 1))
        owner = branch.wires[0].id if branch.wires else branch.pins[0][0].symbol.id
        for cell, outward in _tag_places(branch, links, stranded) if is_apart and links else ():
            tags.append(Tag(branch.net, cell, *captioner.beside_wire(owner, branch.net, cell, outward)))
    return Schematic(step, parts, wires, sorted(junctions), captions, tags)


def _cells(corners: tuple[Cell, ...]) -> Iterator[Cell]:
    for a, b in pairwise(corners):
        (left, top), (right, bottom) = sorted((a, b))
        if right - left + bottom - top < 1000:
            yield from ((x, y) for x in range(left, right + 1) for y in range(top, bottom + 1))


def _cells_under(line: Stroke) -> Iterator[Cell]:
    along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    stops = np.linspace(0, along[-1], int(min(3 * along[-1], MAX_SHEET)) + 2)
    x, y = (map(round, np.interp(stops, along, column).tolist()) for column in line.T)
    return zip(x, y, strict=True)


def _tag_places(branch: Branch, links: Links, stranded: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Yield a point and an outward direction for each piece of a branch that has no ground symbol."""
    exits = {part.terminal(pin): HEADINGS[part.exits[pin]] for part, pin in branch.pins}
    grounds = {part.terminal(pin) for part, pin in branch.pins if part.symbol.label == "ground"}
    yield from ((cell, exits[cell]) for cell in stranded if cell not in grounds)
    if grounds & links.keys():
        return
    # A free end is best, and then a junction. Neither can lie on another net's wire.
    stops = [cell for cell, around in links.items() if len(around) != 2 or cell in exits]
    cell = min(stops, key=lambda cell: (cell in exits, len(links[cell]) != 1, cell[::-1]))
    outward = (0, -1)
    if len(links[cell]) == 1 and cell not in exits:
        ((x, y),) = links[cell]
        outward = ((cell[0] > x) - (cell[0] < x), (cell[1] > y) - (cell[1] < y))
    yield cell, outward if links[cell] else exits.get(cell, outward)
