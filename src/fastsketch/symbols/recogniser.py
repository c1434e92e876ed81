"""The recogniser that is learnt from a user's examples: kernel ridge regression over a shipped embedding."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsketch.errors import InkError
from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.embedding import embed
from fastsketch.symbols.idm import Batch, Features, turning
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
_POSES = np.concatenate([turning(np.arange(4) * np.pi / 2) * [flip, 1] for flip in (1, -1)])


class Recogniser(Scorer):
    """Make one with `learn` or `from_arrays`. It never changes, so threads may share it."""

    def __init__(
        self,
        labels: Sequence[str],
        inks: Inks,
        classes: Sequence[int],
        turns: bool,
        known: "Recogniser | None" = None,
    ) -> None:
        self.labels, self.turns = tuple(labels), turns
        self._inks, self._classes = list(inks), np.array(classes, np.intp)
        done = len(known._inks) if known else 0
        rng = np.random.default_rng(done)
        # Many examples hold more variety than any distortion adds.
        counts = np.bincount(self._classes - NONE)[self._classes[done:] - NONE]
        copies = np.clip(min(600, MOST_ROWS // len(labels)) // counts, 1, COPIES) * (1 + turns)
        sources = np.repeat(np.arange(done, len(inks)), copies)
        copy = np.arange(len(sources)) - np.repeat(copies.cumsum() - copies, copies)
        warps = turning(rng.normal(0, 0.1, len(sources))) @ jolts(rng, len(sources), 0.08)
        warps[copy == 0] = np.eye(2)
        if turns:
            warps = warps @ _POSES[np.arange(len(sources)) % len(_POSES)]
        rows = embed(Batch.of_symbols(inks[done:]).subset((sources - done).tolist()), warps)
        old_rows, old_classes = (known._rows, known._row_classes) if known else _scribbles()
        self._rows: Features = np.concatenate([old_rows, rows])
        self._row_classes: NDArray[np.intp] = np.concatenate([old_classes, self._classes[sources]])
        self._landmarks, self._weights = _regress(self._rows, self._row_classes, len(labels))
        # The output at which ink is as likely a symbol as not. Strange ink spreads its output over the
        # labels, so few labels need a higher bar; few examples cover less of a label, and need a lower one.
        shots = np.count_nonzero(self._classes != NONE) / len(labels)
        self._level = float((0.19 + 0.35 / len(labels)) * shots / (shots + 0.6))

    @classmethod
    def learn(cls, examples: Examples, negatives: Inks = (), *, turns: bool = False) -> "Recogniser":
        """Learn from drawings of each label, and of ink that is no symbol.

        With `turns`, a symbol keeps its label in all four orientations and mirrored.
        """
        if not examples:
            raise InkError("there are no examples to learn from")
        return cls(list(examples), *_listed(list(examples), examples, negatives), turns)

    def extended(self, examples: Examples, negatives: Inks = ()) -> "Recogniser":
        """Return a recogniser that also knows these drawings, whose labels may be new."""
        labels = list(dict.fromkeys([*self.labels, *examples]))
        inks, classes = _listed(labels, examples, negatives)
        return Recogniser(labels, self._inks + inks, [*self._classes, *classes], self.turns, self)

    def scores(self, batch: Batch) -> Features:
        outputs = self._outputs(batch)
        best = outputs.max(axis=1, keepdims=True)
        odds = np.exp(LABEL_SLOPE * (outputs - best))
        return odds / (odds.sum(axis=1, keepdims=True) * (1 + np.exp(SYMBOL_SLOPE * (self._level - best))))

    def _outputs(self, batch: Batch) -> Features:
        return _likeness(embed(batch), self._landmarks) @ self._weights

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return plain arrays for `np.savez`. They hold the examples, so later releases can read them."""
        points, offsets, groups = Batch.of_symbols(self._inks)
        return {
            "labels": np.array(self.labels),
            "turns": np.array(self.turns),
            "classes": self._classes,
            "points": points,
            "offsets": offsets,
            "strokes": np.array([len(group) for group in groups]),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Recogniser":
        strokes = iter(np.split(arrays["points"], arrays["offsets"][1:-1]))
        inks = [[next(strokes) for _ in range(count)] for count in arrays["strokes"]]
        return cls(arrays["labels"].tolist(), inks, arrays["classes"].tolist(), bool(arrays["turns"]))


def _listed(
    labels: list[str], examples: Examples, negatives: Inks
) -> tuple[list[Sequence[Stroke]], list[int]]:
    for label, drawings in examples.items():
        if not len(drawings) or not all(any(map(len, ink)) for ink in drawings):
            raise InkError(f"{label!r} needs at least one example, and ink in each")
    classes = [labels.index(label) for label, drawings in examples.items() for _ in drawings]
    inks = [ink for drawings in examples.values() for ink in drawings]
    return [*inks, *negatives], classes + [NONE] * len(negatives)


@cache
def _scribbles() -> tuple[Features, NDArray[np.intp]]:
    """Ink that is no symbol, so that even a recogniser of one label can say no."""
    rng = np.random.default_rng(0)
    rows = embed(Batch.of_symbols([scribble(rng) for _ in range(128)]))
    return rows, np.full(len(rows), NONE)


def _likeness(rows: Features, landmarks: Features) -> Features:
    return np.exp(FALLOFF * (rows @ landmarks.T - 1))


def _regress(rows: Features, classes: NDArray[np.intp], labels: int) -> tuple[Features, Features]:
    """Return landmarks, and weights on them that give about 1 for a row's label and 0 for the others."""
    targets = (classes[:, None] == np.arange(labels)).astype(np.float64)
    if len(rows) <= MOST_LANDMARKS:
        return rows, np.linalg.solve(_likeness(rows, rows) + RIDGE * np.eye(len(rows)), targets).astype(
            np.float32
        )
    # Each class gets an equal share of the landmarks, so that a new label is not drowned by the old.
    order = np.random.default_rng(0).permutation(len(rows))
    order = order[classes[order].argsort(kind="stable")]
    place = np.arange(len(rows)) - np.searchsorted(classes[order], classes[order])
    chosen = order[place.argsort(kind="stable")[: max(MOST_LANDMARKS, 8 * labels)]]
    likeness = _likeness(rows, rows[chosen]).astype(np.float64)
    normal = likeness.T @ likeness + RIDGE * likeness[chosen] + 1e-5 * np.eye(len(chosen))
    return rows[chosen], np.linalg.solve(normal, likeness.T @ targets).astype(np.float32)
