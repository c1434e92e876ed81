"""What every recogniser of lone symbols offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from fastsketch.diagram import Match
from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.idm import Batch, Features

Examples = Mapping[str, Sequence[Sequence[Stroke]]]
"""Drawings of each label."""
MOST_MATCHES = 10


class Scorer(ABC):
    labels: tuple[str, ...]
    threshold = 0.5
    """Ink whose scores sum to less than this is no symbol."""

    @abstractmethod
    def scores(self, batch: Batch) -> Features:
        """Return (groups, labels) scores. What a row leaves of 1 is the chance that it is no symbol."""

    def __call__(self, strokes: Sequence[Stroke]) -> list[Match]:
        """Rank the likeliest labels for one symbol, best first. Ink that is no symbol gives an empty list."""
        scores = self.scores_of(strokes)
        return self.ranking(scores) if scores.sum() >= self.threshold else []

    def scores_of(self, strokes: Sequence[Stroke]) -> Features:
        return self.scores(Batch.of_symbols([strokes]))[0]

    def name_symbol(self, strokes: Sequence[Stroke]) -> list[Match]:
        """Rank the labels for ink that is known to be a symbol: they share a score of 1."""
        scores = self.scores_of(strokes) + np.float32(1e-30)
        return self.ranking(scores / scores.sum())

    def ranking(self, scores: Features) -> list[Match]:
        best = (-scores).argsort(kind="stable")[:MOST_MATCHES]
        return [
            Match(self.labels[k], score)
            for k, score in zip(best.tolist(), scores[best].tolist(), strict=True)
        ]


def softmax_with_none(logits: Features) -> Features:
    """Return each label's chance against the others and against "no symbol", whose logit is 0."""
    top = logits.max(axis=1, keepdims=True, initial=0)
    odds = np.exp(logits - top)
    return odds / (odds.sum(axis=1, keepdims=True) + np.exp(-top))
