"""Even points along a symbol's ink, and distances between such points."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Stroke
from fastsketch.kernels import _tracing
from fastsketch.symbols.idm import Batch

STEP = 0.015
"""A spacing that keeps the detail of a shape, as a share of its diagonal."""
MOST_POINTS = 2000


def box_of(strokes: Sequence[Stroke]) -> tuple[Stroke, Stroke]:
    """Return the least and the greatest x and y."""
    left, top, right, bottom = _tracing.extent(strokes)
    return np.array([left, top]), np.array([right, bottom])


def diagonal(strokes: Sequence[Stroke]) -> float:
    low, high = box_of(strokes)
    return hypot(*(high - low).tolist())


def evenly(strokes: Sequence[Stroke], step: float) -> list[Stroke]:
    """Resample strokes, none of them empty, about `step` apart; further if the ink is very long."""
    points, offsets, _ = Batch.of_groups(strokes, ())
    path = np.abs(np.diff(points, axis=0)).sum()
    points, offsets, _ = _tracing.resample(points, offsets, max(step, path / MOST_POINTS, 1e-150))
    bounds = offsets.tolist()
    return [points[first:past] for first, past in pairwise(bounds)]


def squared_distances(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """Return the (len(a), len(b)) table."""
    a, b = a - b[0], b - b[0]
    return np.maximum((a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T, 0)
