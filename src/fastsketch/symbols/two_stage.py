"""The paper's recognisers: nearest neighbour by IDM, then a closer look at near twins (Wu 2014)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch import kernels
from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.graph import REPLACEMENT, Edge, ShapeGraph
from fastsketch.symbols.idm import Batch, Features, deformed_distances, group_features, turning
from fastsketch.symbols.mining import mine
from fastsketch.symbols.sampling import box_of, squared_distances
from fastsketch.symbols.scorer import Examples, Scorer

SHORTLIST = 60
"""Templates, nearest by plain distance, that get the deformable match."""
RIVALS = 10
FIRST_STAGE_WEIGHT = 2.0
LEAST_USUAL_DISTANCE = 18.0


class IdmRecogniser(Scorer):
    """The first stage. The best label scores exp(-d / d0), where d0 is the usual distance within a class.

    With `rotation`, the ink is tried at 32 turns.
    """

    threshold = 0.02

    def __init__(self, examples: Examples, *, rotation: bool = False) -> None:
        self.labels = tuple(examples)
        self._inks = [ink for inks in examples.values() for ink in inks]
        self._classes = np.repeat(np.arange(len(examples)), [len(inks) for inks in examples.values()])
        self._templates = group_features(*Batch.of_symbols(self._inks))
        self._halved_norms = (self._templates**2).sum(axis=1) / 2
        self._turns = turning(np.arange(32 if rotation else 1) * np.pi / 16)
        within = [
            np.sort(
                deformed_distances(self._templates[k], self._templates[self._classes == self._classes[k]])
            )[1:2]
            for k in range(0, len(self._inks), 1 + len(self._inks) // 300)
        ]
        # One person's examples can be more alike than the drawings that will come.
        self.usual_distance = float(np.median(np.concatenate([*within, [0]])).clip(min=LEAST_USUAL_DISTANCE))

    def scores(self, batch: Batch) -> Features:
        scores = np.zeros((len(batch.groups), len(self.labels)), np.float32)
        for group in range(len(batch.groups)):
            distances = self._distances(batch.subset([group] * len(self._turns))) / self.usual_distance
            chance = np.exp(-distances.min())
            if chance > self.threshold:
                self._look_again(batch.strokes(group), distances)
            shares = np.exp(-10 * (distances - distances.min()))
            scores[group] = chance * shares / shares.sum()
        return scores

    def _look_again(self, ink: Sequence[Stroke], distances: NDArray[np.float64]) -> None:
        """Reorder the distances in place. The first stage leaves them."""

    def _distances(self, repeated: Batch) -> NDArray[np.float64]:
        """Return the distance to each label, from ink that is repeated once for each turn."""
        views = group_features(*repeated, warps=self._turns)
        plain = (views**2).sum(axis=1)[:, None] / 2 + self._halved_norms - views @ self._templates.T
        near = plain.min(axis=0).argsort()[:SHORTLIST]
        turns, found = plain[:, near].argmin(axis=0), np.empty(len(near))
        for turn in set(turns.tolist()):
            found[turns == turn] = deformed_distances(views[turn], self._templates[near[turns == turn]])
        distances = np.full(len(self.labels), np.inf)
        np.minimum.at(distances, self._classes[near], found)
        return distances


class _Pair(NamedTuple):
    """The examples of two labels, described by where they differ."""

    described: Features
    classes: NDArray[np.intp]
    unit: float


class TwoStageRecogniser(IdmRecogniser):
    """Adds the second stage: the winner meets each of its graph neighbours on the areas where they differ.

    With no `graph`, one is mined from the most typical example of each label.
    """

    def __init__(
        self, examples: Examples, graph: ShapeGraph | None = None, *, rotation: bool = False
    ) -> None:
        super().__init__(examples, rotation=rotation)
        self.graph = graph or mine({label: self._typical(k) for k, label in enumerate(self.labels)})
        self._pairs: dict[tuple[int, int], _Pair] = {}

    def _typical(self, label: int) -> Sequence[Stroke]:
        members = np.flatnonzero(self._classes == label)
        rows = self._templates[members]
        return self._inks[members[((rows - rows.mean(axis=0)) ** 2).sum(axis=1).argmin()]]

    def _look_again(self, ink: Sequence[Stroke], distances: NDArray[np.float64]) -> None:
        first, *rivals = distances.argsort()[:RIVALS].tolist()
        edges = self.graph.leaving(self.labels[first])
        winner, best = first, 0.0
        for rival in rivals:
            edge = edges.get(self.labels[rival])
            if edge is None or np.isinf(distances[rival]):
                continue
            pair = self._pair(first, rival, edge)
            gaps = _mean_distances(_describe([ink], edge), pair.described)[0] / pair.unit
            # The paper's score is exp(-gap) alone. Here the first stage keeps a say, or a count of
            # segments that agrees by chance would overrule it.
            lead = gaps[pair.classes == first].min() - gaps[pair.classes == rival].min()
            lead -= FIRST_STAGE_WEIGHT * np.log((distances[rival] + 1e-9) / (distances[first] + 1e-9))
            if lead > best:
                winner, best = rival, lead
        distances[[first, winner]] = distances[[winner, first]]

    def _pair(self, first: int, rival: int, edge: Edge) -> _Pair:
        if (first, rival) not in self._pairs:
            members = np.flatnonzero((self._classes == first) | (self._classes == rival))
            described = _describe([self._inks[k] for k in members], edge)
            unit = float(_mean_distances(described[:: 1 + len(members) // 8], described).mean()) or 1.0
            self._pairs[first, rival] = _Pair(described, self._classes[members], unit)
        return self._pairs[first, rival]


def _describe(inks: Sequence[Sequence[Stroke]], edge: Edge) -> Features:
    """Return (inks, areas, features): IDM features of each area, or else the count of segments."""
    boxes = np.array([box_of(ink) for ink in inks])
    low, extent = boxes[:, :1], boxes[:, 1:] - boxes[:, :1]
    if edge.modes[0] == REPLACEMENT or not edge.areas:
        counts = [
            sum(len(kernels.segment_points(stroke, pixel)) - 1 for stroke in ink)
            for ink, pixel in zip(inks, (extent.max(axis=(1, 2)) / 80).clip(min=1e-9).tolist(), strict=True)
        ]
        return np.array(counts, np.float32).reshape(-1, 1, 1)
    areas = np.array(edge.areas)
    centers, halves = (areas[:, :2] + areas[:, 2:]) / 2, (areas[:, 2:] - areas[:, :2]) / 2
    windows = np.concatenate([low + extent * centers, extent * halves], axis=2)
    batch = Batch.of_symbols(inks).subset(np.repeat(np.arange(len(inks)), len(areas)).tolist())
    return group_features(*batch, windows=windows).reshape(len(inks), len(areas), -1)


def _mean_distances(a: Features, b: Features) -> NDArray[np.float64]:
    return np.mean([np.sqrt(squared_distances(a[:, k], b[:, k])) for k in range(a.shape[1])], axis=0)
