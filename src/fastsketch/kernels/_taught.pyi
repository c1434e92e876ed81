import numpy as np
from numpy.typing import NDArray

OWN_SHAPE: tuple[int, int, int]
AROUND_SHAPE: tuple[int, int, int]
FEATURES: int
GLANCE_FEATURES: int

class Scene:
    def __init__(
        self,
        samples: NDArray[np.float64],
        lengths: NDArray[np.float64],
        is_arc: NDArray[np.bool_],
        stroke_ids: NDArray[np.intp],
        reach: int,
    ) -> None: ...
    def candidates(
        self, most_segments: int, most_strokes: int, thinnest: float, least: float, most: float
    ) -> NDArray[np.intp]: ...
    def glance(self, candidates: NDArray[np.intp]) -> NDArray[np.float32]: ...
    def diagonals(self, candidates: NDArray[np.intp]) -> NDArray[np.float64]: ...
    def describe(self, candidates: NDArray[np.intp]) -> NDArray[np.float32]: ...
