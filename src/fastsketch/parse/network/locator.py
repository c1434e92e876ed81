"""The default locator: the network proposes groups, the shape scorer weighs in, and the best set is kept."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Match
from fastsketch.ink.strokes import offsets_of
from fastsketch.kernels import _merging
from fastsketch.kernels.networks import log_softmax
from fastsketch.parse.network import candidates
from fastsketch.parse.network.answers import Labels, links, voted_pins
from fastsketch.parse.network.model import BACKGROUND, Model, Votes
from fastsketch.parse.network.regions import CutRegion
from fastsketch.parse.selection import select
from fastsketch.parse.settled import overruled
from fastsketch.parse.stages import MARK, Decision, Group, Region

_FIRST_SYMBOL = len(BACKGROUND)
_SAME_OBJECT = np.array([3.0, 1.5, 0.0])


@dataclass(frozen=True)
class NetworkLocator:
    path: Path
    """A model made by `training.diagrams`."""
    pin_slots: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """For each label with pins, which of the network's three places each pin is."""
    scorer_share: float = 0.5
    """The shape scorer's say beside the network's, from 0 to 1."""
    cohesion_weight: float = 1.0
    """How much a group loses where the edges disagree with it."""
    bias: float = 1.0
    """Log odds added to every candidate: more finds more symbols, and more false ones."""
    temperature: float = 1.0
    """Softens the scores that are reported, so that they match how often they are right."""

    @cached_property
    def model(self) -> Model:
        return Model.load(self.path)

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.model.classes[_FIRST_SYMBOL:])

    def __call__(self, region: Region) -> list[Group]:
        ink = CutRegion(region, self.model.segments)
        votes = self.model.votes(ink.graph)
        decided = [decision for decision in region.decisions if decision.kind == "symbol"]
        held = [ink.pieces_of(decision.ink) for decision in decided]
        taken = {piece for members in held for piece in members}
        barred = taken.union(*(ink.pieces_of(d.ink) for d in region.decisions if d.kind == "not-symbol"))
        proposed = candidates.propose(ink.graph, votes)
        if barred:
            free = (tuple(piece for piece in members if piece not in barred) for members in proposed)
            proposed = [list(members) for members in dict.fromkeys(free) if members]
        classes, odds, mass = self.scores(ink, votes, proposed + held)
        chosen = sorted(
            select(proposed, ((odds + self.bias) * mass)[: len(proposed)]), key=proposed.__getitem__
        )
        rows = [*chosen, *range(len(proposed), len(odds))]
        members = [proposed[row] for row in chosen] + held
        sureness = 1 / (1 + np.exp(-(odds[rows] + self.bias) / self.temperature))
        sureness[len(chosen) :] = 1
        groups = self._symbols(ink, votes, members, classes[rows], sureness, decided)
        for group, own in self._background(ink, votes, members, barred):
            groups.append(group)
            members.append(own)
        if not self.model.segments:
            groups = [
                g._replace(links=ties) if ties else g
                for g, ties in zip(groups, links(ink.graph, votes, members), strict=True)
            ]
        # A decision's ink need not end where a piece does.
        return overruled(groups, groups[len(chosen) : len(rows)])

    def scores(
        self, ink: CutRegion, votes: Votes, groups: list[list[int]]
    ) -> tuple[NDArray[np.float64], ...]:
        """Return each group's class probabilities, its log odds of being one whole symbol, and its weight."""
        if not groups:
            return np.empty((0, len(self.model.classes) - _FIRST_SYMBOL)), np.empty(0), np.empty(0)
        features, cohesion = candidates.describe(ink.graph, votes, groups)
        shape = self.model.shape_scores(features)
        pieces = np.array([piece for members in groups for piece in members])
        starts = offsets_of(groups)[:-1]
        weights = ink.graph.weights[pieces]
        mass = np.add.reduceat(weights, starts)
        vote = np.add.reduceat(votes.classes[pieces] * weights[:, None], starts) / mass[:, None]
        vote_odds = vote[:, _FIRST_SYMBOL:] - np.logaddexp.reduce(vote[:, :_FIRST_SYMBOL], axis=1)[:, None]
        blended = (1 - self.scorer_share) * vote_odds + self.scorer_share * (shape[:, 1:] - shape[:, :1])
        odds = np.logaddexp.reduce(blended, axis=1) + self.cohesion_weight * cohesion
        return np.exp(log_softmax(blended / self.temperature)), odds, mass

    def _symbols(
        self,
        ink: CutRegion,
        votes: Votes,
        members: list[list[int]],
        classes: NDArray[np.float64],
        sureness: NDArray[np.float64],
        decided: list[Decision],
    ) -> list[Group]:
        rankings = self._labels.rankings(classes * sureness[:, None])
        places = voted_pins(ink.graph, votes, members) if self.pin_slots else []
        decisions = [None] * (len(members) - len(decided)) + list(decided)
        groups = []
        for index, (own, ranking, decision) in enumerate(zip(members, rankings, decisions, strict=True)):
            if decision:
                label = decision.label or ranking[0].label
                ranking = (Match(label, 1.0), *(match for match in ranking if match.label != label))
            variant = self._labels.variant(ranking[0].label, classes[index])
            group = Group(decision.ink if decision else ink.runs(own), ranking, variant)
            if slots := self.pin_slots.get(group.label):
                voted, certainty = places[index]
                group = group._replace(
                    pins=tuple(ink.graph.trace.to_page(voted[k]) for k in slots), certainty=certainty
                )
            if decision:
                group = group._replace(variant=decision.variant or variant, geometry=decision.geometry)
                group = group._replace(pins=decision.pins, certainty=1.0) if decision.pins else group
            groups.append(group)
        return groups

    def _background(
        self, ink: CutRegion, votes: Votes, symbols: list[list[int]], barred: set[int]
    ) -> list[tuple[Group, list[int]]]:
        """Group what no symbol took into connectors, writing and marks. Wire needs no groups."""
        graph, shares = ink.graph, np.exp(votes.classes)
        kind = shares[:, :_FIRST_SYMBOL].argmax(axis=1)
        # Ink that looks like a symbol but made none must not pass for wire: it would short the part.
        unexplained = shares[:, :_FIRST_SYMBOL].sum(axis=1) < 0.1
        unexplained[list(barred)] = False
        kind[unexplained] = _FIRST_SYMBOL
        kind[[piece for members in symbols for piece in members]] = -1
        wanted = kind > 0 if self.model.segments else kind >= 0
        if not wanted.any():
            return []
        same = np.where(kind[:, None] == kind[graph.neighbours], votes.edges[..., 0], np.float32(-9))
        leaders = _merging.merge(graph.neighbours, same, _SAME_OBJECT)[-1]
        found: dict[int, list[int]] = {}
        for piece, leader in zip(wanted.nonzero()[0].tolist(), leaders[wanted].tolist(), strict=True):
            found.setdefault(leader, []).append(piece)
        groups = []
        for leader, members in found.items():
            if kind[leader] == _FIRST_SYMBOL:
                (guesses,) = self._labels.rankings(shares[members, _FIRST_SYMBOL:].mean(0, keepdims=True))
                ranking: tuple[Match, ...] = (Match(MARK, 1.0), guesses[0])
            else:
                ranking = (Match(BACKGROUND[kind[leader]], round(shares.item(leader, kind[leader]), 3)),)
            groups.append((Group(ink.runs(members), ranking), members))
        return groups
