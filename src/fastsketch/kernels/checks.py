"""The slow half of the kernels' input checks: conversions, and the wording of refusals."""

from operator import index
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.errors import InkError
from fastsketch.kernels.results import Floats, Indices

MAX_MAGNITUDE = 1e30
"""A point's distance from the origin. The fits take fourth powers, which must not overflow."""


def as_points(points: ArrayLike, name: str, widest: int, fewest: int) -> Floats:
    try:
        array = np.array(points, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InkError(f"{name} is not a table of numbers: {error}") from None
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.ndim != 2 or not 2 <= array.shape[1] <= widest:
        shapes = "(n, 2)" if widest == 2 else "(n, 2) or (n, 3)"
        raise InkError(f"{name} has shape {array.shape}; it must have shape {shapes}")
    if len(array) < fewest:
        raise InkError(f"{name} has no points")
    return array


def refuse_range(**arrays: Floats) -> NoReturn:
    """Name the point that a kernel found out of range: a NaN, or else the farthest."""
    name, array = max(arrays.items(), key=lambda item: _magnitudes(item[1]).max())
    point = int(_magnitudes(array).argmax())
    cause = f"is beyond {MAX_MAGNITUDE:g}" if np.isfinite(array[point]).all() else "is NaN or infinite"
    raise InkError(f"{name}, point {point} {cause}")


def _magnitudes(points: Floats) -> Floats:
    return np.nan_to_num(np.abs(points), nan=np.inf).max(axis=1)


def as_offsets(offsets: ArrayLike) -> Indices:
    try:
        array = np.asarray(offsets).astype(np.intp, order="C", casting="same_kind")
    except (TypeError, ValueError):
        array = np.empty(0, np.intp)
    if array.ndim != 1 or not array.size:
        raise InkError("offsets must be a list of whole numbers, one more than there are items")
    return array


def refuse_offset(offsets: Indices, at: int, points: int) -> NoReturn:
    if not 0 <= offsets[at] <= points:
        raise InkError(f"offset {offsets[at]} is outside 0 to {points}")
    if offsets[at] == offsets[at - 1]:
        raise InkError(f"the item at offset {offsets[at]} has no points")
    raise InkError(f"offsets must rise, but {offsets[at]} follows {offsets[at - 1]}")


def check_pairs(a_offsets: Indices, b_offsets: Indices) -> None:
    if len(a_offsets) != len(b_offsets):
        raise InkError(f"a has {len(a_offsets) - 1} items but b has {len(b_offsets) - 1}")


def check_count(kernel: str, things: str, count: int, limit: int) -> None:
    if count > limit:
        raise InkError(f"{kernel} was given {count:,} {things}; the limit is {limit:,}")


def as_positive(value: Any, name: str, limit: float) -> float:
    try:
        if 0 < value <= limit:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InkError(f"{name} must be a number above 0 and at most {limit:g}, not {value!r}")


def as_whole(value: Any, name: str, least: int, limit: int) -> int:
    try:
        if least <= index(value) <= limit:
            return index(value)
    except TypeError:
        pass
    raise InkError(f"{name} must be a whole number from {least} to {limit}, not {value!r}")
