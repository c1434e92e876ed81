"""Groups of pieces that may be symbols, and what the shape scorer sees of them."""

import numpy as np
from numpy.typing import NDArray

from fastsketch.kernels import _merging
from fastsketch.parse.network.model import BACKGROUND, Votes
from fastsketch.parse.network.pieces import Floats, PieceGraph
from fastsketch.symbols.idm import group_features

_THRESHOLDS = np.array([5.0, 4.0, 3.0, 2.0, 1.0, 0.0, -1.0, -2.0, -3.0])
_LEAST_SYMBOL_SHARE = 0.04


def propose(graph: PieceGraph, votes: Votes) -> list[list[int]]:
    """Return the groups met while merging pieces at falling thresholds, unless plainly background."""
    # The strictest threshold only orders the first merges; what it leaves are fragments.
    levels = _merging.merge(graph.neighbours, votes.edges[..., 0], _THRESHOLDS)[2:]
    symbol_share = 1 - np.exp(votes.classes[:, : len(BACKGROUND)]).sum(axis=1)
    return _merging.distinct_groups(levels, graph.weights * (symbol_share - _LEAST_SYMBOL_SHARE))


def describe(graph: PieceGraph, votes: Votes, groups: list[list[int]]) -> tuple[Floats, NDArray[np.float64]]:
    """Return the shape scorer's input for each group, and its cohesion: 0 if every edge agrees, else less."""
    points, spans = graph.trace.points, graph.spans
    around, cohesion = _merging.surroundings(points, spans, graph.neighbours, votes.edges[..., 0], groups)
    # Each piece gets its own copy of the cut point that it shares with the next.
    counts = spans[:, 1] - spans[:, 0] + 1
    offsets = np.concatenate([[0], counts.cumsum()])
    apart = points[np.arange(offsets[-1]) + (spans[:, 0] - offsets[:-1]).repeat(counts)]
    return np.hstack([group_features(apart, offsets, groups, stretch=0.5), around]), cohesion
