"""The recogniser that is learnt from a user's examples: kernel ridge regression over a shipped embedding."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastsketch.errors import InkError
from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.embedding import embed
from fastsketch.symbols.idm import Batch, Features, turning
from fastsketch.symbols.poses import PLACING
from fastsketch.symbols.scorer import Examples, Scorer
from fastsketch.symbols.variation import jolts, scribble

Inks = Sequence[Sequence[Stroke]]
NONE = -1
"""The class of ink that is no symbol."""
COPIES = 8
"""Distorted copies of an example, while its label has few."""
MOST_ROWS = 16_000
MOST_LANDMARKS = 900
"""The rows that a new drawing is compared with, which sets the cost of an answer."""
FALLOFF = 2.7
RIDGE = 0.05
LABEL_SLOPE = 15.0
SYMBOL_SLOPE = 16.0
"""These two turn the regression's outputs into chances."""


class Recogniser(Scorer):
    """Make one with `learn`. It never changes, so threads may share it."""

    def __init__(self, labels: Sequence[str], inks: Inks, classes: NDArray[np.intp], turns: bool) -> None:
        self.labels = tuple(labels)
        rng = np.random.default_rng(0)
        # Many examples hold more variety than any distortion adds.
        counts = np.bincount(classes - NONE)[classes - NONE]
        copies = np.clip(min(600, MOST_ROWS // len(labels)) // counts, 1, COPIES) * (1 + turns)
        sources = np.repeat(np.arange(len(inks)), copies)
        copy = np.arange(len(sources)) - np.repeat(copies.cumsum() - copies, copies)
        warps = turning(rng.normal(0, 0.1, len(sources))) @ jolts(rng, len(sources), 0.08)
        warps[copy == 0] = np.eye(2)
        if turns:
            warps = warps @ PLACING[np.arange(len(sources)) % len(PLACING)]
        rows = np.concatenate([_scribbles(), embed(Batch.of_symbols(inks).subset(sources.tolist()), warps)])
        row_classes = np.concatenate([np.full(len(_scribbles()), NONE), classes[sources]])
        self._landmarks, self._weights = _regress(rows, row_classes, len(labels))
        # The output at which ink is as likely a symbol as not. Strange ink spreads its output over the
        # labels, so few labels need a higher bar; few examples cover less of a label, and need a lower one.
        shots = np.count_nonzero(classes != NONE) / len(labels)
        self._level = float((0.19 + 0.35 / len(labels)) * shots / (shots + 0.6))

    @classmethod
    def learn(cls, examples: Examples, negatives: Inks = (), *, turns: bool = False) -> "Recogniser":
        """Learn from drawings of each label, and of ink that is no symbol.

        With `turns`, a symbol keeps its label in all four orientations and mirrored.
        """
        if not examples:
            raise InkError("there are no examples to learn from")
        for label, drawings in examples.items():
            if not len(drawings) or not all(any(map(len, ink)) for ink in drawings):
                raise InkError(f"{label!r} needs at least one example, and ink in each")
        inks = [ink for drawings in (*examples.values(), negatives) for ink in drawings]
        classes = np.repeat([*range(len(examples)), NONE], [*map(len, examples.values()), len(negatives)])
        return cls(list(examples), inks, classes, turns)

    def scores(self, batch: Batch) -> Features:
        outputs = _likeness(embed(batch), self._landmarks) @ self._weights
        best = outputs.max(axis=1, keepdims=True)
        odds = np.exp(LABEL_SLOPE * (outputs - best))
        return odds / (odds.sum(axis=1, keepdims=True) * (1 + np.exp(SYMBOL_SLOPE * (self._level - best))))


@cache
def _scribbles() -> Features:
    """Ink that is no symbol, so that even a recogniser of one label can say no."""
    rng = np.random.default_rng(0)
    return embed(Batch.of_symbols([scribble(rng) for _ in range(128)]))


def _likeness(rows: Features, landmarks: Features) -> Features:
    return np.exp(FALLOFF * (rows @ landmarks.T - 1))


def _regress(rows: Features, classes: NDArray[np.intp], labels: int) -> tuple[Features, Features]:
    """Return landmarks, and weights on them that give about 1 for a row's label and 0 for the others."""
    targets = (classes[:, None] == np.arange(labels)).astype(np.float64)
    if len(rows) <= MOST_LANDMARKS:
        weights = np.linalg.solve(_likeness(rows, rows) + RIDGE * np.eye(len(rows)), targets)
        return rows, weights.astype(np.float32)
    # Each class gets an equal share of the landmarks, so that a new label is not drowned by the old.
    order = np.random.default_rng(0).permutation(len(rows))
    order = order[classes[order].argsort(kind="stable")]
    place = np.arange(len(rows)) - np.searchsorted(classes[order], classes[order])
    chosen = order[place.argsort(kind="stable")[: max(MOST_LANDMARKS, 8 * labels)]]
    likeness = _likeness(rows, rows[chosen]).astype(np.float64)
    normal = likeness.T @ likeness + RIDGE * likeness[chosen] + 1e-5 * np.eye(len(chosen))
    return rows[chosen], np.linalg.solve(normal, likeness.T @ targets).astype(np.float32)
