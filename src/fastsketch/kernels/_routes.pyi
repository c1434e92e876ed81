import numpy as np
from numpy.typing import NDArray

def routes(
    points: NDArray[np.complex128], offsets: NDArray[np.intp], connectors: list[list[int]]
) -> list[tuple[list[complex], float, float, float, list[int]]]:
    """Chain each connector's polylines into one shaft. Return the fields of its `Route`."""
