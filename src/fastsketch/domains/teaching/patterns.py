"""A taught symbol's outline and pins, taken from its examples, and how they lie on new ink."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fastsketch.diagram import Geometry
from fastsketch.domains.teaching.lessons import EXAMPLES_USED, Lesson
from fastsketch.ink.memory import remembering
from fastsketch.ink.segments import Floats, fitted_polylines
from fastsketch.ink.strokes import Point, Stroke
from fastsketch.parse.taught.variation import Example
from fastsketch.symbols.idm import Batch, Features, group_features, turning
from fastsketch.symbols.poses import PLACING, POSES
from fastsketch.symbols.sampling import box_of, squared_distances

_RELUCTANCE = np.array([1.0, 1.1, 1.1, 1.1, 1.2, 1.2, 1.15, 1.2])
"""Of poses that look the same, the plainest wins."""
_LEVEL = 0.15
"""A line with less slope than this is drawn level or upright."""


def _views(strokes: Sequence[Stroke]) -> Features:
    """Return the features of the ink with each pose undone."""
    batch = Batch.of_groups(strokes, [range(len(strokes))] * len(POSES))
    return group_features(*batch, stretch=0.7, warps=PLACING.transpose(0, 2, 1))


class Pattern:
    """Its own frame is that of the example that has the pins, or else of the most typical one."""

    def __init__(self, lesson: Lesson) -> None:
        self._inks = lesson.drawn()[:EXAMPLES_USED]
        views = np.array([_views(ink) for ink in self._inks])
        typical = np.sqrt(squared_distances(views[:, 0], views[:, 0])).sum(axis=1).argmin()
        self._model = 0 if lesson.places else int(typical)
        self._poses = (((views - views[self._model, 0]) ** 2).sum(axis=2) * _RELUCTANCE).argmin(axis=1)
        self._templates = views[np.arange(len(views)), self._poses]
        low, high = box_of(self._inks[self._model])
        self._center, self._sides = (low + high) / 2, np.maximum(high - low, 0.02 * (high - low).max())
        self._pins = (np.reshape(lesson.places, (-1, 2)) - self._center) / self._sides
        self._remembered_fit = remembering(self._fit)

    @cached_property
    def _lines(self) -> list[Stroke]:
        strokes = fitted_polylines(dict(enumerate(self._inks[self._model])))
        return [(_tidied(lines) - self._center) / self._sides for lines in strokes.values()]

    def usual(self) -> Geometry:
        wide, high = (self._sides / np.hypot(*self._sides)).tolist()
        return Geometry((0.0, 0.0), (wide, high))

    def outline(self, geometry: Geometry) -> tuple[list[Stroke], tuple[Point, ...]]:
        matrix = _matrix(geometry)
        return [line @ matrix + geometry.center for line in self._lines], self.pins(geometry)

    def pins(self, geometry: Geometry) -> tuple[Point, ...]:
        if not len(self._pins):
            return ()
        return tuple((x, y) for x, y in (self._pins @ _matrix(geometry) + geometry.center).tolist())

    def fit(self, strokes: Sequence[Stroke], leads: Sequence[Point] = ()) -> tuple[Geometry, float]:
        """Return how the outline lies on the ink, and how sure the order of its pins is, from 0 to 1.

        `leads` are where wires arrive. They settle the pose of a symbol that looks the same when turned.
        """
        return self._remembered_fit(strokes, tuple(leads) if len(self._pins) else ())

    def _fit(self, strokes: Sequence[Stroke], leads: Sequence[Point]) -> tuple[Geometry, float]:
        distances = squared_distances(_views(strokes), self._templates).min(axis=1) + 1
        placed = self._pins @ PLACING.transpose(0, 2, 1)
        if leads:
            low, high = box_of(strokes)
            arrivals = (np.array(leads) - (low + high) / 2) / np.maximum(
                high - low, 0.2 * (high - low).max() + 1e-300
            )
            gaps = np.linalg.norm(placed[:, :, None] - arrivals, axis=3).min(axis=1).mean(axis=1)
            distances = distances * (1 + 5 * np.clip(gaps - 0.15, 0, 0.5))
        best = int((distances * _RELUCTANCE).argmin())
        moves_pins = np.abs(placed - placed[best]).max(axis=(1, 2), initial=0) > 0.3
        margin = distances[moves_pins].min(initial=np.inf) / distances[best] - 1
        return _geometry(strokes, best), float(np.clip(4 * margin, 0, 1))

    def examples(self) -> list[Example]:
        """Return the examples, each with the pins carried over to it."""
        return [
            Example(ink, self.pins(_geometry(ink, pose)))
            for ink, pose in zip(self._inks, self._poses.tolist(), strict=True)
        ]


def _geometry(strokes: Sequence[Stroke], pose: int) -> Geometry:
    (angle, mirrored), (low, high) = POSES[pose], box_of(strokes)
    (x, y), (wide, tall) = ((low + high) / 2).tolist(), (high - low).tolist()
    return Geometry(
        (x, y), (tall, wide) if pose % 2 else (wide, tall), angle, {"flip_y": 1.0} if mirrored else {}
    )


def _matrix(geometry: Geometry) -> Floats:
    flip = -1 if geometry.parameters.get("flip_y") else 1
    return (turning(geometry.angle) * geometry.size * (1, flip)).T


def _tidied(lines: list[Stroke]) -> Stroke:
    """Join the lines and arcs of one stroke, with the nearly level and upright lines made so."""
    for line in lines:
        steps = np.abs(line[-1] - line[0])
        if len(line) == 2 and steps.min() < _LEVEL * steps.max():
            line[:, steps.argmin()] = line[:, steps.argmin()].mean()
    return np.concatenate(lines)
