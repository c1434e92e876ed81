import numpy as np
from numpy.typing import NDArray

def describe(
    path: NDArray[np.complex128],
    strokes: NDArray[np.intp],
    stretches: NDArray[np.intp],
    nearest: NDArray[np.intp],
    routes: NDArray[np.complex128],
    offsets: NDArray[np.intp],
    heads: NDArray[np.float64],
    item_count: int,
    reach: float,
) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """Return the features and the item of each slot, by connector, end and slot. An empty slot has -1.

    Items are numbered from 0, connectors first. A row of `strokes` has its item, its first and last point
    and its rank in time; a row of `stretches` has its stroke, and its first and last point. `nearest` has
    the stretches near each end, nearest first, and `heads` the length of the head that is drawn there.
    """
