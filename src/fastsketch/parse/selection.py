"""Choose among overlapping groups by belief propagation (Wu 2014, Full Sketch Recognition Framework)."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.ink.strokes import offsets_of
from fastsketch.kernels import _selection


def select(
    groups: Sequence[Collection[int]], weights: ArrayLike, *, rounds: int = 30, search_steps: int = 4000
) -> list[int]:
    """Return the indices, ascending, of groups that share no item and have the greatest total weight.

    Each connected component is solved on its own, so far-off groups never change an answer.

    Parameters
    ----------
    groups
        The distinct items of each group, as small integers from 0.
    weights
        What choosing a group gains over leaving its items unexplained. One of 0 or less is never chosen. In
        the paper's model it is `len(group) * log(P(group) / P(unexplained))`.
    rounds
        The most rounds of damped max-product messages. Conflicts that remain are settled by belief.
    search_steps
        Messages can settle on a second-best answer where groups overlap in loops, so a branch and bound of
        at most this many steps tries to beat it. 0 leaves belief propagation alone.
    """
    members = np.fromiter(chain.from_iterable(groups), np.intp)
    bounds = offsets_of(groups)
    gains = np.ascontiguousarray(weights, dtype=np.float64).reshape(len(groups))
    return _selection.select(members, bounds, gains, rounds, search_steps)
