"""A trained graph network and shape scorer, run by the compiled layers. `training.diagrams` makes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastsketch.kernels.dispatch import load
from fastsketch.kernels.networks import aligned, log_softmax
from fastsketch.parse.network.pieces import DEGREE, Floats, PieceGraph
from fastsketch.parse.stages import LINE, MARK, WRITING

BACKGROUND = (LINE, WRITING, MARK)
"""The first classes of every model. The rest are `label` or `label/variant`."""
EDGE_ROLES = ("same", "source", "target", "shares source", "shares target", "labels")
PIN_OUTPUTS = 10
"""Three places in the piece's frame, the logit that the first two are in order, and each one's log error."""
LEAST_PIN_ERROR = 0.03
ROUNDS = 5
_native = load("layers")


class Votes(NamedTuple):
    classes: Floats
    """Log probabilities, (pieces, classes)."""
    pins: Floats
    edges: Floats
    """Logits, (pieces, DEGREE, roles)."""


class Model:
    """Each layer is one array: its weights by input, then a row of biases."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.classes: list[str] = arrays["classes"].tolist()
        self.segments = bool(arrays["segments"])
        """Whether pieces are segments, each in its own frame, or whole upright strokes."""
        self._layers = {name: aligned(arrays[name]) for name in arrays if "." in name}

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path) as arrays:
            return cls(arrays)

    def votes(self, graph: PieceGraph) -> Votes:
        dense, layers = _native.dense, self._layers
        nodes = dense(dense(graph.nodes, layers["nodes.0"], True), layers["nodes.1"])
        edges = dense(graph.edges, layers["edges.0"], True)
        for step in range(ROUNDS):
            scaled = _native.normalised(nodes)
            ends = dense(scaled, layers[f"ends.{step}"])
            heard = _native.exchange(edges, layers[f"messages.{step}"], ends, graph.neighbours, scaled)
            nodes += dense(dense(heard, layers[f"hidden.{step}"], True), layers[f"updates.{step}"])
        outputs, count = dense(_native.normalised(nodes), layers["heads.0"]), len(self.classes)
        roles = dense(edges, layers["heads.1"]).reshape(len(nodes), DEGREE, -1)[..., : len(EDGE_ROLES)]
        return Votes(log_softmax(outputs[:, :count]), outputs[:, count : count + PIN_OUTPUTS], roles)

    def shape_scores(self, features: Floats) -> tuple[Floats, Floats]:
        """Return each group's log odds for the symbol classes, and the logit that its pins are in order."""
        for name in ("scorer.0", "scorer.1"):
            features = _native.dense(features, self._layers[name], True)
        outputs = _native.dense(features, self._layers["scorer.2"])
        past = 1 + len(self.classes) - len(BACKGROUND)
        return outputs[:, 1:past] - outputs[:, :1], outputs[:, past]
