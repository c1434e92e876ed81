"""The shaft and the heads of a connector. Distances are in units of half a usual shape's short side."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.trace import Indices, Trace
from fastsketch.kernels import _routes

_NEAR_A_CORNER = np.ones(17, bool)


class Route(NamedTuple):
    line: list[complex]
    length: float
    tail_ink: float
    head_ink: float
    """How much arrowhead was drawn at the line's start, and at its end."""
    strays: list[int]
    """Strokes that the route could not take in, and that make a connector of their own."""

    def backward(self) -> "Route":
        return Route(self.line[::-1], self.length, self.head_ink, self.tail_ink, self.strays)


class Polylines(NamedTuple):
    """Strokes by their corners, and enough other points to follow a curve."""

    points: NDArray[np.complex128]
    offsets: Indices

    @classmethod
    def of(cls, traced: Trace, count: int) -> "Polylines":
        """Take the first `count` strokes of a trace."""
        offsets = traced.offsets[: count + 1]
        if not count:
            return cls(traced.path[:0], offsets)
        kept = traced._replace(points=traced.points[: offsets[-1]], offsets=offsets).corners()
        kept[::24] |= ~np.convolve(kept, _NEAR_A_CORNER)[8:-8:24]
        kept[offsets[:-1]] = kept[offsets[1:] - 1] = True
        (points,) = kept.nonzero()
        return cls(traced.path[points], points.searchsorted(offsets))

    def line(self, stroke: int) -> list[complex]:
        return self.points[self.offsets[stroke] : self.offsets[stroke + 1]].tolist()

    def routes(self, connectors: Iterable[list[int]]) -> list[Route]:
        return list(map(Route._make, _routes.routes(self.points, self.offsets, list(connectors))))
