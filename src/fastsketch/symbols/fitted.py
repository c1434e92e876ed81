"""A recogniser that needs no training: it fits every outline of a small stencil and compares the errors."""

from collections.abc import Collection, Sequence
from math import hypot, log

import numpy as np

from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.idm import Batch, Features
from fastsketch.symbols.outlines import Outline
from fastsketch.symbols.scorer import Scorer, softmax_with_none
from fastsketch.symbols.stencil import Stencil

WORST_ERROR = 0.04
"""The error of a fit at which an everyday shape is as likely as no shape."""
HAND_ERROR = 0.004
"""Errors below this say nothing, since no hand is so steady."""
SHARPNESS = 9.0
RARE_HANDICAP = 1.5


class FittingRecogniser(Scorer):
    def __init__(self, stencil: Stencil, everyday: Collection[str]) -> None:
        self.labels = tuple(stencil.outlines)
        self._outlines = list(stencil.outlines.values())
        self._handicaps = np.array([RARE_HANDICAP * (label not in everyday) for label in self.labels])

    def scores(self, batch: Batch) -> Features:
        inks = [batch.strokes(group) for group in range(len(batch.groups))]
        odds = [
            [max(_log_odds(way, ink) for way in outline.ways) for outline in self._outlines] for ink in inks
        ]
        return softmax_with_none(
            (np.reshape(odds, (-1, len(self.labels))) - self._handicaps).astype(np.float32)
        )


def _log_odds(outline: Outline, ink: Sequence[Stroke]) -> float:
    geometry, error = outline.fit(ink)
    _, least, most = outline.aspect
    aspect = geometry.size[0] / geometry.size[1]
    oddity = max(0, log(least / aspect), log(aspect / most))
    # A slant or a wave fainter than people draw on purpose is the hand's doing.
    for name, (_, faintest, _) in outline.parameters.items():
        oddity += max(0, log(faintest / geometry.parameters[name]))
    return SHARPNESS * log(WORST_ERROR / hypot(error, HAND_ERROR)) - min(12 * oddity, 6)
