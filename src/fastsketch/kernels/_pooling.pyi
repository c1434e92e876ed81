from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Float = TypeVar("_Float", bound=np.floating)
_Match = TypeVar("_Match", bound=tuple[str, float])

def log_totals(logs: NDArray[_Float]) -> NDArray[_Float]:
    """Return a column: the log of the sum of the exponentials of each row, to single precision."""

def rankings(
    shares: NDArray[np.float64], names: list[str], count: int, match: type[_Match]
) -> list[tuple[_Match, ...]]:
    """Return the `count` largest shares of each row, to three places, each with its column's name."""

def mean_votes(
    votes: NDArray[np.float32], weights: NDArray[np.float64], groups: list[list[int]]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the weighted mean of each group's rows, and its total weight."""

def mean_pins(
    pins: NDArray[np.float32],
    frames: NDArray[np.float32],
    weights: NDArray[np.float64],
    groups: list[list[int]],
    least_error: float,
) -> tuple[NDArray[np.complex128], NDArray[np.float64], NDArray[np.float64]]:
    """Return each group's three places, the logit that the first two are in order, and its axis.

    A piece's say in a place falls with the square of the error that it expects, so near pieces count most.
    The axis is a unit vector from the first place to the second or, where they are one pin, into the group.
    """

def surroundings(
    xy: NDArray[np.float64],
    spans: NDArray[np.intp],
    neighbours: NDArray[np.intp],
    same: NDArray[np.float32],
    groups: list[list[int]],
    axes: NDArray[np.float64] | None,
) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """Return a coarse picture of the ink around each group with its size, and how well its edges agree.

    The picture is drawn along the group's axis, or upright if there are none.
    """
