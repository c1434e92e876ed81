from typing import Any

import numpy as np
from numpy.typing import NDArray

def measures(*packed: NDArray[Any] | None) -> tuple[NDArray[np.float32], NDArray[np.float64]]: ...
