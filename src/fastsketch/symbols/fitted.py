"""A recogniser that needs no training: it fits every outline of a small stencil and compares the errors."""

from collections.abc import Collection

import numpy as np

from fastsketch.symbols.idm import Batch, Features
from fastsketch.symbols.scorer import Scorer, softmax_with_none
from fastsketch.symbols.stencil import Stencil

WORST_ERROR = 0.04
"""The error of a fit at which an everyday shape is as likely as no shape."""
HAND_ERROR = 0.006
"""Errors below this say nothing, since no hand is so steady."""
SHARPNESS = 9.0
RARE_HANDICAP = 2.5


class FittingRecogniser(Scorer):
    def __init__(self, stencil: Stencil, everyday: Collection[str]) -> None:
        self.labels = tuple(stencil.outlines)
        self._outlines = list(stencil.outlines.values())
        self._handicaps = np.array([RARE_HANDICAP * (label not in everyday) for label in self.labels])

    def scores(self, batch: Batch) -> Features:
        inks = [batch.strokes(group) for group in range(len(batch.groups))]
        errors = [[min(way.fit(ink).error for way in o.ways) for o in self._outlines] for ink in inks]
        ratios = WORST_ERROR / np.hypot(np.reshape(errors, (-1, len(self.labels))), HAND_ERROR)
        return softmax_with_none((SHARPNESS * np.log(ratios) - self._handicaps).astype(np.float32))
