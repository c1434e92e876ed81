"""Which lines of a trace are near which places."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch.ink.trace import Indices, Trace
from fastsketch.kernels import _nearness
from fastsketch.kernels.dispatch import load

Span = tuple[int, int]
"""The first and last point of a line in a trace."""
Passing = dict[int, tuple[float, complex]]
"""For each line that is near, nearest first: its distance and its nearest point."""
_STRETCH = 45
_native = load("piece_graph")


def stroke_spans(traced: Trace) -> list[Span]:
    offsets = traced.offsets.tolist()
    return [(first, past - 1) for first, past in pairwise(offsets)]


def nearest_stretches(
    traced: Trace, lines: Sequence[Span], places: ArrayLike, count: int
) -> tuple[Indices, Indices, NDArray[np.complex128]]:
    """Cut lines into short stretches, and find the `count` that are nearest to each place.

    Returns each stretch's line, first point and last point; each place's stretches; and its foot on each.
    """
    table, wanted = _nearness.stretches(lines, _STRETCH), np.array(places, complex)[:, None]
    nearest, feet = _native.nearest(traced.points, table[:, 1:].copy(), wanted.view(np.float64), count)
    return table, nearest, feet.view(np.complex128)[..., 0]


def passing(traced: Trace, lines: Sequence[Span], places: Sequence[complex], reach: float) -> list[Passing]:
    """Return the few lines that are nearest to each place, within `reach` units."""
    if not lines or not places:
        return [{} for _ in places]
    return _nearness.lines_by_place(*nearest_stretches(traced, lines, places, 7), places, reach)
