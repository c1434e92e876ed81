from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

def stretches(lines: Sequence[tuple[int, int]], steps: int) -> NDArray[np.intp]:
    """Cut each line into stretches of at most `steps`. Return each one's line, first point and last point."""

def lines_by_place(
    table: NDArray[np.intp],
    nearest: NDArray[np.intp],
    feet: NDArray[np.complex128],
    places: Sequence[complex],
    reach: float,
) -> list[dict[int, tuple[float, complex]]]:
    """Return the distance and foot of each line within reach, from each place's nearest stretches."""
