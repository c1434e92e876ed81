"""The strokes of a region: their boxes, and what each end rests on."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from fastsketch.ink.strokes import Stroke
from fastsketch.ink.trace import trace
from fastsketch.parse.proximity import passing, stroke_spans
from fastsketch.parse.wu.boxes import Box

GAP = 0.25
"""The widest gap that an end may leave and still rest on a stroke, over the larger of their diagonals."""


class Strokes:
    """Strokes by their place in drawing order. Lengths are in the units of a `Trace`."""

    def __init__(self, ink: Sequence[Stroke]) -> None:
        self.ink = ink
        traced = trace(ink)
        points, firsts, spans = traced.points, traced.offsets[:-1], stroke_spans(traced)
        corners = np.hstack([np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)])
        self.boxes = [Box(*row) for row in corners.tolist()]
        self._corners = corners
        self.sizes = [box.diagonal for box in self.boxes]
        path = traced.path
        along = np.append(0, abs(np.diff(path)).cumsum())
        self.lengths: list[float] = np.diff(along[np.array(spans)])[:, 0].tolist()
        near = passing(traced, spans, path[np.ravel(spans)].tolist(), GAP * max(self.sizes))
        self.rests: list[list[dict[int, float]]] = []
        """For each end of each stroke, the strokes that it rests on, nearest first, with their distances."""
        for k, (first, last) in enumerate(spans):
            third = (last - first) * 3 // 8 + 1
            own = (
                abs(path[first + third : last + 1] - path[first]),
                abs(path[first : last + 1 - third] - path[last]),
            )
            self.rests.append([self._rests(k, near[2 * k + end], own[end].min()) for end in (0, 1)])

    def _rests(self, stroke: int, near: dict[int, tuple[float, complex]], own: float) -> dict[int, float]:
        gaps = {other: gap for other, (gap, _) in near.items()} | {stroke: float(own)}
        size = self.sizes[stroke]
        return {
            k: gaps[k] for k in sorted(gaps, key=gaps.__getitem__) if gaps[k] < GAP * max(size, self.sizes[k])
        }

    def __len__(self) -> int:
        return len(self.ink)

    def of(self, group: Iterable[int]) -> list[Stroke]:
        return [self.ink[k] for k in sorted(group)]

    def box(self, group: Iterable[int]) -> Box:
        left, top, right, bottom = zip(*(self.boxes[k] for k in group), strict=True)
        return Box(min(left), min(top), max(right), max(bottom))

    def within(self, box: Box, margin: float, first: int) -> list[int]:
        """Return the strokes, from `first` on, that lie in the box or its margin."""
        inside = (self._corners[first:] - box) * [-1, -1, 1, 1] <= margin
        return (first + np.flatnonzero(inside.all(axis=1))).tolist()

    def loose_end(self, group: Collection[int]) -> dict[int, float] | None:
        """Return what the first end that rests on nothing in `group` does rest on; None if it is closed."""
        for stroke in group:
            for rests in self.rests[stroke]:
                if rests.keys().isdisjoint(group):
                    return rests
        return None
