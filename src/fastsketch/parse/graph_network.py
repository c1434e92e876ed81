"""Rounds of messages over a graph in which every node has the same number of neighbours."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.trace import Indices
from fastsketch.kernels.dispatch import load
from fastsketch.kernels.networks import aligned

Floats = NDArray[np.float32]
_STACKS = ("ends", "messages", "hidden", "updates")
_native = load("layers")


class GraphNetwork:
    """Each layer is one array: its weights by input, then a row of biases."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._layers = {
            name: aligned(arrays[name]) for name in arrays if "." in name and not name.startswith(_STACKS)
        }
        rounds = range(sum(name.startswith("messages.") for name in arrays))
        self._stacks = [aligned(np.array([arrays[f"{name}.{k}"] for k in rounds])) for name in _STACKS]

    def layer(self, name: str, inputs: Floats, relu: bool = False) -> Floats:
        return _native.dense(inputs, self._layers[name], relu)

    def head(self, name: str, inputs: Floats, outputs: int) -> Floats:
        """Return the first few outputs of a last layer."""
        return _native.dense(inputs, self._layers[name], False, outputs)[:, :outputs]

    def __call__(self, nodes: Floats, edges: Floats, neighbours: Indices) -> tuple[Floats, Floats]:
        """Return the states of the nodes and of the edges."""
        nodes = self.layer("nodes.1", self.layer("nodes.0", nodes, relu=True))
        edges = self.layer("edges.0", edges, relu=True)
        _native.rounds(nodes, edges, neighbours, *self._stacks)
        return nodes, edges
