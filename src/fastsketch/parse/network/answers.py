"""Gather what the network says of pieces into answers about groups: labels and links."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Match
from fastsketch.parse.network.model import EDGE_ROLES, Votes
from fastsketch.parse.network.pieces import PieceGraph

_ALTERNATIVES = 5
_FAINTEST_LINK = -4.0


class Labels:
    """The labels of a model's symbol classes, of which each is `label` or `label/variant`."""

    def __init__(self, classes: Sequence[str]) -> None:
        self._variants: dict[str, list[tuple[int, str]]] = {}
        for index, name in enumerate(classes):
            label, _, variant = name.partition("/")
            self._variants.setdefault(label, []).append((index, variant))
        self._names = list(self._variants)
        self._starts = np.array([variants[0][0] for variants in self._variants.values()])

    def rankings(self, shares: NDArray[np.float64]) -> list[tuple[Match, ...]]:
        by_label = np.add.reduceat(shares, self._starts, axis=1)
        best = (-by_label).argsort(axis=1, kind="stable")[:, :_ALTERNATIVES].tolist()
        rows = by_label.astype(float).round(3).tolist()
        return [
            tuple([Match(self._names[k], row[k]) for k in order])
            for row, order in zip(rows, best, strict=True)
        ]

    def variant(self, label: str, shares: NDArray[np.float64]) -> str | None:
        return max(self._variants.get(label, [(0, "")]), key=lambda entry: shares[entry[0]])[1] or None


def links(
    graph: PieceGraph, votes: Votes, groups: list[list[int]]
) -> list[tuple[tuple[str, int, float], ...]]:
    """Return each group's ties to others: the strongest edge of each role."""
    group_of = np.zeros(len(graph.spans), np.intp)
    group_of[[piece for members in groups for piece in members]] = [
        k for k, members in enumerate(groups) for _ in members
    ]
    logits = votes.edges[..., 1:]
    piece, slot, role = (logits > _FAINTEST_LINK).nonzero()
    shares = 1 / (1 + np.exp(-logits[piece, slot, role]))
    order = shares.argsort()
    rows = (
        column[order].tolist() for column in (group_of[piece], role, group_of[graph.neighbours[piece, slot]])
    )
    strongest = dict(zip(zip(*rows, strict=True), shares[order].tolist(), strict=True))
    found: list[list[tuple[str, int, float]]] = [[] for _ in groups]
    for (group, kind, other), share in strongest.items():
        if group != other:
            found[group].append((EDGE_ROLES[kind + 1], other, share))
    return [tuple(ties) for ties in found]
