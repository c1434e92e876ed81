"""Describe any symbol by numbers whose distances follow how alike people find two drawings."""

from functools import cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from fastsketch.kernels import _contour
from fastsketch.symbols.idm import Batch, Features, group_features, pack
from fastsketch.symbols.network import Network, read_arrays

STRETCH = 0.5
_WEIGHTS = np.array([0.1, 0.09, 0.23, 0.25, 0.33], np.float32)
_ANY_ANGLE = slice(6, 34)
_CHUNK = 256


@cache
def _network() -> Network:
    return Network(read_arrays("fastsketch.symbols", "embedding.npz"))


def embed(batch: Batch, warps: NDArray[np.float64] | None = None) -> Features:
    """Return a row of unit length for each group.

    It joins five views that fail in different ways: the shipped network's output for the whole symbol and
    for its middle, the network's last convolution, the IDM features, and the contour measures that do not
    change with the angle. The middle and the IDM features go by the box, which overtracing does not move.
    """
    if len(batch.groups) > _CHUNK:
        parts = (slice(first, first + _CHUNK) for first in range(0, len(batch.groups), _CHUNK))
        return np.concatenate(
            [
                embed(batch._replace(groups=batch.groups[part]), None if warps is None else warps[part])
                for part in parts
            ]
        )
    packed, count = pack(*batch, warps), len(batch.groups)
    box = _contour.boxes(*packed)
    longer = box[:, 2:].max(axis=1, keepdims=True)
    box[:, 2:] = np.sqrt(box[:, 2:].clip(min=0.1 * longer) * longer)
    whole = group_features(*batch, stretch=STRETCH, warps=warps, pooled=False)
    middle = group_features(*batch, warps=warps, windows=box * [1, 1, 0.6, 0.6], pooled=False)
    seen = _network().look(np.concatenate([whole, middle]))
    answers = _network().answer(seen)
    cells = np.sqrt(group_features(*batch, warps=warps, windows=box * [1, 1, 1.2, 1.2]))
    views = (
        answers[:count],
        answers[count:],
        seen[:count],
        cells,
        _contour.measures(*packed)[0][:, _ANY_ANGLE],
    )
    rows, widths = np.concatenate(views, axis=1), [view.shape[1] for view in views]
    squares = np.add.reduceat(rows * rows, [0, *accumulate(widths[:-1])], axis=1)
    rows *= np.sqrt(_WEIGHTS / (squares + 1e-12)).repeat(widths, axis=1)
    return rows
