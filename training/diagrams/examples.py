"""Turn a labelled drawing into what the network reads and what it should answer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.trace import Indices, trace
from fastsketch.parse.graph_network import Floats
from fastsketch.parse.network.model import FIRST_SYMBOL
from fastsketch.parse.network.pieces import PieceGraph, piece_graph
from training.diagrams.drawing import Drawing

_PROBES = np.linspace(0.15, 0.85, 5)


class Example(NamedTuple):
    graph: PieceGraph
    owner: Indices
    """The item of each piece."""
    allowed: NDArray[np.bool_]
    """The classes that count as right, (pieces, classes)."""
    roles: NDArray[np.bool_]
    """(pieces, neighbours, roles)."""
    pins: Floats
    """(pieces, 3, 2), in each piece's frame."""
    pin_weights: Floats
    """(pieces, 3): whether the first two pins are known, whether the third is, and whether their order is."""


def example(drawing: Drawing, classes: list[str], segments: bool) -> Example:
    traced = trace(drawing.ink())
    cuts = traced.corners() if segments else np.zeros(len(traced.points), bool)
    graph = piece_graph(traced, cuts, upright=not segments)
    first, last = graph.spans.T
    starts = np.cumsum([0, *map(len, drawing.strokes)])
    probes = traced.source[(first[:, None] + (last - first)[:, None] * _PROBES + 0.5).astype(int)]
    # Where one item holds most of the probes, it is their median.
    owner = np.sort(np.concatenate(drawing.owners)[starts[graph.stroke, None] + probes], axis=1)[:, 2]

    items, labels = drawing.items, [name.split("/")[0] for name in classes]
    allowed = np.array(
        [[a in i.classes or b in i.classes for a, b in zip(classes, labels, strict=True)] for i in items]
    )
    whole, source, target, labelled = np.array([(i.whole, i.source, i.target, i.owner) for i in items]).T
    ours, theirs = owner[:, None], owner[graph.neighbours]
    roles = [
        (ours == theirs) & (whole[ours] > 0),
        source[ours] == theirs,
        target[ours] == theirs,
        (source[ours] == source[theirs]) & (source[ours] >= 0) & (ours != theirs),
        (target[ours] == target[theirs]) & (target[ours] >= 0) & (ours != theirs),
        labelled[ours] == theirs,
    ]
    places = (
        np.array([(*i.pins, 0, 0, 0)[:3] for i in items], complex) - complex(*traced.origin)
    ) / traced.unit
    places = np.where(abs(places) < 1e4, places, 0)
    frames = graph.frames.view(np.complex64)
    pins = ((places[owner] - frames[:, :1]) * frames[:, 1:2].conj()).astype(np.complex64)
    known = np.array([(len(i.pins) > 0, len(i.pins) > 2, i.oriented) for i in items], np.float32)
    return Example(
        graph,
        owner,
        allowed[owner],
        np.stack(roles, axis=-1),
        pins.view(np.float32).reshape(-1, 3, 2),
        known[owner],
    )


def true_symbols(sample: Example) -> list[list[int]]:
    is_symbol = ~sample.allowed[:, :FIRST_SYMBOL].any(axis=1)
    return [np.flatnonzero(sample.owner == item).tolist() for item in np.unique(sample.owner[is_symbol])]


def group_classes(sample: Example, groups: list[list[int]]) -> NDArray[np.bool_]:
    """Return what the shape scorer may call each group. A near miss may be called either."""
    weights = sample.graph.weights
    totals = np.bincount(sample.owner, weights)
    allowed = np.zeros((len(groups), 1 + sample.allowed.shape[1] - FIRST_SYMBOL), bool)
    for row, members in zip(allowed, groups, strict=True):
        held = np.bincount(sample.owner[members], weights[members])
        item = held.argmax()
        overlap = held[item] / (held.sum() + totals[item] - held[item])
        classes = sample.allowed[(sample.owner == item).argmax()]
        row[1:] = classes[FIRST_SYMBOL:] & (overlap > 0.7)
        row[0] = overlap < 0.9 or classes[:FIRST_SYMBOL].any()
    return allowed


def pin_orders(
    sample: Example, groups: list[list[int]], places: NDArray[np.complex128]
) -> NDArray[np.float32]:
    """Return 1 for each group whose first two places are in the true order, -1 if swapped, 0 if unknown."""
    middles = [members[len(members) // 2] for members in groups]
    pins = sample.pins[middles].view(np.complex64)[..., 0]
    true_axes = (pins[:, 1] - pins[:, 0]) * sample.graph.frames.view(np.complex64)[middles, 1]
    agreement = (true_axes * (places[:, 1] - places[:, 0]).conj()).real
    return np.sign(agreement) * sample.pin_weights[middles, 2]
