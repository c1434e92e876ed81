"""The graph network and the shape scorer in PyTorch, with their losses. `parse.network.model` runs them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from fastsketch.parse.network.model import EDGE_ROLES, FIRST_SYMBOL, LEAST_PIN_ERROR, PIN_OUTPUTS
from fastsketch.parse.network.pieces import DEGREE
from training.diagrams.examples import Example
from training.graph_network import GraphNetwork, batched, layers, stacked
from training.layers import TILE

NODE_INPUTS, EDGE_INPUTS, SCORER_INPUTS = 96, 42, 790
BATCH_PIECES = 1024


class Network(GraphNetwork):
    def __init__(self, classes: list[str], segments: bool, width: int, rounds: int) -> None:
        super().__init__(NODE_INPUTS, EDGE_INPUTS, width, rounds)
        self.classes, self.segments = classes, segments
        self.heads = layers((width, len(classes) + PIN_OUTPUTS), (TILE, len(EDGE_ROLES)))
        outputs = 2 + len(classes) - FIRST_SYMBOL
        self.scorer = layers((SCORER_INPUTS, 2 * width), (2 * width, width), (width, outputs))

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        nodes, edges = self.states(nodes, edges, neighbours)
        return self.heads[0](nodes).float(), self.heads[1](edges).float()

    def shape_scores(self, features: Tensor) -> Tensor:
        """Return logits for "not a symbol", for each symbol class, and for the order of the pins."""
        return self.scorer[2](self.scorer[1](self.scorer[0](features).relu()).relu()).float()

    def arrays(self) -> dict[str, np.ndarray]:
        return {"classes": np.array(self.classes), "segments": np.array(self.segments)} | super().arrays()


def among_allowed(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy where any allowed class counts as right, a little smoothed to curb overconfidence."""
    logs = logits.log_softmax(1)
    return -logs.masked_fill(~allowed, -1e4).logsumexp(1) - 0.004 * logs.mean(1)


def network_losses(network: Network, batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """Return each piece's losses for class, edges, pin places and pin order; then node and edge outputs."""
    graphs = [sample.graph for sample in batch]
    nodes, edges = network(*batched(graphs, BATCH_PIECES))
    pieces = sum(len(graph.nodes) for graph in graphs)
    nodes, edges = nodes[:pieces], edges[: pieces * DEGREE]
    allowed, roles, pins, known = (stacked(column) for column in list(zip(*batch, strict=True))[2:])
    count = len(network.classes)
    # Writing is plentiful and easy.
    weights = stacked([graph.weights for graph in graphs]).float().sqrt() * (1 - 0.5 * allowed[:, 1].float())
    weights /= weights.sum()
    used = 1 if network.segments else len(EDGE_ROLES)
    links = F.binary_cross_entropy_with_logits(
        edges[:, :used], roles.view(len(edges), -1)[:, :used].float(), reduction="none"
    )
    places, errors = nodes[:, count : count + 6].view(-1, 3, 2), nodes[:, count + 7 :].clamp(max=9).exp()
    straight, swapped = (
        _surprise(places - truth, LEAST_PIN_ERROR + errors) for truth in (pins, pins[:, [1, 0, 2]])
    )
    odd, straight, swapped = straight[:, 2], straight[:, :2].sum(1), swapped[:, :2].sum(1)
    misplaced = known[:, 0] * torch.minimum(straight, swapped) + known[:, 1] * odd
    order = F.binary_cross_entropy_with_logits(
        nodes[:, count + 6], (straight < swapped).float(), reduction="none"
    )
    losses = [
        among_allowed(nodes[:, :count], allowed),
        2 * links.view(len(nodes), -1).sum(1) / DEGREE,
        0.06 * misplaced,
        order * known[:, 2],
    ]
    return torch.stack(losses) * weights, nodes.detach(), edges.detach()


def _surprise(offsets: Tensor, errors: Tensor) -> Tensor:
    """The negative log likelihood of a miss, under a heavy-tailed spread of the size that was expected."""
    return 2 * (offsets.square().sum(-1) / errors.square()).log1p() + 2 * (errors / LEAST_PIN_ERROR).log()
