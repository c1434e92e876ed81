from typing import Any

import numpy as np
from numpy.typing import NDArray

def measures(*packed: NDArray[Any] | None) -> tuple[NDArray[np.float32], NDArray[np.float64]]: ...
def boxes(*packed: NDArray[Any] | None) -> NDArray[np.float64]:
    """Return the box of each warped group: centre x and y, half width and half height."""
