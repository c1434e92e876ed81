"""Upright boxes."""

from collections.abc import Sequence
from typing import NamedTuple

from fastsketch.ink.strokes import Stroke
from fastsketch.kernels._tracing import extent


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, strokes: Sequence[Stroke]) -> "Box":
        return cls(*extent(strokes))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def diagonal(self) -> float:
        return abs(complex(self.width, self.height))

    def gaps(self, other: "Box") -> tuple[float, float]:
        """Return the space between two boxes along x and along y; it is negative where they overlap."""
        return (
            max(self.left, other.left) - min(self.right, other.right),
            max(self.top, other.top) - min(self.bottom, other.bottom),
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and self.top <= other.top
            and other.right <= self.right
            and other.bottom <= self.bottom
        )
