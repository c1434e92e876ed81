import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.segments import Segments

class Meetings:
    def __init__(
        self,
        segments: Segments,
        tolerance: float,
        end_share: float,
        parallel_deg: float,
        collinear_deg: float,
    ) -> None: ...
    def stretch(self, k: int, at_start: float, at_end: float) -> None: ...
    def joins(self) -> NDArray[np.intp]: ...
    def connections(self, first: int, past: int) -> list[tuple[float, float]]: ...
    def measure(self, windows: NDArray[np.intp]) -> NDArray[np.float64]: ...
