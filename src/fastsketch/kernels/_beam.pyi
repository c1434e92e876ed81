import numpy as np
from numpy.typing import NDArray

class Language:
    def __init__(
        self,
        letters: NDArray[np.uint8],
        children: NDArray[np.intc],
        through: NDArray[np.float32],
        ending: NDArray[np.float32],
        trigrams: NDArray[np.float32],
        *,
        unlisted: float,
        sign: float,
        weight: float,
        bonus: float,
    ) -> None: ...

def search(
    scores: NDArray[np.float32], width: int, language: Language | None = None
) -> list[tuple[bytearray, float, float]]: ...
