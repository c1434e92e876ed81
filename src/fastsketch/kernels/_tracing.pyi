import numpy as np
from numpy.typing import NDArray

def diagonals(xy: NDArray[np.float64], offsets: NDArray[np.intp]) -> NDArray[np.float64]:
    """Return the diagonal of each stroke's box. No stroke may be empty."""

def resample(
    xy: NDArray[np.float64], offsets: NDArray[np.intp], step: float
) -> tuple[NDArray[np.float64], NDArray[np.intp], NDArray[np.intp]]:
    """Return two or more even points a stroke, their offsets, and each one's nearest index in its stroke."""

def corners(
    xy: NDArray[np.float64], offsets: NDArray[np.intp], sharp: float, wide: float
) -> NDArray[np.bool_]:
    """Mark the peaks of turning: about `sharp` radians over two points each way, or `wide` over five."""
