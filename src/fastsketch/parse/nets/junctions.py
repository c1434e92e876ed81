"""Say which wires and pins meet, from geometry alone. `training.junctions` makes the model."""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.trace import Indices
from fastsketch.kernels import _junctions
from fastsketch.parse.graph_network import Floats, GraphNetwork
from fastsketch.parse.nets.wiring import Wiring
from fastsketch.parse.proximity import nearest_stretches

_REACH, _STRETCHES = 1.4, 7


class JunctionGraph(NamedTuple):
    """Its nodes are places: each end and corner of a wire, each pin, and each small mark."""

    nodes: Floats
    edges: Floats
    neighbours: Indices
    pairs: Indices
    """For each edge, the two wires or pins that it would join. The second is -1 if there is none."""
    gaps: NDArray[np.float64]
    least_odds: Floats
    """Plain contacts join whatever the network says, so that ink unlike any it saw is safe."""


def junction_graph(wiring: Wiring) -> JunctionGraph:
    traced, wires, turns = wiring.traced, wiring.wires, wiring.traced.corners().nonzero()[0].tolist()
    pins = [pin for own in (*wiring.pins, wiring.terminals) for pin in own]
    corners = [
        (k, at) for k, (a, b) in enumerate(wires) for at in turns[bisect(turns, a) : bisect(turns, b - 1)]
    ]
    at_ends, at_corners = (
        traced.path[[k for span in wires for k in span]],
        traced.path[[k for _, k in corners]],
    )
    at_pins = np.array([pin.place for pin in pins], complex)
    places = np.concatenate([at_ends, at_pins, at_corners])
    stretches, nearest, _ = nearest_stretches(traced, wires, places, _STRETCHES)
    joinable, by_x = len(wires) + len(pins) - len(wiring.terminals), at_pins.real.argsort(kind="stable")
    return JunctionGraph(
        *_junctions.describe(
            traced.path, wires, wiring.is_cut, pins, joinable, corners, by_x, stretches, nearest, _REACH
        )
    )


@dataclass(frozen=True)
class JunctionScorer:
    path: Path

    @cached_property
    def _network(self) -> GraphNetwork:
        with np.load(self.path) as arrays:
            return GraphNetwork(arrays)

    def __call__(self, graph: JunctionGraph) -> Floats:
        """Return each edge's log odds that its pair is joined there."""
        _, edges = self._network(graph.nodes, graph.edges, graph.neighbours)
        odds = np.maximum(self._network.head("heads.0", edges, 1)[:, 0], graph.least_odds)
        odds[graph.pairs[:, 1] < 0] = -np.inf
        return odds
