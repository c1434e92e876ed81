"""The typed face of `csrc/simd/convolution.pyx`."""

import numpy as np
from numpy.typing import NDArray

def run(
    images: NDArray[np.float32], layers: list[tuple[NDArray[np.float32], NDArray[np.float32], int]]
) -> NDArray[np.float32]: ...
