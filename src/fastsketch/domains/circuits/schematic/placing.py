"""Putting parts where they were drawn, in line where they nearly were, and never on each other."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from fastsketch.domains.circuits.schematic.parts import HEADINGS, Cell, Part
from fastsketch.domains.circuits.schematic.tracing import Branch

_TOLERANCE = 2.2
_SLOPE = 0.12
"""How far a hand drifts sideways for each step along a line."""
_PUSHES = 12
_MOST_PINS = 20


class _Mark(NamedTuple):
    """A point of a part that may be lined up with another."""

    across: float
    along: float
    part: int
    offset: int


class _Lines:
    """On one axis, groups of parts that move together, each part at an offset from its group's line."""

    def __init__(self, drawn: list[float]) -> None:
        self.groups = list(range(len(drawn)))
        self.offsets = [0] * len(drawn)
        self.members = [[part] for part in self.groups]
        self.lines = list(drawn)

    def align(self, a: _Mark, b: _Mark, tolerance: float) -> None:
        if len(self.members[self.groups[a.part]]) < len(self.members[self.groups[b.part]]):
            a, b = b, a
        kept, gone = self.groups[a.part], self.groups[b.part]
        shift = self.offsets[a.part] + a.offset - self.offsets[b.part] - b.offset
        error = self.lines[gone] - shift - self.lines[kept]
        if kept == gone or abs(error) > tolerance:
            return
        for part in self.members[gone]:
            self.groups[part] = kept
            self.offsets[part] += shift
        self.members[kept] += self.members[gone]
        self.lines[kept] += error * len(self.members[gone]) / len(self.members[kept])

    def of(self, part: int) -> int:
        return round(self.lines[self.groups[part]]) + self.offsets[part]


def place(parts: list[Part], branches: list[Branch]) -> None:
    """Set `at` on every part."""
    axes = [_aligned(parts, branches, axis) for axis in (0, 1)]
    shapes = [_shape(part) for part in parts]
    for _ in range(_PUSHES):
        for index, part in enumerate(parts):
            part.at = (axes[0].of(index), axes[1].of(index))
        collisions = list(_collisions(parts, shapes))
        if not collisions:
            return
        for pair in collisions:
            _push_apart(parts, axes, *pair)
    _move_aside(parts, shapes)


def _aligned(parts: list[Part], branches: list[Branch], axis: int) -> _Lines:
    index = {id(part): at for at, part in enumerate(parts)}
    wishes = []
    for branch in branches:
        # Leads that run across this axis, and by direction those that run along it.
        crossing: list[_Mark] = []
        feeding: dict[int, list[_Mark]] = defaultdict(list)
        for part, pin in branch.pins:
            end, exit = part.ends[pin], part.exits[pin]
            at = [drawn + offset for drawn, offset in zip(part.drawn, end, strict=True)]
            mark = _Mark(at[axis], at[1 - axis], index[id(part)], end[axis])
            (crossing if exit % 2 != axis else feeding[HEADINGS[exit][axis]]).append(mark)
        # First, leads that could be one straight wire. Then parts that hang side by side from one rail.
        # Last, a lead that would reach a part's body and not its end, and so need a kink.
        wishes += [(0, a, b) for a, b in pairwise(sorted(crossing))]
        for sign, marks in feeding.items():
            wishes += [(1, a, b) for a, b in pairwise(sorted(marks))]
            if len(branch.pins) <= _MOST_PINS:
                wishes += [(2, a, b) for a in crossing for b in marks if sign * (b.across - a.across) > -0.5]
    lines = _Lines([part.drawn[axis] for part in parts])
    for rank, a, b in sorted(wishes, key=lambda wish: (wish[0], abs(wish[1].across - wish[2].across))):
        if abs(parts[a.part].drawn[1 - axis] - parts[b.part].drawn[1 - axis]) > 2:
            drift = 0.0 if rank == 1 else min(_SLOPE * abs(a.along - b.along), _TOLERANCE)
            lines.align(a, b, _TOLERANCE + drift)
    return lines


def _shape(part: Part) -> list[Cell]:
    (left, right), (top, bottom) = part.bounds(0), part.bounds(1)
    return [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]


def _collisions(parts: list[Part], shapes: list[list[Cell]]) -> Iterator[tuple[int, int]]:
    owners: dict[Cell, int] = {}
    for index, (part, shape) in enumerate(zip(parts, shapes, strict=True)):
        x, y = part.at
        for other in sorted({owners.setdefault((x + i, y + j), index) for i, j in shape} - {index}):
            yield other, index


def _push_apart(parts: list[Part], axes: list[_Lines], a: int, b: int) -> None:
    """Move the two parts' groups along the axis that needs less, keeping the order that was drawn."""
    moves = []
    for axis, lines in enumerate(axes):
        low, high = sorted((a, b), key=lambda part: parts[part].drawn[axis])
        overlap = (
            lines.of(low) + parts[low].bounds(axis)[1] + 1 - lines.of(high) - parts[high].bounds(axis)[0]
        )
        if lines.groups[low] != lines.groups[high]:
            moves.append((overlap, axis, lines.groups[low], lines.groups[high]))
    if moves and min(moves)[0] > 0:
        overlap, axis, low, high = min(moves)
        at = axes[axis].lines
        at[low], at[high] = round(at[low]) - overlap // 2, round(at[high]) + (overlap + 1) // 2


def _move_aside(parts: list[Part], shapes: list[list[Cell]]) -> None:
    """The last resort for a heap of parts: slide each one right until it is clear."""
    taken: set[Cell] = set()
    frontier: dict[int, int] = {}
    for part, shape in sorted(zip(parts, shapes, strict=True), key=lambda pair: pair[0].at):
        x, y = part.at
        while any((x + i, y + j) in taken for i, j in shape):
            x = max(x + 2, frontier.get(y, x))
        part.at, frontier[y] = (x, y), x
        taken.update((x + i, y + j) for i, j in shape)
