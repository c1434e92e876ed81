"""Gather what the network says of pieces into answers about groups: labels and links."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Match
from fastsketch.kernels import _merging, _pooling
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

    def rankings(self, shares: NDArray[np.floating]) -> list[tuple[Match, ...]]:
        by_label = np.add.reduceat(shares, self._starts, axis=1, dtype=float)
        return _pooling.rankings(by_label, self._names, _ALTERNATIVES, Match)

    def variant(self, label: str, shares: Sequence[float]) -> str | None:
        variants = self._variants.get(label, [(0, "")])
        best = max(variants, key=lambda entry: shares[entry[0]]) if len(variants) > 1 else variants[0]
        return best[1] or None


def links(
    graph: PieceGraph, votes: Votes, groups: list[list[int]]
) -> list[tuple[tuple[str, int, float], ...]]:
    """Return each group's ties to others: the strongest edge of each role."""
    return _merging.links(graph.neighbours, votes.edges[..., 1:], groups, EDGE_ROLES[1:], _FAINTEST_LINK)
