"""Ink redrawn at even steps, so that no later stage depends on a device's units, rate or clock."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Point, Stroke
from fastsketch.kernels import _tracing

Indices = NDArray[np.intp]
STEPS_PER_UNIT = 32
_SHARP_TURN, _WIDE_TURN = 0.42, 0.8


class Trace(NamedTuple):
    points: Stroke
    """In units, from `origin`. Every stroke has at least two."""
    offsets: Indices
    """Stroke k is `points[offsets[k]:offsets[k + 1]]`."""
    source: Indices
    """For each point, the index of the nearest one in the caller's stroke."""
    origin: Point
    unit: float

    @property
    def path(self) -> NDArray[np.complex128]:
        """The points as x + iy."""
        return self.points.view(np.complex128)[:, 0]

    def corners(self) -> NDArray[np.bool_]:
        """Mark the points at which a stroke turns, erring toward too many."""
        return _tracing.corners(self.points, self.offsets, _SHARP_TURN, _WIDE_TURN)

    def from_page(self, point: Point) -> complex:
        return complex(point[0] - self.origin[0], point[1] - self.origin[1]) / self.unit

    def to_page(self, place: complex) -> Point:
        return self.origin[0] + place.real * self.unit, self.origin[1] + place.imag * self.unit


def trace(strokes: Sequence[Stroke], unit: float | None = None) -> Trace:
    """Resample strokes, none of them empty. With no `unit`, it is the size of a typical stroke."""
    xy = np.concatenate([stroke[:, :2] for stroke in strokes])
    offsets = np.fromiter(accumulate(map(len, strokes), initial=0), np.intp)
    origin = xy.item(0), xy.item(1)
    xy -= origin
    diagonals = _tracing.diagonals(xy, offsets)
    # The floor keeps far-off ink within the range of the single-precision kernels.
    unit = max(unit or _typical(diagonals), 1e-6 * float(max(xy.max(), -xy.min()))) or 1.0
    xy /= unit
    return Trace(*_tracing.resample(xy, offsets, 1 / STEPS_PER_UNIT), origin, unit)


def _typical(diagonals: NDArray[np.float64]) -> float:
    """Return a geometric mean in which dots hardly count.

    It moves in steps from the first real stroke's size, so most new strokes leave earlier ones as they were.
    """
    sizes = diagonals[diagonals > 0.01 * diagonals.max()]
    if not len(sizes):
        return 0.0
    octaves = np.log2(sizes / sizes[0])
    weights = np.exp2(0.25 * octaves)
    return float(sizes[0] * 2 ** (round(3 * (octaves @ weights) / weights.sum()) / 3))
