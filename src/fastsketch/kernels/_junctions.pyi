import numpy as np
from numpy.typing import NDArray

def describe(
    path: NDArray[np.complex128],
    wires: list[tuple[int, int]],
    is_cut: list[bool],
    pins: list,
    joinable: int,
    corners: list[tuple[int, int]],
    by_x: NDArray[np.intp],
    stretches: NDArray[np.intp],
    nearest: NDArray[np.intp],
    reach: float,
) -> tuple[np.ndarray, ...]:
    """Return the fields of a `JunctionGraph`, whose places are the wires' ends, the pins and the corners.

    Wires and then pins are numbered from 0; pins from `joinable` on stand for marks, and join nothing.
    A corner is a wire and a point of `path`. `by_x` sorts the pins, and `nearest` has each place's stretches.
    """
