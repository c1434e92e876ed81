"""Train the network that says which wires and pins meet, on generated circuits alone.

python -m training.junctions          rebuild the shipped model
"""

import argparse
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet
from torch import Tensor
from torch.nn import functional as F

from fastsketch.domains.circuits.definition import LOCATOR
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.ink.strokes import Runs
from fastsketch.ink.trace import Indices
from fastsketch.parse.nets import JUNCTION_SCORER
from fastsketch.parse.nets.junctions import JunctionGraph, junction_graph
from fastsketch.parse.nets.pins import Pin, pins_at
from fastsketch.parse.nets.wiring import Wiring, lay_out
from fastsketch.parse.stages import Region
from training.diagrams import writing
from training.diagrams.circuit_pages import generate
from training.diagrams.drawing import Dice, Drawing, Item
from training.graph_network import GraphNetwork, batched, layers, optimisers, quick_floats, schedules
from training.layers import TILE

_ROUNDS, _BATCH_PLACES, _RATE = 3, 2048, 0.004
_TOUCHING = 0.1
_STRAY = "stray"
"""The net of writing and marks that were taken for wire."""


class Example(NamedTuple):
    graph: JunctionGraph
    rows: Indices
    """The edges that count."""
    pair: Indices
    """For each of those, the index of its pair."""
    is_joined: NDArray[np.bool_]
    """For each pair."""


def _commonest(drawing: Drawing, ink: Runs) -> Item:
    owners = np.concatenate([drawing.owners[stroke][first:past] for stroke, first, past in ink])
    return drawing.items[np.bincount(owners).argmax()]


def _true_nets(drawing: Drawing, wiring: Wiring) -> list[str | None] | None:
    """Return the net of each wire and pin where it is known, or None if the symbols were misread."""
    items = [_commonest(drawing, (run,)) for run in wiring.runs]
    nets = [None if item.pins else (*item.nets, _STRAY)[0] for item in items]
    items = [_commonest(drawing, part.ink) for part in wiring.parts]
    if sorted(map(id, items)) != sorted(id(item) for item in drawing.items if item.pins):
        return None
    for item, pins in zip(items, wiring.pins, strict=True):
        truth = {
            wiring.traced.from_page((at.real, at.imag)): net
            for at, net in zip(item.pins, item.nets, strict=True)
        }
        if len(truth) != len(pins):
            return None
        order = min(
            permutations(truth), key=lambda o: sum(abs(at - p.place) for at, p in zip(o, pins, strict=True))
        )
        nets += [truth[at] for at in order]
    return nets


def _misplaced(pins: list[Pin], dice: Dice) -> list[Pin]:
    """The locator places pins less well on real ink than on the generated ink that it learnt from."""
    places = [pin.place + dice.scatter(dice.choice((0.02, 0.05, 0.15))) for pin in pins]
    symbol, _, _, center, radius = pins[0]
    if len(pins) == 2 and dice.chance(0.15):
        places[0] = center + (places[0] - center) * np.exp(1j * dice.uniform(-1.6, 1.6))
    return pins_at(symbol, places, center, radius)


def example(drawing: Drawing, dice: Dice) -> Example | None:
    """A pair of one net counts only if it touches or is needed, since the rest may go either way."""
    if any(len(set(item.nets)) < len(set(item.pins)) for item in drawing.items) and dice.chance(0.7):
        return None
    region = Region(dict(enumerate(drawing.ink())))
    groups = LOCATOR(region)
    if dice.chance(0.12):
        # Taught domains and Gennari's method do not say where pins are.
        groups = [group._replace(pins=()) for group in groups]
    wiring = lay_out(region, groups, KINDS)
    if not wiring.parts or not (nets := _true_nets(drawing, wiring)):
        return None
    if dice.chance(0.3):
        wiring = wiring._replace(pins=[_misplaced(own, dice) for own in wiring.pins])
    graph, joined = junction_graph(wiring), DisjointSet(range(len(nets)))
    answers: dict[frozenset[int], bool] = {}
    rows = (graph.pairs[:, 1] >= 0).nonzero()[0]
    rows = rows[graph.gaps[rows].argsort()]
    pairs = list(map(frozenset, graph.pairs[rows].tolist()))
    for (a, b), gap in zip(pairs, graph.gaps[rows].tolist(), strict=True):
        if _STRAY in (nets[a], nets[b]):
            if gap > _TOUCHING:
                answers.setdefault(frozenset((a, b)), False)
        elif nets[a] and nets[b] and (nets[a] != nets[b] or joined.merge(a, b) or gap < _TOUCHING):
            answers[frozenset((a, b))] = nets[a] == nets[b]
    if not answers or len(graph.nodes) > _BATCH_PLACES // 4:
        return None
    index = {pair: k for k, pair in enumerate(answers)}
    return Example(
        graph._replace(nodes=graph.nodes.astype(np.float16), edges=graph.edges.astype(np.float16)),
        rows[[pair in index for pair in pairs]],
        np.array([index[pair] for pair in pairs if pair in index]),
        np.array(list(answers.values())),
    )


class Network(GraphNetwork):
    def __init__(self, graph: JunctionGraph) -> None:
        super().__init__(graph.nodes.shape[1], graph.edges.shape[1], TILE, _ROUNDS)
        self.heads = layers((TILE, 1))

    def loss(self, batch: list[Example]) -> Tensor:
        """A pair is as likely to be joined as its likeliest edge says."""
        nodes, edges, neighbours = batched([sample.graph for sample in batch], _BATCH_PLACES)
        odds = self.heads[0](self.states(nodes.float(), edges.float(), neighbours)[1]).float()[:, 0]
        rows, pair, truth, edge_count = [], [], [], 0
        for sample in batch:
            rows.append(sample.rows + edge_count)
            pair.append(sample.pair + len(truth))
            truth += sample.is_joined.tolist()
            edge_count += len(sample.graph.edges)
        rows, pair = (torch.from_numpy(np.concatenate(column)) for column in (rows, pair))
        best = torch.full((len(truth),), -99.0).scatter_reduce(0, pair, odds[rows], "amax")
        return F.binary_cross_entropy_with_logits(best, torch.tensor(truth).float())


def trained(examples: list[Example], dice: Dice, steps: int) -> Network:
    network, total = Network(examples[0].graph), 0.0
    steppers = optimisers(network, _RATE)
    steppers += schedules(steppers, steps)
    for step in range(1, steps + 1):
        batch, room = [], _BATCH_PLACES
        while (room := room - len((sample := dice.choice(examples)).graph.nodes)) >= 0:
            batch.append(sample)
        network.zero_grad()
        with quick_floats():
            loss = network.loss(batch)
        loss.backward()
        for stepper in steppers:
            stepper.step()
        total += loss.item()
        if step % 1000 == 0:
            print(f"step {step}: {total / 1000:.4f}", flush=True)
            total = 0.0
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default=JUNCTION_SCORER.path)
    parser.add_argument("--drawings", type=int, default=55_000)
    parser.add_argument("--steps", type=int, default=11_000)
    args = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(0)
    dice = Dice(0)
    labels = [writing.circuit_label(dice) for _ in range(1000)]
    drawings = (generate(dice, {}, labels, unfinished=0) for _ in range(args.drawings))
    examples = [found for drawing in drawings if (found := example(drawing, dice))]
    print(f"{len(examples)} drawings were read rightly", flush=True)
    np.savez(args.output, **trained(examples, dice, args.steps).arrays())


if __name__ == "__main__":
    main()
