"""The end scorer in PyTorch, with its loss. `parse.connectors.ends` runs it."""

import numpy as np
import torch
from torch import Tensor, nn

from fastsketch.parse.connectors.ends import FIRST_CONNECTOR, HEAD, SAME, TAIL
from training.connectors.examples import Examples
from training.layers import TILE, packed

_BATCH, _RATE = 256, 0.004
_MISLABELLED = 1e-3
"""No example costs more than one that is this likely, so wrong truth cannot pull the model far."""


class Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(inputs, 2 * TILE), nn.Linear(2 * TILE, TILE)
        self.context, self.third = nn.Linear(2 * TILE, TILE), nn.Linear(TILE, TILE)
        self.roles = nn.Linear(TILE, 3)

    def forward(self, features: Tensor) -> Tensor:
        states = self.second(self.first(features).relu()).relu()
        rivals = states.amax(2)
        context = self.context(torch.cat([rivals, rivals.flip(1)], 2))
        return self.roles((self.third(states) + context[:, :, None]).relu())


def _log_odds(logits: Tensor, allowed: Tensor) -> Tensor:
    """Sum the odds of the readings made of allowed slots: either way round, or part of another connector."""
    logits = logits.masked_fill(~allowed, -1e3)
    totals = logits.logsumexp(2)
    ways = totals[..., TAIL] + totals[..., HEAD].flip(1)
    return torch.cat([ways, logits[:, :, FIRST_CONNECTOR:, SAME].flatten(1)], 1).logsumexp(1)


def trained(examples: Examples, steps: int) -> dict[str, np.ndarray]:
    """Return the model in the form that ships."""
    features, is_empty, is_right = map(torch.from_numpy, examples)
    network = Network(features.shape[-1])
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _RATE, steps, pct_start=0.05, anneal_strategy="linear"
    )
    total = 0.0
    for step in range(1, steps + 1):
        rows = torch.randint(len(features), (_BATCH,))
        logits = network(features[rows].float())
        right = _log_odds(logits, is_right[rows]) - _log_odds(logits, ~is_empty[rows, ..., None])
        loss = -(right.exp() + _MISLABELLED).log().mean() + 2e-5 * logits.square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        total += loss.item()
        if step % 2000 == 0:
            print(f"step {step}: {total / 2000:.4f}", flush=True)
            total = 0.0
    return {name: packed(layer) for name, layer in network.named_children()}
