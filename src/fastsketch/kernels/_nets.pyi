import numpy as np
from numpy.typing import NDArray

def join(
    wires: int,
    symbol_of_pin: list[int],
    pairs: NDArray[np.intp],
    odds: NDArray[np.float32],
    order: NDArray[np.intp],
    to_short: float,
    to_rescue: float,
    doubt: float,
) -> tuple[list[int], list[tuple[int, int, bool]]]:
    """Go through the pairs in `order`. Return each node's net, and the close calls with how each went."""
