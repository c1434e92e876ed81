import numpy as np
from numpy.typing import NDArray

def merge(
    neighbours: NDArray[np.intp], same: NDArray[np.float32], thresholds: NDArray[np.float64]
) -> NDArray[np.intp]:
    """Merge groups while their mean edge logit reaches each falling threshold.

    Returns, for each threshold, the first piece of each piece's group.
    """

def distinct_groups(levels: NDArray[np.intp], gain: NDArray[np.float64]) -> list[list[int]]:
    """Return each group of `merge` once, if the gains of its pieces sum to more than 0."""
