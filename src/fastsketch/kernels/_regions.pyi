import numpy as np
from numpy.typing import NDArray

def stroke_rows(strokes: list[NDArray[np.float64]]) -> NDArray[np.float64]:
    """Return x0, y0, x1, y1 and a stroke count of 1 for each stroke."""

def split(rows: NDArray[np.float64], stamps: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], list[int]]:
    """Return the key of each row's region, and each key once. A key is a hash of the region's stamps."""
