from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

def extent(strokes: Iterable[NDArray[np.float64]], axis: complex = 1) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of the strokes, measured along the unit vector `axis`."""

def xy_bytes(strokes: Iterable[NDArray[np.float64]]) -> tuple[bytes, ...]:
    """Return the x and y of each stroke, as doubles."""

def in_units(
    strokes: Iterable[NDArray[np.float64]], unit: float
) -> tuple[NDArray[np.float64], NDArray[np.intp], tuple[float, float], float]:
    """Return all points in units from the first, the strokes' offsets, that first point, and the unit.

    A `unit` of 0 means the size of a typical stroke.
    """

def resample(
    xy: NDArray[np.float64], offsets: NDArray[np.intp], step: float
) -> tuple[NDArray[np.float64], NDArray[np.intp], NDArray[np.intp]]:
    """Return two or more even points a stroke, their offsets, and each one's nearest index in its stroke."""

def corners(
    xy: NDArray[np.float64], offsets: NDArray[np.intp], sharp: float, wide: float
) -> NDArray[np.bool_]:
    """Mark the peaks of turning: about `sharp` radians over two points each way, or `wide` over five."""

def pieces(offsets: NDArray[np.intp], cuts: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Cut strokes at the marked points, and return each piece's first and last point, and its stroke."""

def apart(xy: NDArray[np.float64], spans: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return points and offsets in which each of `pieces` has its own copy of a cut that two share."""
