"""Answers about a little ink, kept because each new stroke parses and reads the ink around it again."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from fastsketch.ink.strokes import Stroke
from fastsketch.kernels._tracing import xy_bytes

T = TypeVar("T")
MOST_POINTS = 1024
"""Longer ink is not kept, so that an answer costs at most 16 kB."""


def remembering(
    answer: Callable[..., T], most: int = 512, most_points: int = MOST_POINTS
) -> Callable[..., T]:
    """Cache a function of some strokes' x and y, and of hashable extras. Callers must not change a result."""

    @lru_cache(maxsize=most)
    def by_key(key: tuple[bytes, ...], *extras: Hashable) -> T:
        return answer([np.frombuffer(data).reshape(-1, 2) for data in key], *extras)

    def remembered(strokes: Sequence[Stroke], *extras: Hashable) -> T:
        ask = by_key if sum(map(len, strokes)) <= most_points else by_key.__wrapped__
        return ask(xy_bytes(strokes), *extras)

    return remembered
