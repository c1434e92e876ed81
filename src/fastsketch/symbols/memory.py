"""Answers about one symbol's ink, kept because each new stroke parses its whole region again."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from fastsketch.ink.strokes import Stroke

T = TypeVar("T")
MOST_ANSWERS = 512
MOST_POINTS = 1024
"""Longer ink is not kept, so that one memory holds at most 8 MB of it."""


def remembering(answer: Callable[..., T]) -> Callable[..., T]:
    """Cache a function of some strokes' x and y, and of hashable extras. Callers must not change a result."""

    @lru_cache(maxsize=MOST_ANSWERS)
    def by_key(key: tuple[bytes, ...], *extras: Hashable) -> T:
        return answer([np.frombuffer(data).reshape(-1, 2) for data in key], *extras)

    def remembered(strokes: Sequence[Stroke], *extras: Hashable) -> T:
        ask = by_key if sum(map(len, strokes)) <= MOST_POINTS else by_key.__wrapped__
        return ask(tuple([np.asarray(stroke, np.float64)[:, :2].tobytes() for stroke in strokes]), *extras)

    return remembered
