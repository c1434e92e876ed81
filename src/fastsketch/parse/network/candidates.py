"""Groups of pieces that may be symbols, and what the shape scorer sees of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.kernels import _merging, _pooling, _tracing
from fastsketch.parse.graph_network import Floats
from fastsketch.parse.network.model import FIRST_SYMBOL, LEAST_PIN_ERROR, Votes
from fastsketch.parse.network.pieces import PieceGraph
from fastsketch.symbols.idm import group_features

_THRESHOLDS = np.array([5.0, 4.0, 3.0, 2.0, 1.0, 0.0, -1.0, -2.0, -3.0])
_LEAST_SYMBOL_SHARE = 0.04
_TURNING_BACK = np.array([[1.0, 0, 0, 1], [0, 1, -1, 0]])


def propose(graph: PieceGraph, votes: Votes) -> list[list[int]]:
    """Return the groups met while merging pieces at falling thresholds, unless plainly background."""
    # The strictest threshold only orders the first merges; what it leaves are fragments.
    levels = _merging.merge(graph.neighbours, votes.edges[..., 0], _THRESHOLDS)[2:]
    symbol_share = 1 - np.exp(votes.classes[:, :FIRST_SYMBOL]).sum(axis=1)
    return _merging.distinct_groups(levels, graph.weights * (symbol_share - _LEAST_SYMBOL_SHARE))


class Views(NamedTuple):
    """Groups as the shape scorer sees them."""

    features: Floats
    cohesion: NDArray[np.float64]
    """0 if every edge agrees with the group, else less."""
    places: NDArray[np.complex128] | None = None
    """Three for each group, where pins may be."""
    order: NDArray[np.float64] | None = None
    """The network's logit that the first two places are in the right order."""


def describe(graph: PieceGraph, votes: Votes, groups: list[list[int]], along_pins: bool) -> Views:
    """Draw each group upright, or turned so that its pins lie level: then one example teaches every angle."""
    points, spans = graph.trace.points, graph.spans
    places = order = axes = warps = None
    if along_pins:
        places, order, axes = _pooling.mean_pins(
            votes.pins, graph.frames, graph.weights, groups, LEAST_PIN_ERROR
        )
        warps = axes @ _TURNING_BACK
    around, cohesion = _pooling.surroundings(
        points, spans, graph.neighbours, votes.edges[..., 0], groups, axes
    )
    pictures = group_features(*_tracing.apart(points, spans), groups, stretch=0.5, warps=warps)
    return Views(np.concatenate([pictures, around], axis=1), cohesion, places, order)
