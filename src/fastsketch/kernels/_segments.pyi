import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]

def fit_segments(
    points: _Floats,
    offsets: NDArray[np.intp],
    marks: NDArray[np.uint8],
    feedback: bool,
    least_arc: float,
    split_error: float,
    short_share: float,
    merge_growth: float,
    hook_share: float,
    pixel: float,
) -> tuple[NDArray[np.intp], _Floats, _Floats, _Floats, _Floats, _Floats]:
    """Return the columns of `ink.segments.Segments`, with strokes numbered from 0. `marks` is changed."""
