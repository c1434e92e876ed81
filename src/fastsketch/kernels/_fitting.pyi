"""The typed face of `csrc/simd/fitting.pyx`."""

import numpy as np
from numpy.typing import NDArray

def fit(
    strokes: list[NDArray[np.float64]],
    weights: NDArray[np.float32],
    drawn: NDArray[np.bool_],
    limits: NDArray[np.float32],
    starts: int,
    tilts: bool,
    mirrors: bool,
    aspect: float,
) -> list[float]:
    """Return x, y, width, height, angle, whether it is mirrored, the error, and then the parameters."""
