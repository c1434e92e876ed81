"""Cut ink into pieces, and describe them as a graph of neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.trace import STEPS_PER_UNIT, Indices, Trace
from fastsketch.kernels import _tracing
from fastsketch.kernels.dispatch import load
from fastsketch.parse.graph_network import Floats

DEGREE = 12
"""Neighbours of each piece."""
_native = load("piece_graph")


class PieceGraph(NamedTuple):
    trace: Trace
    spans: Indices
    """The first and last point of each piece in the trace, in drawing order."""
    stroke: Indices
    weights: NDArray[np.float64]
    """How much each piece has to say: its length in units, within bounds."""
    nodes: Floats
    edges: Floats
    """One row for each entry of `neighbours`."""
    neighbours: Indices
    frames: Floats
    """Each piece's centre, then the cosine and sine of the direction in which it is described."""


def piece_graph(trace: Trace, cuts: NDArray[np.bool_], upright: bool) -> PieceGraph:
    """Describe the pieces between `cuts`: on the page's axes if `upright`, else each in its own frame."""
    spans, stroke = _tracing.pieces(trace.offsets, cuts)
    weights = np.minimum(np.maximum((spans[:, 1] - spans[:, 0]) / STEPS_PER_UNIT, 0.1), 1.5)
    return PieceGraph(
        trace, spans, stroke, weights, *_native.describe(trace.points, spans, stroke, DEGREE, upright)
    )
