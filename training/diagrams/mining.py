"""What the shape scorer trains on: true symbols, and the false candidates that the network proposes."""

import numpy as np
import torch
from torch.nn import functional as F

from fastsketch.kernels.networks import log_softmax
from fastsketch.parse.network import candidates
from fastsketch.parse.network.model import PIN_OUTPUTS, Votes
from fastsketch.parse.network.pieces import DEGREE
from training.diagrams.drawing import Dice
from training.diagrams.examples import Example, group_classes, pin_orders, true_symbols
from training.diagrams.network import SCORER_INPUTS, Network, among_allowed

_REMEMBERED, _BATCH = 150_000, 768


class MinedGroups:
    """The latest groups, each with the classes that it may be given and the order of its pins."""

    def __init__(self, network: Network, dice: Dice) -> None:
        self.network, self.dice = network, dice
        self.features = np.zeros((_REMEMBERED, SCORER_INPUTS), np.float32)
        self.allowed = np.ones((_REMEMBERED, network.scorer[-1].out_features - 1), bool)
        self.orders = np.zeros(_REMEMBERED, np.float32)
        self.count = 0

    def add(self, sample: Example, nodes: np.ndarray, edges: np.ndarray) -> None:
        dice, count = self.dice, len(self.network.classes)
        votes = Votes(
            log_softmax(nodes[:, :count]),
            nodes[:, count : count + PIN_OUTPUTS],
            edges.reshape(len(nodes), DEGREE, -1),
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
            rows = (self.count + np.arange(len(groups))) % _REMEMBERED
            views = candidates.describe(sample.graph, votes, groups, self.network.segments)
            self.features[rows] = views.features
            self.allowed[rows] = allowed = group_classes(sample, groups)
            if views.places is not None:
                self.orders[rows] = pin_orders(sample, groups, views.places) * allowed[:, 1:].any(axis=1)
            self.count += len(groups)

    def loss(self) -> torch.Tensor:
        rows = self.dice.arrays.integers(np.clip(self.count, 1, _REMEMBERED), size=_BATCH)
        scores = self.network.shape_scores(torch.from_numpy(self.features[rows]))
        orders = torch.from_numpy(self.orders[rows])
        misordered = orders.abs() * F.softplus(-orders * scores[:, -1])
        return (among_allowed(scores[:, :-1], torch.from_numpy(self.allowed[rows])) + misordered).mean()
