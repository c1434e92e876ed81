"""The default locator: the network proposes groups, the shape scorer weighs in, and the best set is kept."""

from dataclasses import dataclass, field
from functools import cached_property
from math import exp
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Match
from fastsketch.kernels import _pooling
from fastsketch.kernels.networks import log_softmax
from fastsketch.parse.network import background, candidates
from fastsketch.parse.network.answers import Labels, links
from fastsketch.parse.network.model import FIRST_SYMBOL, Model, Votes
from fastsketch.parse.network.regions import CutRegion
from fastsketch.parse.selection import select
from fastsketch.parse.settled import overruled
from fastsketch.parse.stages import Decision, Group, Region

_SHARPNESS = 1.5
"""A group that won the selection is a symbol more often than its odds say."""
_NEAR_MISS, _MOST_NEAR_MISSES = -1.5, 20
"""A refused candidate with better log odds than this is reported."""


class _Scores(NamedTuple):
    """A row for each candidate. All but `mass` and `places` are log odds."""

    classes: NDArray[np.float64]
    odds: NDArray[np.float64]
    """Of being one whole symbol."""
    mass: NDArray[np.float64]
    places: NDArray[np.complex128] | None
    order: NDArray[np.floating]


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
    """Softens the scores of rival labels, so that they match how often they are right."""

    @cached_property
    def model(self) -> Model:
        return Model.load(self.path)

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.model.classes[FIRST_SYMBOL:])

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
        members: list[list[int]] = []
        groups: list[Group] = []
        near_misses = []
        if proposed or held:
            scores = self._scores(ink, votes, proposed + held)
            gains = (scores.odds * scores.mass)[: len(proposed)]
            chosen = sorted(select(proposed, gains), key=proposed.__getitem__)
            members = [proposed[row] for row in chosen] + held
            rows = [*chosen, *range(len(proposed), len(scores.odds))]
            groups = self._symbols(ink, members, scores, rows, decided)
            near_misses = self._near_misses(proposed, scores, members)
        settled = slice(len(groups) - len(held), len(groups))
        rest = background.grouped(ink, votes, self._labels, members, barred)
        for pieces, guess in near_misses:
            rest = background.with_guess(ink, rest, pieces, guess)
        for group, own in rest:
            groups.append(group)
            members.append(own)
        if not self.model.segments:
            groups = [
                Group(g.ink, g.ranking, g.variant, g.geometry, g.pins, g.certainty, ties)
                for g, ties in zip(groups, links(ink.graph, votes, members), strict=True)
            ]
        # A decision's ink need not end where a piece does.
        return overruled(groups, groups[settled])

    def _scores(self, ink: CutRegion, votes: Votes, groups: list[list[int]]) -> _Scores:
        views = candidates.describe(ink.graph, votes, groups, self.model.segments)
        shape_odds, shape_order = self.model.shape_scores(views.features)
        vote, mass = _pooling.mean_votes(votes.classes, ink.graph.weights, groups)
        vote_odds = vote[:, FIRST_SYMBOL:] - _pooling.log_totals(vote[:, :FIRST_SYMBOL])
        share = self.scorer_share
        classes = (1 - share) * vote_odds + share * shape_odds
        odds = _pooling.log_totals(classes)[:, 0] + self.cohesion_weight * views.cohesion + self.bias
        order = shape_order if views.order is None else (1 - share) * views.order + share * shape_order
        return _Scores(classes, odds, mass, views.places, order)

    def _symbols(
        self,
        ink: CutRegion,
        members: list[list[int]],
        scores: _Scores,
        rows: list[int],
        decided: list[Decision],
    ) -> list[Group]:
        classes = np.exp(log_softmax(scores.classes[rows] / self.temperature))
        sureness = 1 / (1 + np.exp(-_SHARPNESS * scores.odds[rows]))
        sureness[len(rows) - len(decided) :] = 1
        rankings = self._labels.rankings(classes * sureness[:, None])
        places = [] if scores.places is None else scores.places[rows].tolist()
        orders = scores.order[rows].tolist()
        decisions = [None] * (len(members) - len(decided)) + list(decided)
        groups = []
        for index, (own, ranking, decision) in enumerate(zip(members, rankings, decisions, strict=True)):
            if decision:
                label = decision.label or ranking[0].label
                ranking = (Match(label, 1.0), *(match for match in ranking if match.label != label))
            variant = self._labels.variant(ranking[0].label, classes[index])
            runs = decision.ink if decision else ink.runs(own)
            if slots := self.pin_slots.get(ranking[0].label):
                (first, second, odd), order = places[index], orders[index]
                voted = (first, second, odd) if order >= 0 else (second, first, odd)
                pins = tuple([ink.graph.trace.to_page(voted[k]) for k in slots])
                group = Group(runs, ranking, variant, None, pins, 1 / (1 + exp(-abs(order))))
            else:
                group = Group(runs, ranking, variant)
            if decision:
                group = group._replace(variant=decision.variant or variant, geometry=decision.geometry)
                group = group._replace(pins=decision.pins, certainty=1.0) if decision.pins else group
            groups.append(group)
        return groups

    def _near_misses(
        self, proposed: list[list[int]], scores: _Scores, symbols: list[list[int]]
    ) -> list[tuple[list[int], Match]]:
        """Return the likeliest few candidates that were only just refused and lie in no symbol."""
        found: list[tuple[list[int], Match]] = []
        odds = scores.odds[: len(proposed)]
        rows = ((odds > _NEAR_MISS) & (odds <= 0)).nonzero()[0].tolist()
        taken = {piece for members in symbols for piece in members} if rows else set()
        for row in sorted(rows, key=lambda row: -odds[row]):
            if taken.isdisjoint(proposed[row]) and len(found) < _MOST_NEAR_MISSES:
                taken.update(proposed[row])
                shares = np.exp(log_softmax(scores.classes[row, None])) / (1 + exp(-odds[row]))
                found.append((proposed[row], self._labels.rankings(shares)[0][0]))
        return found
