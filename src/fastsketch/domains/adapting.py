"""Bend any domain toward one user's examples, by wrapping its locator and its classifier."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fastsketch.diagram import Match
from fastsketch.domains.domain import Domain, with_recipe
from fastsketch.domains.likeness import Likeness
from fastsketch.domains.tuning import Thresholds, tuned
from fastsketch.ink.segments import segment
from fastsketch.ink.strokes import Stroke, cut, without
from fastsketch.parse.findings import SURE, is_symbol
from fastsketch.parse.gennari import GennariLocator
from fastsketch.parse.settled import overruled, settled_ink, shares_ink
from fastsketch.parse.stages import LINE, MARK, Group, Locator, Region
from fastsketch.symbols.idm import Features

Labelled = Sequence[tuple[str, Sequence[Stroke]]]
"""Examples; the label of one that is no symbol is `MARK`."""

_ALIKE = 0.88
"""The likeness above which an example speaks for its label."""
_PULL = 100.0
"""Log odds for each unit of likeness above that."""
_FLOOR = 0.002
"""The least score of such a label. With it, a likeness of about 0.94 overturns an answer that was certain."""
_TWIN = 0.93
"""The likeness at which ink that was taken for no symbol is taken for an example."""
_OUTGROWN = 0.95
"""The score at which a twin displaces any symbol that is a mere part of it."""
_STRIKE = 9.0
"""How much each struck twin multiplies the odds of no symbol. One struck frame must not cost every box."""


def adapted(domain: Domain, examples: Labelled, thresholds: Thresholds) -> Domain:
    domain = domain.unadapted or domain
    examples = [(label, ink) for label, ink in examples if label == MARK or label in domain.kinds]
    locator = tuned(domain.locator, thresholds)
    if not examples and locator is domain.locator:
        return domain
    classifier = domain.classifier
    if isinstance(locator, GennariLocator):
        locator = locator.learn(example for example in examples if example[0] != MARK)
    if examples:
        hand = Hand(examples, domain)
        locator, classifier = AdaptedLocator(locator, hand), hand.classify
    recipe = adapted, (domain, examples, dict(thresholds))
    return with_recipe(
        replace(domain, locator=locator, classifier=classifier, unadapted=domain), lambda: recipe
    )


class Hand:
    """What the examples say about new ink."""

    def __init__(self, examples: Labelled, domain: Domain) -> None:
        self.domain = domain
        labels, inks = zip(*sorted(examples, key=lambda example: example[0]), strict=True)
        self.likeness = Likeness(inks, turns=any(kind.pins for kind in domain.kinds.values()))
        self._labels = np.array(labels)
        self._distinct, self._starts = np.unique(self._labels, return_index=True)

    def classify(self, strokes: Sequence[Stroke]) -> list[Match]:
        return self.reranked(self.domain.classifier(strokes), self.likeness.of([strokes])[0])

    def reranked(self, ranking: Sequence[Match], alike: Features) -> list[Match]:
        """Return the ranking in the light of the ink's likeness to each example; empty for no symbol."""
        if not ranking:
            return [twin] if (twin := self.twin(alike)) else []
        if alike.max() <= _ALIKE:
            return list(ranking)
        odds = {**dict(ranking), MARK: max(1 - sum(match.score for match in ranking), 0)}
        nearest = np.maximum.reduceat(alike, self._starts).round(4).tolist()
        for label, likeness in zip(self._distinct.tolist(), nearest, strict=True):
            if likeness > _ALIKE and label != MARK:
                odds[label] = max(odds.get(label, 0), _FLOOR) * math.exp(_PULL * (likeness - _ALIKE))
        strikes = int(np.count_nonzero((self._labels == MARK) & (alike > _TWIN)))
        odds[MARK] = max(odds[MARK], _FLOOR * bool(strikes)) * _STRIKE**strikes
        total, nothing = sum(odds.values()), odds.pop(MARK)
        if strikes and nothing > total / 2:
            return []
        return [
            Match(label, round(score / total, 3))
            for label, score in sorted(odds.items(), key=lambda item: -item[1])
        ]

    def twin(self, alike: Features) -> Match | None:
        """Return the label of the symbol that the ink is very like, if any."""
        label, likeness = str(self._labels[alike.argmax()]), float(alike.max())
        score = round(1 / (1 + math.exp(_PULL * (_TWIN - likeness))), 3)
        return Match(label, score) if score > 0.5 and label != MARK else None


@dataclass(frozen=True, eq=False)
class AdaptedLocator:
    locator: Locator
    hand: Hand

    def __call__(self, region: Region) -> list[Group]:
        groups, named = self.locator(region), settled_ink(region)
        open_to_change = [
            k for k, group in enumerate(groups) if is_symbol(group) and not shares_ink(group.ink, named)
        ]
        alike = self.hand.likeness.of([cut(region.strokes, groups[k].ink) for k in open_to_change])
        for k, likenesses in zip(open_to_change, alike, strict=True):
            groups[k] = self._renamed(groups[k], self.hand.reranked(groups[k].ranking, likenesses))
        return overruled(groups, self._missed(region, groups))

    def _renamed(self, group: Group, ranking: list[Match]) -> Group:
        if not ranking:
            return Group(group.ink, (Match(LINE if self.hand.domain.is_wired else MARK, 1.0),))
        if ranking[0].label == group.label:
            return group._replace(ranking=tuple(ranking))
        # Variant, outline and the order of the pins belonged to the old label.
        fits = len(group.pins) == len(self.hand.domain.kinds[ranking[0].label].pins)
        return Group(group.ink, tuple(ranking), pins=group.pins if fits else (), links=group.links)

    def _missed(self, region: Region, groups: list[Group]) -> list[Group]:
        """Look for twins of the examples. One may displace doubtful symbols, and sure ones that it holds."""
        symbols, barred = list(filter(is_symbol, groups)), list(settled_ink(region))
        segments, likeness = segment(region.strokes, region.decisions), self.hand.likeness
        sure = [run for group in symbols if group.ranking[0].score >= SURE for run in group.ink]
        inks = [segments.ink(own) for own in likeness.lookalikes(segments, segments.within(sure + barred))]
        twins = zip(
            map(self.hand.twin, likeness.of([cut(region.strokes, ink) for ink in inks])), inks, strict=True
        )
        missed = []
        for twin, ink in sorted(
            ((twin, ink) for twin, ink in twins if twin), key=lambda pair: -pair[0].score
        ):
            rivals = [group for group in symbols if shares_ink(ink, group.ink)]
            bars = (min(g.ranking[0].score, 1 if without(g.ink, ink) else _OUTGROWN) for g in rivals)
            is_known = any(rival.label == twin.label for rival in rivals)
            if twin.score > max(bars, default=0) and not (is_known or shares_ink(ink, barred)):
                missed.append(Group(ink, (twin,)))
                barred += ink
        return missed
