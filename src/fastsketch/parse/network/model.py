"""A trained graph network and shape scorer, run by the compiled layers. `training.diagrams` makes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastsketch.kernels.networks import log_softmax
from fastsketch.parse.graph_network import Floats, GraphNetwork
from fastsketch.parse.network.pieces import DEGREE, PieceGraph
from fastsketch.parse.stages import LINE, MARK, WRITING

BACKGROUND = (LINE, WRITING, MARK)
"""The first classes of every model. The rest are `label` or `label/variant`."""
FIRST_SYMBOL = len(BACKGROUND)
EDGE_ROLES = ("same", "source", "target", "shares source", "shares target", "labels")
PIN_OUTPUTS = 10
"""Three places in the piece's frame, the logit that the first two are in order, and each one's log error."""
LEAST_PIN_ERROR = 0.03


class Votes(NamedTuple):
    classes: Floats
    """Log probabilities, (pieces, classes)."""
    pins: Floats
    edges: Floats
    """Logits, (pieces, DEGREE, roles)."""


class Model:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.classes: list[str] = arrays["classes"].tolist()
        self.segments = bool(arrays["segments"])
        """Whether pieces are segments, each in its own frame, or whole upright strokes."""
        self._network = GraphNetwork(arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path) as arrays:
            return cls(arrays)

    def votes(self, graph: PieceGraph) -> Votes:
        nodes, edges = self._network(graph.nodes, graph.edges, graph.neighbours)
        outputs, count = self._network.layer("heads.0", nodes), len(self.classes)
        roles = self._network.head("heads.1", edges, len(EDGE_ROLES)).reshape(len(nodes), DEGREE, -1)
        return Votes(log_softmax(outputs[:, :count]), outputs[:, count : count + PIN_OUTPUTS], roles)

    def shape_scores(self, features: Floats) -> tuple[Floats, Floats]:
        """Return each group's log odds for the symbol classes, and the logit that its pins are in order."""
        for name in ("scorer.0", "scorer.1"):
            features = self._network.layer(name, features, relu=True)
        outputs = self._network.layer("scorer.2", features)
        past = 1 + len(self.classes) - FIRST_SYMBOL
        return outputs[:, 1:past] - outputs[:, :1], outputs[:, past]
