"""Telling a scribble that deletes from a zigzag part, writing, shading and overtracing.

A scribble sweeps to and fro across something. Overtracing does not advance, shading turns at the outline
that it fills, writing is not straight, and a zigzag part is open and has few passes.
"""

from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Connector, Symbol, Text, Wire
from fastsketch.ink.strokes import Run, Runs, Stroke, joined, without
from fastsketch.kernels._polylines import crossings, length_over_diagonal, nearest
from fastsketch.live.board import Board
from fastsketch.live.geometry import distances, extent, spread

_LEAST_WINDING = 2.5
"""Length over box diagonal. Nearly all strokes stop at this test."""
_LEAST_PASSES, _MOST_PASSES = 6, 200
_MOST_POINTS = 2000
"""A longer stroke is thinned."""
_LEAST_ALIGNMENT = 0.65
_LEAST_ADVANCE = 0.4
"""Across the passes, as a share of their length."""
_COVERED = 0.7
"""The share of an item's ink that a scribble must sweep to delete it."""
_AT_OUTLINE = 0.12
"""A turn this near to ink, as a share of a pass, is on it."""
_DENSE_PASSES, _DENSE_PITCH = 10, 0.125
"""Where a domain has wires, only a zigzag this dense deletes a line; any other is a part drawn over it."""


class Sweep(NamedTuple):
    turns: list[int]
    """The points at which the passes begin and end."""
    alignment: float
    """1 when all the ink runs along one axis, 0 when no axis stands out."""
    length: float
    """Of a mean pass."""
    pitch: float
    """The advance of a mean pass, as a share of its length."""

    @property
    def passes(self) -> int:
        return len(self.turns) - 1


def sweep_of(stroke: Stroke) -> Sweep:
    points = stroke[:, 0] + 1j * stroke[:, 1]
    moves = np.diff(points)
    sizes = np.abs(moves)
    axis = (moves**2 / np.where(sizes > 0, sizes, 1)).sum() / sizes.sum()
    turned = (points - points[0]) * np.exp(-0.5j * np.angle(axis))
    turns = _turns(turned.real.tolist(), 0.2 * float(np.ptp(turned.real)))
    length = float(sizes.sum()) / (len(turns) - 1)
    return Sweep(turns, abs(axis), length, float(np.ptp(turned.imag) / sizes.sum()))


def _turns(values: list[float], least: float) -> list[int]:
    """Return both ends, and each peak or trough from which the values come back by more than `least`."""
    turns, low, high, direction = [0], 0, 0, 0
    for index, value in enumerate(values):
        low, high = index if value < values[low] else low, index if value > values[high] else high
        if direction <= 0 and value > values[low] + least:
            turns += [low] if direction else []
            direction, high = 1, index
        elif direction >= 0 and value < values[high] - least:
            turns += [high] if direction else []
            direction, low = -1, index
    return [*turns, len(values) - 1]


def is_sweeping(stroke: Stroke) -> bool:
    if length_over_diagonal(stroke) < _LEAST_WINDING:
        return False
    sweep = sweep_of(stroke)
    is_advancing = sweep.pitch * sweep.passes >= _LEAST_ADVANCE
    return (
        is_advancing and sweep.alignment >= _LEAST_ALIGNMENT and _LEAST_PASSES <= sweep.passes <= _MOST_PASSES
    )


def scribbled_out(board: Board, stroke: Stroke) -> Runs:
    """Return the ink that `stroke` deletes; none if it is ordinary ink."""
    stroke = stroke[:: 1 + len(stroke) // _MOST_POINTS]
    if not is_sweeping(stroke):
        return ()
    near = board.state.page.strokes_in(stroke[:, :2].min(axis=0), stroke[:, :2].max(axis=0))
    return _Scribble(board, stroke, sweep_of(stroke), near).victims() if near else ()


class _Scribble:
    def __init__(self, board: Board, stroke: Stroke, sweep: Sweep, near: list[int]) -> None:
        self.board, self.stroke, self.sweep, self.near = board, stroke, sweep, near
        passes = (stroke[first : last + 1] for first, last in zip(sweep.turns, sweep.turns[1:], strict=False))
        self.middles = [spread([line], 10)[1:-1] for line in passes]

    def victims(self) -> Runs:
        board, sweep = self.board, self.sweep
        if sum(crossings(self.stroke, board.state.strokes[id].points) for id in self.near) < sweep.passes / 2:
            return ()
        items = list(board.items_on(self.near).values())
        loose = without(board.whole(self.near), [run for item in items for run in item.ink])
        things = [item.ink for item in items if not isinstance(item, Wire)] + [(run,) for run in loose]
        covered = [ink for ink in things if self._covers(ink)]
        crossed = [run for ink in covered for run in ink if not self._is_like(run)]
        is_a_line = len(crossed) == 1 and length_over_diagonal(*board.ink((crossed[0],))) < 1.15
        filled = [s for s in items if isinstance(s, Symbol) and not s.pins and s.ink in covered]
        if (crossed and not is_a_line and self._strikes(crossed)) or any(map(self._fills, filled)):
            owners = {item.id for item in items if item.ink in covered}
            labels = [item.ink for item in items if isinstance(item, Text) and item.owner in owners]
            return joined(run for ink in covered + labels for run in ink)
        links = [item.ink for item in items if isinstance(item, Connector)]
        wires = [run for item in items if isinstance(item, Wire) for run in item.ink]
        return self._lines([*links, *((run,) for run in (*wires, *loose))])

    def _covers(self, ink: Runs) -> bool:
        reach = self.sweep.length * max(self.sweep.pitch, 0.12)
        return bool((nearest(spread(self.board.ink(ink)), self.stroke)[0] <= reach).mean() >= _COVERED)

    def _is_like(self, run: Run) -> bool:
        """Tell whether earlier ink is a zigzag or shading that this stroke only goes over again."""
        (line,) = self.board.ink((run,))
        if length_over_diagonal(line) < 2:
            return False
        other = sweep_of(line)
        return other.passes >= 5 and other.alignment > 0.45 and self.sweep.length < 1.4 * other.length

    def _passes_through(self, ink: list[Run] | Runs) -> int:
        """Count the passes that cross the ink well away from their turns."""
        lines = self.board.ink(tuple(ink))
        return sum(any(crossings(middle, line) for line in lines) for middle in self.middles)

    def _is_shading(self, ink: Runs) -> bool:
        away = distances(self.stroke[self.sweep.turns], self.board.ink(ink))
        return bool((away < _AT_OUTLINE * self.sweep.length).mean() > 0.5)

    def _strikes(self, ink: list[Run]) -> bool:
        return self._passes_through(ink) >= max(self.sweep.passes / 3, 3) and not self._is_shading(tuple(ink))

    def _fills(self, shape: Symbol) -> bool:
        """A hollow shape is crossed only near the turns. Shading looks the same, but fills small marks."""
        crossed = sum(crossings(self.stroke, line) for line in self.board.ink(shape.ink))
        return crossed >= self.sweep.passes and self._size() >= 0.7

    def _lines(self, lines: list[Runs]) -> Runs:
        sweep, is_wired = self.sweep, self.board.base.is_wired
        is_dense = sweep.passes >= _DENSE_PASSES and sweep.pitch <= _DENSE_PITCH
        if sweep.alignment < 0.8 or not (is_dense or (sweep.passes >= 8 and not is_wired)):
            return ()
        if self._is_shading(self.board.whole(self.near)):
            return ()
        crossed = [
            ink
            for ink in lines
            if self._passes_through([run for run in ink if not self._is_like(run)]) >= 0.8 * sweep.passes
        ]
        return joined(run for ink in crossed for run in ink) if crossed and self._size() >= 0.25 else ()

    def _size(self) -> float:
        """Return the scribble's size as a share of the symbols round it, or else of the larger strokes."""
        items = self.board.items_near(self.near).values()
        sizes = [max(item.geometry.size) for item in items if isinstance(item, Symbol)]
        sizes = sizes or [extent(self.board.state.strokes[id].points) for id in self.near]
        return extent(self.stroke) / float(np.percentile(sizes, 75))
