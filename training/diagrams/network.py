"""The graph network and the shape scorer in PyTorch, with their losses. `parse.network.model` runs them."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from fastsketch.parse.network.model import BACKGROUND, EDGE_ROLES, LEAST_PIN_ERROR, PIN_OUTPUTS, ROUNDS
from fastsketch.parse.network.pieces import DEGREE
from training.diagrams.examples import Example
from training.diagrams.exchange import Exchange
from training.layers import TILE, packed

NODE_INPUTS, EDGE_INPUTS, SCORER_INPUTS = 96, 42, 790
WIDTH, SCORER_WIDTH = 96, 192
BATCH_PIECES = 1024
"""Batches are padded to this, because PyTorch compiles its bfloat16 products anew for each shape."""


def _layers(*shapes: tuple[int, int], bias: bool = True) -> nn.ModuleList:
    return nn.ModuleList(nn.Linear(*shape, bias=bias) for shape in shapes)


class Network(nn.Module):
    def __init__(self, classes: list[str], segments: bool) -> None:
        super().__init__()
        self.classes, self.segments = classes, segments
        self.nodes = _layers((NODE_INPUTS, WIDTH), (WIDTH, WIDTH))
        self.edges = _layers((EDGE_INPUTS, TILE))
        self.ends = _layers(*[(WIDTH, 2 * TILE)] * ROUNDS)
        self.messages = _layers(*[(TILE, TILE)] * ROUNDS, bias=False)
        self.hidden = _layers(*[(WIDTH + 2 * TILE, WIDTH)] * ROUNDS)
        self.updates = _layers(*[(WIDTH, WIDTH)] * ROUNDS)
        self.heads = _layers((WIDTH, len(classes) + PIN_OUTPUTS), (TILE, len(EDGE_ROLES)))
        outputs = 2 + len(classes) - len(BACKGROUND)
        self.scorer = _layers((SCORER_INPUTS, SCORER_WIDTH), (SCORER_WIDTH, WIDTH), (WIDTH, outputs))

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        nodes = self.nodes[1](self.nodes[0](nodes).relu()).float()
        edges = self.edges[0](edges).relu()
        for step in range(ROUNDS):
            scaled = _normalised(nodes).to(edges.dtype)
            weights = self.messages[step].weight.to(edges.dtype)
            edges, heard = Exchange.apply(edges, weights, self.ends[step](scaled).float(), neighbours)
            hidden = self.hidden[step](torch.cat([scaled, heard.to(scaled.dtype)], 1))
            nodes = nodes + self.updates[step](hidden.relu())
        return self.heads[0](_normalised(nodes)).float(), self.heads[1](edges).float()

    def shape_scores(self, features: Tensor) -> Tensor:
        """Return logits for "not a symbol", for each symbol class, and for the order of the pins."""
        return self.scorer[2](self.scorer[1](self.scorer[0](features).relu()).relu()).float()

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the model in the form that ships."""
        arrays = {"classes": np.array(self.classes), "segments": np.array(self.segments)}
        return arrays | {
            name: packed(part) for name, part in self.named_modules() if isinstance(part, nn.Linear)
        }

    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Linear):
                rows = torch.from_numpy(arrays[name].astype(np.float32))[:, : layer.out_features]
                layer.weight.data = rows[: layer.in_features].T.contiguous()
                if layer.bias is not None:
                    layer.bias.data = rows[-1].clone()


def _normalised(nodes: Tensor) -> Tensor:
    return nodes * (nodes.square().mean(1, keepdim=True) + 1e-5).rsqrt()


def among_allowed(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy where any allowed class counts as right, a little smoothed to curb overconfidence."""
    logs = logits.log_softmax(1)
    return -logs.masked_fill(~allowed, -1e4).logsumexp(1) - 0.004 * logs.mean(1)


def network_losses(network: Network, batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """Return each piece's losses for class, edges, pin places and pin order; then node and edge outputs."""

    def stacked(arrays: Sequence[np.ndarray], rows: int = 0) -> Tensor:
        padding = np.zeros((max(rows - sum(map(len, arrays)), 0), *arrays[0].shape[1:]), arrays[0].dtype)
        return torch.from_numpy(np.concatenate([*arrays, padding]))

    graphs = [sample.graph for sample in batch]
    starts = np.cumsum([0, *(len(graph.nodes) for graph in graphs)])
    neighbours = stacked(
        [graph.neighbours + start for graph, start in zip(graphs, starts, strict=False)], BATCH_PIECES
    )
    inputs = (
        stacked([g.nodes for g in graphs], BATCH_PIECES),
        stacked([g.edges for g in graphs], BATCH_PIECES * DEGREE),
    )
    nodes, edges = network(*inputs, neighbours.view(-1))
    nodes, edges = nodes[: starts[-1]], edges[: starts[-1] * DEGREE]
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
