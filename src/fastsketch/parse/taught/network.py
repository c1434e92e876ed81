"""A network with one hidden layer that names a candidate or rejects it, trained with NumPy alone.

It looks at each candidate in all four quarter turns with the same weights, so examples need not face one way.
"""

import base64
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fastsketch.kernels._taught import AROUND_SHAPE, FEATURES, OWN_SHAPE

Table = NDArray[np.float32]

_SYMBOLS_A_STEP, _OTHERS_A_STEP = 44, 84
_RATE, _DECAY, _DROPOUT = 0.012, 0.3, 0.25
_TURN_PRIOR = np.array([0, -1.2, -1.2, -1.2], np.float32)[:, None]
"""Favouring the way that a symbol was taught tells apart symbols that are turns of each other."""


def _quarter_turns() -> NDArray[np.intp]:
    """Return, for each turn, the order in which to read the features."""
    start, parts = 0, []
    for shape in OWN_SHAPE, AROUND_SHAPE:
        images = start + np.arange(np.prod(shape)).reshape(shape)
        parts.append(np.rot90(images[[2, 3, 0, 1, *range(4, shape[0])]], axes=(1, 2)).ravel())
        start += images.size
    once = np.concatenate([*parts, [start + 1, start], np.arange(start + 2, FEATURES)])
    return np.stack([np.arange(FEATURES), once, once[once], once[once[once]]], axis=1)


_QUARTER_TURNS = _quarter_turns()


def _turns(features: int) -> NDArray[np.intp]:
    """Only pictures need turning."""
    return _QUARTER_TURNS if features == FEATURES else np.arange(features)[:, None]


@dataclass(frozen=True, eq=False)
class Network:
    first: Table
    """(features + 1, hidden); the last row is the bias."""
    second: Table
    """(hidden + 1, classes), likewise."""

    @cached_property
    def _turned(self) -> Table:
        return self.first[_turns(len(self.first) - 1)].reshape(len(self.first) - 1, -1)

    def chances(self, features: Table) -> Table:
        """Return (candidates, classes). What a row lacks of 1 is the chance that it is no symbol."""
        return self._forward(features)[1].sum(axis=1)

    def to_text(self) -> list[str]:
        return [
            base64.b64encode(table.astype("<f2").tobytes()).decode() for table in (self.first, self.second)
        ]

    @classmethod
    def from_text(cls, text: list[str], features: int, classes: int) -> "Network":
        first, second = (np.frombuffer(base64.b64decode(table), "<f2").astype(np.float32) for table in text)
        first = first.reshape(features + 1, -1)
        if not (first.size and np.isfinite(first).all() and np.isfinite(second).all()):
            raise ValueError("its weights are not numbers")
        return cls(first, second.reshape(first.shape[1] + 1, classes))

    def _forward(self, features: Table) -> tuple[Table, Table]:
        turns = self._turned.shape[1] // self.first.shape[1]
        hidden = (features @ self._turned).reshape(turns * len(features), self.first.shape[1])
        hidden += self.first[-1]
        np.maximum(hidden, 0, out=hidden)
        logits = (hidden @ self.second[:-1] + self.second[-1]).reshape(
            len(features), turns, self.second.shape[1]
        )
        odds = np.exp(np.clip(logits + _TURN_PRIOR[:turns], -25, 40))
        return hidden, odds / (1 + odds.sum(axis=(1, 2), keepdims=True))

    def _gradients(self, features: Table, truth: NDArray[np.intp]) -> tuple[Table, Table]:
        """Of the log loss, where any turn may explain the true class."""
        hidden, error = self._forward(features)
        rows = np.flatnonzero(truth >= 0)
        right = error[rows, :, truth[rows]]
        error[rows, :, truth[rows]] -= right / right.sum(axis=1, keepdims=True)
        error = error.reshape(len(hidden), -1)
        back = error @ self.second[:-1].T
        back *= hidden > 0
        turns = _turns(features.shape[1])
        turned = (features.T @ back.reshape(len(features), -1)).reshape(*turns.shape, -1)
        # Reading in the opposite turn undoes a turn.
        first = sum(turned[turns[:, -turn], turn] for turn in range(turns.shape[1]))
        return np.vstack([first, back.sum(axis=0)]), np.vstack([hidden.T @ error, error.sum(axis=0)])


def train(features: Table, truth: NDArray[np.intp], classes: int, hidden: int, steps: int) -> Network:
    """Fit by Adam. `truth` is -1 for no symbol, and such rows are drawn more often the more they mislead."""
    rng = np.random.default_rng(0)
    weights = [
        (rng.standard_normal((rows + 1, columns)) * 0.7 / rows**0.5).astype(np.float32)
        for rows, columns in ((features.shape[1], hidden), (hidden, classes))
    ]
    weights[1][-1] = -np.log(classes)
    means, squares = [np.zeros_like(w) for w in weights], [np.zeros_like(w) for w in weights]
    symbols, rest = np.flatnonzero(truth >= 0), np.flatnonzero(truth < 0)
    has_pictures = features.shape[1] == FEATURES
    dropout = _DROPOUT * has_pictures
    masks = ((rng.random((1024, features.shape[1])) >= dropout) / (1 - dropout)).astype(np.float32)
    odds = np.ones(len(rest))
    for stage in np.array_split(np.arange(steps), 4):
        if has_pictures and stage[0]:
            network, chunks = Network(*weights), np.array_split(rest, len(rest) // 512 + 1)
            odds[:] = (
                np.concatenate([network.chances(features[chunk]).sum(axis=1) for chunk in chunks]) ** 0.5
                + 0.03
            )
        batches = [rng.choice(symbols, (len(stage), _SYMBOLS_A_STEP))] if len(symbols) else []
        batches += [rng.choice(rest, (len(stage), _OTHERS_A_STEP), p=odds / odds.sum())] if len(rest) else []
        for step, batch in zip(stage.tolist(), np.hstack(batches), strict=True):
            rate = _RATE * min((step + 1) / 15, 1 - step / steps) * (1 - 0.98 ** (step + 1)) ** 0.5
            seen = features[batch] * masks[rng.integers(len(masks), size=len(batch))]
            gradients = Network(*weights)._gradients(seen, truth[batch])
            for weight, mean, square, gradient in zip(weights, means, squares, gradients, strict=True):
                mean += 0.1 * (gradient + 1e-12 - mean)  # The offsets keep clear of slow subnormal numbers.
                square += 0.02 * (gradient * gradient + 1e-8 - square)
                weight -= rate * (mean / np.sqrt(square) + _DECAY * weight)
    # Half precision is what a saved domain holds, and it must answer as this one does.
    return Network(*(weight.astype(np.float16).astype(np.float32) for weight in weights))
