"""Ink redrawn at even steps, so that no later stage depends on a device's units, rate or clock."""

from collections.abc import Sequence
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
    xy, offsets, origin, unit = _tracing.in_units(strokes, unit or 0.0)
    return Trace(*_tracing.resample(xy, offsets, 1 / STEPS_PER_UNIT), origin, unit)
