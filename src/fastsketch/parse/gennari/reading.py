"""One reading of a region: its scored candidates, and which of them are symbols so far."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.segments import Floats, Segments
from fastsketch.parse.gennari.candidates import locate
from fastsketch.parse.gennari.definitions import Definitions, meetings_of
from fastsketch.parse.gennari.params import MOST_SEGMENTS, GennariParams
from fastsketch.parse.gennari.pruning import Evidence, Rivals, points

WIRE, SETTLED = -1, -2
"""Owners of segments that are in no symbol, and of those about which the user has decided."""


class Choice(NamedTuple):
    """A window of segments, taken as one class."""

    first: int
    past: int
    kind: int
    matches: Floats


class Reading:
    def __init__(
        self,
        segments: Segments,
        settled: NDArray[np.bool_],
        definitions: Definitions,
        connections: NDArray[np.intp],
        params: GennariParams,
    ) -> None:
        self.definitions, self.connections, self.params = definitions, connections, params
        self.segments, self.meetings = segments, meetings_of(segments, params)
        self.longest = params.max_segments or min(definitions.most_segments + 2, MOST_SEGMENTS)
        self._every, offered = locate(segments, self.meetings.joins(), self.longest, params)
        self._rows_from = np.searchsorted(self._every.windows[:, 0], np.arange(len(settled)))
        settled_before = np.concatenate([[0], settled.cumsum()])[self._every.windows]
        self.candidates = self._evidence(
            np.flatnonzero(offered & (settled_before[:, 0] == settled_before[:, 1]))
        )
        self.owners: list[int] = np.where(settled, SETTLED, WIRE).tolist()
        self.symbols: list[Choice] = []
        if len(self.candidates.windows):
            self._rivals = Rivals.among(self.candidates, len(settled))
            self.scores = self._scores(self.candidates)
            self.ranking = np.argsort(-self.candidates.matches, axis=1, kind="stable")

    def accept(self, rows: NDArray[np.intp], rank: int, threshold: float) -> bool:
        """Make symbols of the candidates that pass as their class of that rank and are free, best first."""
        kinds = self.ranking[rows, rank]
        scores, matches = self.scores[rows, kinds], self.candidates.matches[rows, kinds]
        order = np.lexsort((-matches.round(9), -scores))[: np.count_nonzero(scores > threshold)]
        before = len(self.symbols)
        for row, kind, (first, past) in zip(
            rows[order].tolist(),
            kinds[order].tolist(),
            self.candidates.windows[rows[order]].tolist(),
            strict=True,
        ):
            if self.owners[first:past].count(WIRE) == past - first:
                self.put(len(self.symbols), Choice(first, past, kind, self.candidates.matches[row]))
        return len(self.symbols) > before

    def put(self, index: int, choice: Choice) -> None:
        """Add a symbol, or replace one with a choice that holds all its segments."""
        self.symbols[index : index + 1] = [choice]
        self.owners[choice.first : choice.past] = [index] * (choice.past - choice.first)

    def rescore(self, windows: Iterable[tuple[int, int]]) -> tuple[Floats, Floats]:
        """Return the scores and log matches of windows as each class, with the segments as they now meet."""
        evidence = self._evidence(
            np.array([self._rows_from[first] + past - first - 2 for first, past in windows])
        )
        return self._scores(evidence), evidence.matches

    def wire_runs(self) -> list[list[int]]:
        """Return each longest run of wire segments that were drawn in a row."""
        is_wire = np.concatenate([[False], np.equal(self.owners, WIRE), [False]])
        return np.flatnonzero(is_wire[1:] != is_wire[:-1]).reshape(-1, 2).tolist()

    def _evidence(self, rows: NDArray[np.intp]) -> Evidence:
        windows, density, size = self._every.windows[rows], self._every.density[rows], self._every.size[rows]
        measures = self.meetings.measure(windows)
        return Evidence(windows, density, size, measures, self.definitions.log_matches(measures, self.params))

    def _scores(self, evidence: Evidence) -> Floats:
        given = points(evidence, self._rivals, self.connections, self.definitions.fewest_strokes, self.params)
        return sum((given[rule] for rule in self.params.rules), np.zeros(evidence.matches.shape))
