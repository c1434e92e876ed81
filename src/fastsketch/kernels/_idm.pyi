"""The typed face of `csrc/simd/idm.pyx`. `fastsketch.symbols.idm` checks and converts its arguments."""

import numpy as np
from numpy.typing import NDArray

def features(
    points: NDArray[np.float64],
    offsets: NDArray[np.intp],
    members: NDArray[np.intp],
    bounds: NDArray[np.intp],
    warps: NDArray[np.float64] | None,
    stretch: float,
    windows: NDArray[np.float64] | None,
    pooled: bool,
) -> NDArray[np.float32]: ...
def distances(query: NDArray[np.float32], templates: NDArray[np.float32]) -> NDArray[np.float32]: ...
