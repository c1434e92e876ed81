"""The whole parser: segment, enumerate candidates, recognise, prune, repair (Gennari 2005, section 4)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fastsketch.diagram import Match, SymbolKind
from fastsketch.ink.segments import Floats, segment
from fastsketch.ink.strokes import Stroke
from fastsketch.parse.gennari import repairs
from fastsketch.parse.gennari.definitions import Definitions, features_of
from fastsketch.parse.gennari.params import GennariParams
from fastsketch.parse.gennari.reading import Reading
from fastsketch.parse.settled import decided_groups, settled_ink
from fastsketch.parse.stages import Group, Region


@dataclass(frozen=True, eq=False)
class GennariLocator:
    """A `Locator`. All that it knows of a domain is the definitions and how many pins each symbol has."""

    definitions: Definitions
    kinds: Mapping[str, SymbolKind]
    params: GennariParams = field(default_factory=GennariParams)

    def __call__(self, region: Region) -> list[Group]:
        groups = decided_groups(region, self.rank)
        segments = segment(region.strokes, region.decisions, self.params.segments)
        connections = np.array([len(self.kinds[label].pins) for label in self.definitions.labels])
        reading = Reading(
            segments, segments.within(settled_ink(region)), self.definitions, connections, self.params
        )
        if not len(reading.candidates.windows):
            return groups
        reading.accept(np.arange(len(reading.scores)), 0, self.params.threshold)
        if self.params.repair_wire_runs:
            repairs.find_missed_symbols(reading)
        if self.params.repair_loose_wires:
            repairs.attach_loose_wires(reading)
        if self.params.repair_connections:
            repairs.fix_connection_counts(reading)
        for first, past, kind, matches in reading.symbols:
            ranking = sorted(
                self._ranked(matches), key=lambda match: match.label != self.definitions.labels[kind]
            )
            leads = reading.meetings.connections(first, past)
            pins = tuple(leads) if len(leads) == connections[kind] else ()
            groups.append(Group(segments.ink(range(first, past)), tuple(ranking), pins=pins))
        return groups

    def rank(self, strokes: Sequence[Stroke]) -> list[Match]:
        """Rank the labels for one lone symbol, by naive Bayes with equal priors."""
        return self._ranked(
            self.definitions.log_matches(features_of(strokes, self.params)[None], self.params)[0]
        )

    def learn(self, examples: Iterable[tuple[str, Sequence[Stroke]]]) -> "GennariLocator":
        """Return this locator with more examples in its training data."""
        return replace(self, definitions=self.definitions.learn(examples, self.params))

    def changed(self, **options: Any) -> "GennariLocator":
        return replace(self, params=self.params.changed(**options))

    def _ranked(self, log_matches: Floats) -> list[Match]:
        odds = np.exp(log_matches - log_matches.max())
        matches = map(Match, self.definitions.labels, (odds / odds.sum()).tolist())
        return sorted(matches, key=lambda match: -match.score)
