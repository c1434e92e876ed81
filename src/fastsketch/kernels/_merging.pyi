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

def surroundings(
    xy: NDArray[np.float64],
    spans: NDArray[np.intp],
    neighbours: NDArray[np.intp],
    same: NDArray[np.float32],
    groups: list[list[int]],
) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """Return a coarse picture of the ink around each group with its size, and how well its edges agree."""
