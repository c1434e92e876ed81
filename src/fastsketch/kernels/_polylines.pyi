import numpy as np
from numpy.typing import NDArray

def nearest(points: NDArray[np.float64], line: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return two rows: each point's distance to `line`, and the fractional index of its nearest place."""

def inside(points: NDArray[np.float64], loop: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Tell which points `loop` winds round, with its ends joined."""

def crossings(a: NDArray[np.float64], b: NDArray[np.float64]) -> int:
    """Count the places where two polylines cross."""

def length_over_diagonal(line: NDArray[np.float64]) -> float:
    """Return the length of `line` over the diagonal of its box; 0 for a dot."""
