import numpy as np
from numpy.typing import NDArray

def select(
    members: NDArray[np.intp], bounds: NDArray[np.intp], weights: NDArray[np.float64], rounds: int, steps: int
) -> list[int]: ...
