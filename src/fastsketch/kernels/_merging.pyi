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

def links(
    neighbours: NDArray[np.intp],
    logits: NDArray[np.float32],
    groups: list[list[int]],
    roles: tuple[str, ...],
    least: float,
) -> list[tuple[tuple[str, int, float], ...]]:
    """Return each group's strongest edge of each role to each other group, if its logit is above `least`.

    A link is the role, the other group's index and the edge's probability.
    """
