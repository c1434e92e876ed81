"""A symbol on the grid: turned to a right angle, with leads that end on grid points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import floor, log2, pi

import numpy as np

from fastsketch.diagram import Diagram, Geometry, Symbol
from fastsketch.domains.circuits.outlines import drawing, outline
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.ink.strokes import Point, Stroke

Cell = tuple[int, int]
HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_TAUGHT_SIZE = 4.0
_USUAL_SPACING = 5.5
_CLEARANCE = 0.55


@dataclass(slots=True)
class Part:
    symbol: Symbol
    is_standard: bool
    """Whether it is a built-in circuit symbol, and not a taught one."""
    geometry: Geometry
    """About the origin."""
    lines: list[Stroke]
    """Its outline and leads, about the origin."""
    ends: list[Cell]
    """Where each lead ends, about the origin."""
    exits: list[int]
    """Which way each lead points, as an index into `HEADINGS`."""
    reach: Cell
    """How many grid lines its body blocks on each side of its centre."""
    drawn: Point
    """Where its centre was drawn."""
    at: Cell = (0, 0)

    @property
    def turns(self) -> int:
        """Quarter turns, clockwise."""
        return round(self.geometry.angle / (pi / 2))

    def terminal(self, pin: int) -> Cell:
        return self.at[0] + self.ends[pin][0], self.at[1] + self.ends[pin][1]

    def bounds(self, axis: int) -> Cell:
        """Return how far it reaches each way along an axis, leads included."""
        along = [-self.reach[axis], self.reach[axis], *(end[axis] for end in self.ends)]
        return min(along), max(along)

    def blocked(self) -> list[Cell]:
        """Return the grid points under its body and leads, but not the ends of the leads."""
        (x, y), (wide, high) = self.at, self.reach
        cells = [(x + i, y + j) for i in range(-wide, wide + 1) for j in range(-high, high + 1)]
        for (i, j), exit in zip(self.ends, self.exits, strict=True):
            cells.append((x + i - HEADINGS[exit][0], y + j - HEADINGS[exit][1]))
        return cells


def grid_step(diagram: Diagram) -> float:
    """Return the grid's step in the units of the ink. It moves in rare jumps as a drawing grows."""
    sizes = [max(s.geometry.size) / _natural_length(s) for s in diagram.symbols]
    step = 0.9 * float(np.median([size for size in sizes if size > 0] or [_step_without_symbols(diagram)]))
    centers = np.array([complex(*s.geometry.center) for s in diagram.symbols if s.label != "ground"])
    if len(centers) > 1:
        gaps = np.abs(centers[:: len(centers) // 100 + 1, None] - centers)
        nearest = np.partition(gaps, 1, axis=1)[:, 1]
        step = min(step, max(float(np.median(nearest)) / _USUAL_SPACING, step / 2))
    return 2 ** (round(4 * log2(step)) / 4)


def _step_without_symbols(diagram: Diagram) -> float:
    extents = (np.ptp(stroke[:, :2], axis=0).max() for stroke in diagram.strokes.values() if len(stroke))
    return float(max(extents, default=0.0)) / 20 or 1.0


def _is_standard(symbol: Symbol) -> bool:
    kind = KINDS.get(symbol.label)
    return kind is not None and len(kind.pins) == len(symbol.nets)


def _natural_length(symbol: Symbol) -> float:
    return max(drawing(symbol.label).size) if _is_standard(symbol) else _TAUGHT_SIZE


def part_of(diagram: Diagram, symbol: Symbol, step: float, style: str) -> Part:
    drawn = symbol.geometry
    turns = round(drawn.angle / (pi / 2)) % 4
    is_standard = _is_standard(symbol)
    if is_standard:
        if symbol.label == "resistor":
            symbol = replace(symbol, variant="box" if style == "iec" else "zigzag")
        geometry = Geometry((0.0, 0.0), drawing(symbol.label).size, turns * pi / 2, drawn.parameters)
        lines, pins = outline(symbol.label, geometry, symbol.variant, style)
    else:
        longest = min(max(2 * round(max(drawn.size) / step / 2), 2), 12)
        wide, high = (max(longest * side / (max(drawn.size) or 1), 0.5) for side in drawn.size)
        geometry = Geometry((0.0, 0.0), (wide, high), turns * pi / 2, drawn.parameters)
        lines, pins = diagram.domain.outline(symbol.label, geometry, symbol.variant)
        if len(pins) != len(symbol.nets):
            pins = tuple(((x - drawn.center[0]) / step, (y - drawn.center[1]) / step) for x, y in symbol.pins)
    half = [side / 2 for side in (geometry.size[::-1] if turns % 2 else geometry.size)]
    reach = (floor(half[0] + _CLEARANCE), floor(half[1] + _CLEARANCE))
    # A pin near a corner leaves across a transistor, and along the way that a taught symbol's pins spread.
    if is_standard:
        favoured = 1 - turns % 2
    else:
        favoured = int(np.argmax(np.ptp(np.divide(pins, half), axis=0))) if pins else 0
    ends, exits, leads = _leads(pins, half, reach, favoured, shortest=1 if symbol.label == "ground" else 2)
    center = (drawn.center[0] / step, drawn.center[1] / step)
    return Part(symbol, is_standard, geometry, [*lines, *leads], ends, exits, reach, center)


def _leads(
    pins: Sequence[Point], half: list[float], reach: Cell, favoured: int, shortest: int
) -> tuple[list[Cell], list[int], list[Stroke]]:
    ends: list[Cell] = []
    exits, leads = [], []
    for pin in pins:
        outness = [abs(pin[axis]) / half[axis] * (1.8 if axis == favoured else 1) for axis in (0, 1)]
        axis = int(outness[1] > outness[0])
        sign = 1 if pin[axis] > 0 else -1
        end = [round(pin[0]), round(pin[1])]
        end[axis] = sign * max(reach[axis] + 1, shortest)
        end[1 - axis] = min(max(end[1 - axis], -reach[1 - axis]), reach[1 - axis])
        while (end[0], end[1]) in ends:
            end[1 - axis] += 1 if pin[1 - axis] >= 0 else -1
        lead = np.array([pin, pin, end, end], dtype=np.float64)
        lead[1:3, axis] = end[axis] - sign / 2
        if abs(pin[1 - axis] - end[1 - axis]) <= 0.5:  # Too small a step to be worth a kink.
            lead[0, 1 - axis] = end[1 - axis]
            lead = lead[::3]
        leads.append(lead)
        ends.append((end[0], end[1]))
        exits.append(axis + 2 * (sign < 0))
    return ends, exits, leads
