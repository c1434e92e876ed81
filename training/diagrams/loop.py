"""The training loop. Drawings are made as it goes, and the hard ones come round again."""

import time
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset

from fastsketch.parse.network.pieces import DEGREE
from training.diagrams.drawing import Dice, Drawing
from training.diagrams.examples import Example, example
from training.diagrams.mining import MinedGroups
from training.diagrams.network import BATCH_PIECES, Network, network_losses
from training.graph_network import optimisers, quick_floats, schedules

_BATCHES_A_STEP = 3
"""Small batches stay in the processor's cache, and the optimiser's cost is shared among several."""
_WAITING, _MOST_USES = 2000, 4
_REPORT_EVERY = 500


class _Maker(IterableDataset):
    """Makes examples, a few at a time, in a process of its own."""

    def __init__(self, network: Network, draw: Callable[[Dice], Drawing], dice: Dice) -> None:
        self.network, self.draw, self.dice = network, draw, Dice(dice.randrange(2**32))

    def __iter__(self) -> Iterator[list[Example]]:
        while True:
            made = (
                example(self.draw(self.dice), self.network.classes, self.network.segments) for _ in range(8)
            )
            yield [sample for sample in made if len(sample.owner) <= BATCH_PIECES // 2]


class _Supply:
    """Making a drawing costs as much as learning from it, so most are used more than once."""

    def __init__(self, network: Network, draw: Callable[[Dice], Drawing], dice: Dice) -> None:
        maker = _Maker(network, draw, dice)
        loader = DataLoader(
            maker, None, num_workers=1, collate_fn=list, prefetch_factor=8, multiprocessing_context="fork"
        )
        self.fresh, self.dice = chain.from_iterable(loader), dice
        self.waiting: list[tuple[Example, int]] = []
        self.next = self._take()

    def _take(self) -> tuple[Example, int]:
        if len(self.waiting) > _WAITING:
            return self.waiting.pop(self.dice.randrange(len(self.waiting)))
        return next(self.fresh), 0

    def batch(self) -> list[tuple[Example, int]]:
        """Return examples, each with the number of times that it was used before."""
        batch, room = [], BATCH_PIECES
        while len(self.next[0].owner) <= room:
            batch.append(self.next)
            room -= len(self.next[0].owner)
            self.next = self._take()
        return batch

    def give_back(self, sample: Example, uses: int, hardness: float) -> None:
        if uses + 1 < _MOST_USES and self.dice.chance(0.15 + 0.55 * hardness):
            self.waiting.append((sample, uses + 1))


def _learn_from_batch(network: Network, supply: _Supply, mined: MinedGroups) -> np.ndarray:
    """Add one batch's gradient, and return its losses."""
    batch = supply.batch()
    losses, nodes, edges = network_losses(network, [sample for sample, _ in batch])
    (losses.sum() / _BATCHES_A_STEP).backward()
    by_piece, start = losses.detach().numpy()[[0, 1, 3]].sum(axis=0), 0
    by_piece /= by_piece.mean()
    for sample, uses in batch:
        past = start + len(sample.owner)
        supply.give_back(sample, uses, by_piece[start:past].mean())
        if not uses:
            mined.add(sample, nodes[start:past].numpy(), edges[start * DEGREE : past * DEGREE].numpy())
        start = past
    return losses.detach().numpy().sum(axis=1)


def train(
    network: Network,
    draw: Callable[[Dice], Drawing],
    dice: Dice,
    steps: int,
    rate: float,
    save: Callable[[], None],
) -> None:
    """Train in place, calling `save` now and then and at the end."""
    steppers = optimisers(network, rate)
    steppers += schedules(steppers, steps)
    supply, mined, totals = _Supply(network, draw, dice), MinedGroups(network, dice), np.zeros(5)
    start = time.monotonic()
    for step in range(1, steps + 1):
        network.zero_grad()
        with quick_floats():
            for _ in range(_BATCHES_A_STEP):
                totals[:4] += _learn_from_batch(network, supply, mined) / _BATCHES_A_STEP
            scorer_loss = mined.loss()
        scorer_loss.backward()
        totals[4] += scorer_loss.item()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, error_if_nonfinite=True, foreach=True)
        for stepper in steppers:
            stepper.step()
        if step % _REPORT_EVERY == 0 or step == steps:
            means = totals / (step % _REPORT_EVERY or _REPORT_EVERY)
            named = zip(("classes", "edges", "pins", "order", "scorer"), means, strict=True)
            print(
                f"step {step}, {time.monotonic() - start:.0f} s:",
                *(f"{n} {v:.4f}" for n, v in named),
                flush=True,
            )
            totals[:] = 0
            save()
