"""The training loop: fresh drawings every step, and the scorer fed with the network's own candidates."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import torch

from fastsketch.kernels.networks import log_softmax
from fastsketch.parse.network import candidates
from fastsketch.parse.network.model import Votes
from fastsketch.parse.network.pieces import DEGREE
from training.diagrams.drawing import Dice, Drawing
from training.diagrams.examples import Example, example, group_classes, true_symbols
from training.diagrams.network import BATCH_PIECES, SCORER_INPUTS, Network, among_allowed, network_losses

_REMEMBERED_GROUPS, _SCORER_BATCH, _MINED_DRAWINGS = 60_000, 192, 4


def _batches(network: Network, draw: Callable[[Dice], Drawing], dice: Dice) -> Iterator[list[Example]]:
    batch: list[Example] = []
    while True:
        sample = example(draw(dice), network.classes, network.segments)
        if len(sample.owner) > BATCH_PIECES // 2:
            continue
        if len(sample.owner) + sum(len(other.owner) for other in batch) > BATCH_PIECES:
            yield batch
            batch = []
        batch.append(sample)


class _MinedGroups:
    """The latest true symbols and false candidates."""

    def __init__(self, classes: int) -> None:
        self.features = np.zeros((_REMEMBERED_GROUPS, SCORER_INPUTS), np.float32)
        self.allowed = np.ones((_REMEMBERED_GROUPS, classes), bool)
        self.count = 0

    def add(self, sample: Example, nodes: np.ndarray, edges: np.ndarray, dice: Dice) -> None:
        votes = Votes(
            log_softmax(nodes[:, : sample.allowed.shape[1]]), nodes, edges.reshape(len(nodes), DEGREE, -1)
        )
        groups = true_symbols(sample)
        false = [group for group in candidates.propose(sample.graph, votes) if group not in groups]
        false = dice.sample(false, min(len(false), 2 + len(groups)))
        # A network that knows its training ink proposes too few of the slips that it makes on other ink.
        for group in groups:
            if dice.chance(0.5):
                near = sample.graph.neighbours[dice.choice(group)].tolist()
                kept = dice.randint(1, len(group))
                false.append(
                    dice.choice((group[:kept], group[-kept:], sorted({*group, *dice.sample(near, 2)})))
                )
        if groups := groups + false:
            rows = (self.count + np.arange(len(groups))) % _REMEMBERED_GROUPS
            self.features[rows] = candidates.describe(sample.graph, votes, groups)[0]
            self.allowed[rows] = group_classes(sample, groups)
            self.count += len(groups)

    def loss(self, network: Network, dice: Dice) -> torch.Tensor:
        rows = dice.arrays.integers(np.clip(self.count, 1, _REMEMBERED_GROUPS), size=_SCORER_BATCH)
        scores = network.shape_scores(torch.from_numpy(self.features[rows]))
        return among_allowed(scores, torch.from_numpy(self.allowed[rows])).mean()


def train(
    network: Network,
    draw: Callable[[Dice], Drawing],
    dice: Dice,
    steps: int,
    rate: float,
    save: Callable[[], None],
) -> None:
    """Train in place, calling `save` now and then and at the end."""
    inner = [
        p
        for name, p in network.named_parameters()
        if p.ndim == 2 and not name.startswith(("heads", "scorer"))
    ]
    others = [p for p in network.parameters() if all(p is not q for q in inner)]
    optimisers = [
        torch.optim.Muon(inner, rate, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate / 2, betas=(0.9, 0.99), weight_decay=0.03, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            o, lambda step: min((step + 1) / 60, 1, 0.01 + 1.4 * (1 - step / steps))
        )
        for o in optimisers
    ]
    mined, totals = _MinedGroups(network.scorer[-1].out_features), np.zeros(5)
    # bfloat16 is quicker only where the processor has it.
    halved = torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())
    for step, batch in zip(range(1, steps + 1), _batches(network, draw, dice), strict=False):
        with halved:
            losses, nodes, edges = network_losses(network, batch)
            start = 0
            for sample in batch[:_MINED_DRAWINGS]:
                past = start + len(sample.owner)
                mined.add(
                    sample, nodes[start:past].numpy(), edges[start * DEGREE : past * DEGREE].numpy(), dice
                )
                start = past
            losses = torch.cat([losses, mined.loss(network, dice)[None]])
        network.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, error_if_nonfinite=True, foreach=True)
        for part in (*optimisers, *schedules):
            part.step()
        totals += losses.detach().numpy()
        if step % 500 == 0 or step == steps:
            named = zip(
                ("classes", "edges", "pins", "order", "scorer"), totals / (step % 500 or 500), strict=True
            )
            print(
                f"step {step}, {time.process_time():.0f} s:", *(f"{n} {v:.4f}" for n, v in named), flush=True
            )
            totals[:] = 0
            save()
