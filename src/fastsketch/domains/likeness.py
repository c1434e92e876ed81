"""How like a user's own examples some ink is."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.memory import remembering
from fastsketch.ink.segments import Segments, segment
from fastsketch.ink.strokes import Stroke
from fastsketch.parse.taught.finder import Bounds, members_of, scene_of, totals
from fastsketch.symbols.embedding import embed
from fastsketch.symbols.idm import Batch, Features
from fastsketch.symbols.poses import PLACING
from fastsketch.symbols.sampling import squared_distances

_MOST_POINTS = 128
_SHAPE_MEASURES = [1, 5, 6, 7, 8, 9, 10, 11]
"""Of a glance, those that do not depend on how the ink is cut into strokes."""
_NEAR = 0.6
_MOST_LOOKALIKES = 12


def _thinned(strokes: Sequence[Stroke]) -> list[Stroke]:
    """Long strokes lose points, so that they can be remembered."""
    return [
        s if len(s) <= _MOST_POINTS else s[np.linspace(0, len(s) - 1, _MOST_POINTS).astype(int)]
        for s in strokes
    ]


@remembering
def _described(strokes: Sequence[Stroke], poses: int) -> Features:
    return embed(Batch.of_groups(strokes, [range(len(strokes))] * poses), PLACING[:poses])


@remembering
def _glanced(strokes: Sequence[Stroke]) -> tuple[Features, Bounds]:
    segments = segment(dict(enumerate(strokes)))
    glance = scene_of(segments).glance(np.array([[0, len(segments.runs), 0, 0]], np.intp))
    return glance[0, _SHAPE_MEASURES], Bounds.around([strokes])


class Likeness:
    def __init__(self, examples: Sequence[Sequence[Stroke]], turns: bool) -> None:
        """With `turns`, an example also stands for its quarter turns and mirror images."""
        self._inks, self._poses = list(map(_thinned, examples)), len(PLACING) if turns else 1

    @cached_property
    def _rows(self) -> Features:
        return np.concatenate([_described(ink, self._poses) for ink in self._inks])

    def of(self, inks: Sequence[Sequence[Stroke]]) -> Features:
        """Return (inks, examples) likenesses. They reach 1; one hand's symbols of a kind reach 0.92."""
        if not inks:
            return np.empty((0, len(self._inks)), np.float32)
        rows = np.concatenate([_described(_thinned(ink), 1) for ink in inks])
        return (self._rows @ rows.T).reshape(len(self._inks), self._poses, -1).max(axis=1).T

    @cached_property
    def _outlook(self) -> tuple[Features, Bounds]:
        glances, bounds = zip(*map(_glanced, self._inks), strict=True)
        segments, strokes, thinnest, least, most = zip(*bounds, strict=True)
        return np.array(glances), Bounds(max(segments), max(strokes), min(thinnest), min(least), max(most))

    def lookalikes(self, segments: Segments, taken: NDArray[np.bool_]) -> list[list[int]]:
        """Return a few groups of segments that at a glance are like an example, and are not all `taken`."""
        (known, bounds), scene = self._outlook, scene_of(segments)
        candidates = scene.candidates(*bounds)
        candidates = candidates[totals(segments.ink_lengths * (0.85 - taken), candidates) > 0]
        seen = scene.glance(candidates)[:, _SHAPE_MEASURES]
        squares = squared_distances(seen, known).min(axis=1)
        nearest = np.argsort(squares, kind="stable")[:_MOST_LOOKALIKES]
        return members_of(candidates[nearest[squares[nearest] < _NEAR**2]])
