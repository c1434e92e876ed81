"""Which lines of a trace pass near which places."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fastsketch.ink.trace import Trace
from fastsketch.kernels.dispatch import load

Span = tuple[int, int]
"""The first and last point of a line in a trace."""
Passing = dict[int, tuple[float, complex]]
"""For each line that is near, nearest first: its distance and its nearest point."""
_CHUNK = 45
_native = load("piece_graph")


def stroke_spans(traced: Trace) -> list[Span]:
    offsets = traced.offsets.tolist()
    return [(first, past - 1) for first, past in pairwise(offsets)]


def passing(traced: Trace, lines: Sequence[Span], places: Sequence[complex], reach: float) -> list[Passing]:
    """Return the few lines that are nearest to each place, within `reach` units."""
    found: list[Passing] = [{} for _ in places]
    chunks = [(k, at, min(at + _CHUNK, b)) for k, (a, b) in enumerate(lines) for at in range(a, b, _CHUNK)]
    if not chunks or not places:
        return found
    table, wanted = np.array(chunks, np.intp), np.array(places, complex)[:, None]
    nearest, feet = _native.nearest(traced.points, table[:, 1:].copy(), wanted.view(np.float64), 7)
    feet = feet.view(np.complex128)[..., 0]
    distances = abs(feet - wanted)
    near = distances <= reach
    rows = near.nonzero()[0], table[nearest[near], 0], distances[near], feet[near]
    for place, line, distance, foot in zip(*(row.tolist() for row in rows), strict=True):
        if line not in found[place]:
            found[place][line] = distance, foot
    return found
