"""Describe any symbol by numbers whose distances follow how alike people find two drawings."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastsketch.kernels import _contour
from fastsketch.symbols.idm import Batch, Features, group_features, pack
from fastsketch.symbols.network import Network, read_arrays

STRETCH = 0.5
_WEIGHTS = np.array([0.11, 0.24, 0.29, 0.36], np.float32)
_ANY_ANGLE = slice(6, 34)
_CHUNK = 256


@cache
def _network() -> Network:
    return Network(read_arrays("fastsketch.symbols", "embedding.npz"))


def embed(batch: Batch, warps: NDArray[np.float64] | None = None) -> Features:
    """Return a row of unit length for each group.

    It joins four views that fail in different ways: the shipped network's output and its last convolution,
    the IDM features, and the contour measures that do not change with the angle.
    """
    if len(batch.groups) > _CHUNK:
        parts = (slice(first, first + _CHUNK) for first in range(0, len(batch.groups), _CHUNK))
        return np.concatenate(
            [
                embed(batch._replace(groups=batch.groups[part]), None if warps is None else warps[part])
                for part in parts
            ]
        )
    seen = _network().look(group_features(*batch, stretch=STRETCH, warps=warps, pooled=False))
    cells = np.sqrt(group_features(*batch, stretch=STRETCH, warps=warps))
    views = _network().answer(seen), seen, cells, _contour.measures(*pack(*batch, warps))[0][:, _ANY_ANGLE]
    rows, widths = np.concatenate(views, axis=1), [view.shape[1] for view in views]
    squares = np.add.reduceat(rows * rows, [0, widths[0], sum(widths[:2]), sum(widths[:3])], axis=1)
    rows *= np.sqrt(_WEIGHTS / (squares + 1e-12)).repeat(widths, axis=1)
    return rows
