"""The 720 features of the image deformation model, and their match (Ouyang and Davis 2009).

Ink is centred, scaled to unit deviation and drawn on five 24 by 24 images that span 2.5 deviations each
way: four for the orientations 0, 45, 90 and 135 degrees (clockwise, as y is down) and one for stroke ends.
They are blurred and max-pooled to 12 by 12. A row of features reshapes to (image, y, x).
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch.ink.strokes import Stroke, offsets_of
from fastsketch.kernels.dispatch import load

FEATURES = 720
Features = NDArray[np.float32]
Groups = Sequence[Sequence[int]]
_native = load("idm")


class Batch(NamedTuple):
    """Groups of pieces of ink. Piece k is `points[offsets[k]:offsets[k + 1]]`."""

    points: Stroke
    offsets: NDArray[np.intp]
    groups: Groups

    @classmethod
    def of_groups(cls, strokes: Sequence[Stroke], groups: Groups) -> "Batch":
        """Pack groups that are given as indices into `strokes`."""
        points = np.concatenate([stroke[:, :2] for stroke in strokes]) if strokes else np.empty((0, 2))
        return cls(points, offsets_of(strokes), groups)

    @classmethod
    def of_symbols(cls, symbols: Sequence[Sequence[Stroke]]) -> "Batch":
        """Pack symbols that share no strokes, one group each."""
        bounds = list(accumulate(map(len, symbols), initial=0))
        return cls.of_groups(list(chain.from_iterable(symbols)), list(map(range, bounds, bounds[1:])))

    def subset(self, indices: Iterable[int]) -> "Batch":
        return Batch(self.points, self.offsets, [self.groups[index] for index in indices])

    def strokes(self, group: int) -> list[Stroke]:
        return [self.points[self.offsets[k] : self.offsets[k + 1]] for k in self.groups[group]]


def group_features(
    points: ArrayLike,
    offsets: ArrayLike,
    groups: Groups,
    *,
    stretch: float = 1.0,
    warps: ArrayLike | None = None,
    windows: ArrayLike | None = None,
    pooled: bool = True,
) -> Features:
    """Return the features of many groups of pieces, as (groups, 720), in one native call.

    Parameters
    ----------
    points, offsets, groups
        As in `Batch`; a time column is ignored. A piece that starts on the point where the one before it in
        its group ended continues that stroke.
    stretch
        1 scales each axis on its own, by at most 10 to 1, as the paper does. 0 keeps the aspect.
    warps : (groups, 2, 2)
        A matrix to apply to each group first, such as `turning(angles)`.
    windows : (groups, 4)
        Draw only what lies in this box of the warped ink: centre x and y, half width and half height.
    pooled
        False returns the (groups, 2880) cells of the images before the blur.
    """
    packed = pack(points, offsets, groups, warps)
    return _native.features(*packed, stretch, _four_each(windows, len(groups)), pooled)


def pack(
    points: ArrayLike, offsets: ArrayLike, groups: Groups, warps: ArrayLike | None
) -> tuple[NDArray[Any] | None, ...]:
    """Return the arrays that `read_groups` in csrc/groups.pxi takes."""
    points = np.ascontiguousarray(points, dtype=np.float64)
    if points.ndim != 2 or points.shape[1] < 2:
        raise ValueError(f"points must have shape (n, 2) or (n, 3), got {points.shape}")
    members = np.fromiter(chain.from_iterable(groups), np.intp)
    offsets = np.ascontiguousarray(offsets, dtype=np.intp).reshape(-1)
    return points, offsets, members, offsets_of(groups), _four_each(warps, len(groups))


def deformed_distances(query: ArrayLike, templates: ArrayLike) -> Features:
    """Return the distance from one row of features to each of many.

    Each cell may shift by one cell, and is compared by its 3 by 3 patch over all five images.
    """
    return _native.distances(
        np.ascontiguousarray(query, dtype=np.float32).reshape(FEATURES),
        np.ascontiguousarray(templates, dtype=np.float32).reshape(-1, FEATURES),
    )


def turning(angles: ArrayLike) -> NDArray[np.float64]:
    """Return the matrices that turn ink clockwise by `angles` radians."""
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([cos, -sin, sin, cos], axis=-1).reshape(*cos.shape, 2, 2)


def _four_each(values: ArrayLike | None, count: int) -> NDArray[np.float64] | None:
    return None if values is None else np.ascontiguousarray(values, dtype=np.float64).reshape(count, 4)
