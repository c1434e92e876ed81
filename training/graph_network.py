"""The rounds of a graph network in PyTorch. `parse.graph_network` runs them."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from training.exchange import Exchange
from training.layers import TILE, packed


def layers(*shapes: tuple[int, int], bias: bool = True) -> nn.ModuleList:
    return nn.ModuleList(nn.Linear(*shape, bias=bias) for shape in shapes)


def _normalised(nodes: Tensor) -> Tensor:
    return nodes * (nodes.square().mean(1, keepdim=True) + 1e-5).rsqrt()


class GraphNetwork(nn.Module):
    def __init__(self, node_inputs: int, edge_inputs: int, width: int, rounds: int) -> None:
        super().__init__()
        self.nodes = layers((node_inputs, width), (width, width))
        self.edges = layers((edge_inputs, TILE))
        self.ends = layers(*[(width, 2 * TILE)] * rounds)
        self.messages = layers(*[(TILE, TILE)] * rounds, bias=False)
        self.hidden = layers(*[(width + 2 * TILE, width)] * rounds)
        self.updates = layers(*[(width, width)] * rounds)

    def states(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        nodes = self.nodes[1](self.nodes[0](nodes).relu()).float()
        edges = self.edges[0](edges).relu()
        for step in range(len(self.messages)):
            scaled = _normalised(nodes).to(edges.dtype)
            weights = self.messages[step].weight.to(edges.dtype)
            edges, heard = Exchange.apply(edges, weights, self.ends[step](scaled).float(), neighbours)
            hidden = self.hidden[step](torch.cat([scaled, heard.to(scaled.dtype)], 1))
            nodes = nodes + self.updates[step](hidden.relu())
        return _normalised(nodes), edges

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the model in the form that ships."""
        return {name: packed(part) for name, part in self.named_modules() if isinstance(part, nn.Linear)}

    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Linear):
                rows = torch.from_numpy(arrays[name].astype(np.float32))[:, : layer.out_features]
                layer.weight.data = rows[: layer.in_features].T.contiguous()
                if layer.bias is not None:
                    layer.bias.data = rows[-1].clone()


def optimisers(network: GraphNetwork, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, and AdamW for the outputs and the biases."""
    outputs = ("heads", "scorer.2")
    inner = [p for name, p in network.named_parameters() if p.ndim == 2 and not name.startswith(outputs)]
    others = [p for p in network.parameters() if all(p is not q for q in inner)]
    return [
        torch.optim.Muon(inner, rate, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate / 2, betas=(0.9, 0.99), weight_decay=0.03, fused=True),
    ]


def schedules(optimisers: list[torch.optim.Optimizer], steps: int) -> list[torch.optim.lr_scheduler.LambdaLR]:
    def share(step: int) -> float:
        return min((step + 1) / 60, 1, 0.01 + 1.4 * (1 - step / steps))

    return [torch.optim.lr_scheduler.LambdaLR(optimiser, share) for optimiser in optimisers]


def quick_floats() -> torch.autocast:
    """bfloat16 is quicker only where the processor has it."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def stacked(arrays: list[np.ndarray], rows: int = 0) -> Tensor:
    """Join arrays, and pad them to `rows`: PyTorch compiles its bfloat16 products anew for each shape."""
    padding = np.zeros((max(rows - sum(map(len, arrays)), 0), *arrays[0].shape[1:]), arrays[0].dtype)
    return torch.from_numpy(np.concatenate([*arrays, padding]))


def batched(graphs: list, rows: int) -> tuple[Tensor, Tensor, Tensor]:
    """Return the nodes, edges and neighbours of several graphs as those of one, with `rows` nodes."""
    starts = np.cumsum([0, *(len(graph.nodes) for graph in graphs)])
    neighbours = stacked([g.neighbours + start for g, start in zip(graphs, starts, strict=False)], rows)
    nodes, edges = (
        stacked([g.nodes for g in graphs], rows),
        stacked([g.edges for g in graphs], neighbours.numel()),
    )
    return nodes, edges, neighbours.view(-1)
