"""Tell whether new ink edits a shape, and into what (Wu 2014, Correction/Editing Detection)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch import kernels
from fastsketch.diagram import Geometry
from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.graph import CORRECTION, ENHANCEMENT, MODES, REPLACEMENT, ShapeGraph
from fastsketch.symbols.idm import Batch
from fastsketch.symbols.sampling import STEP, box_of, diagonal, evenly, squared_distances
from fastsketch.symbols.scorer import Scorer
from fastsketch.symbols.stencil import Stencil

# Lengths are shares of the old shape's diagonal.
TOUCH = 0.08
"""New ink this near the old touches it."""
CHAMFER_LIMIT = 0.25
"""TCM of the paper's equation 2."""
MOST_MISFIT = {CORRECTION: 0.025, REPLACEMENT: 0.05, ENHANCEMENT: 0.03}
"""The largest error of the result's fit. Old ink that survives is neat, so it must fit closely."""


class Edit(NamedTuple):
    mode: str
    """`correction`, `replacement` or `enhancement`."""
    label: str
    score: float
    ink: list[Stroke]
    """What is left of the old ink, then the new ink: together they draw the new shape."""
    geometry: Geometry


@dataclass(frozen=True)
class EditDetector:
    scorer: Scorer
    graph: ShapeGraph
    stencil: Stencil
    no_edit: float = 0.15
    """f(none): the score that an edit must beat."""
    off_graph: float = 0.4
    """What a correction or a replacement with no edge is worth, beside 1 for an edge. The paper has 0."""
    fit_weight: float = 8.0
    """How much the fit counts in choosing among the likeliest results. It parts near twins."""

    def __call__(
        self, label: str, old: Sequence[Stroke], new: Sequence[Stroke], old_score: float = 1.0
    ) -> Edit | None:
        """Return the edit that the strokes `new` make to a shape, or None if they are something else.

        `old` is the shape's ink or its formal outline. The result may keep the label: the shape was redrawn.
        """
        old, new = ([stroke for stroke in ink if len(stroke)] for ink in (old, new))
        if not old or not new or label not in self.scorer.labels:
            return None
        low, high = box_of(old)
        size = diagonal(old)
        if not 0.05 * size < diagonal(new) < 6 * size:
            return None
        center = (low + high) / 2
        old, new = (evenly([(s[:, :2] - center) / size for s in ink], STEP) for ink in (old, new))
        readings = _readings(old, new)
        if not readings:
            return None
        scores = old_score * self.scorer.scores(Batch.of_symbols([ink for _, ink, _ in readings]))
        for row, (mode, _, factor) in zip(scores, readings, strict=True):
            row *= factor * self._edge_values(label, mode)
        found: tuple[str, str, float, list[Stroke]] | None = None
        least = np.inf
        for best in (-scores).argsort(axis=None)[:5].tolist():
            reading, target = divmod(best, scores.shape[1])
            (mode, ink, _), name = readings[reading], self.scorer.labels[target]
            score = scores.item(best)
            # Once a mode has passed, its less likely labels may still win by a better fit.
            if score > self.no_edit if found is None else mode == found[0] and score > 1e-4:
                misfit = self.stencil.misfit(name, ink, new)
                cost = self.fit_weight * np.log(min(misfit, 1) + 0.002) - np.log(score)
                if misfit < MOST_MISFIT[mode] and cost < least:
                    found, least = (mode, name, score, [stroke * size + center for stroke in ink]), cost
        return found and Edit(*found, self.stencil.fit(found[1], found[3]))

    def _edge_values(self, label: str, mode: str) -> NDArray[np.float32]:
        edges, other = self.graph.leaving(label), self.off_graph * (mode != ENHANCEMENT)
        values = [
            1.0 if name in edges and mode in edges[name].modes else other for name in self.scorer.labels
        ]
        # A result that changes nothing is the least likely reason to draw.
        values[self.scorer.labels.index(label)] *= 0.6
        return np.array(values, np.float32)


def replacement_factor(old: Stroke, new: Stroke) -> float:
    """Return 1 - CM / TCM for two sets of even points: how nearly one lies over the other."""
    return max(0.0, 1 - kernels.chamfer(old, new) / diagonal([old, new]) / CHAMFER_LIMIT)


def _readings(old: list[Stroke], new: list[Stroke]) -> list[tuple[str, list[Stroke], float]]:
    """Return each mode that the ink's position allows, with the ink that would survive and a factor."""
    before, after = np.concatenate(old), np.concatenate(new)
    gaps = squared_distances(after, before)
    reach = np.abs(after).max(axis=0) / np.abs(before).max(axis=0).clip(min=0.1)
    is_concentric = reach.min() < 3.2 and np.abs(after.mean(axis=0)).max() < 0.15 * max(reach.min(), 1)
    if gaps.min() > (2 * TOUCH) ** 2 and not is_concentric:
        return []
    readings = {ENHANCEMENT: (old + new, 1.0)}
    if _box_overlap(before, after) > 0.5:
        readings[REPLACEMENT] = (new, replacement_factor(before, after))
    displaced = _displaced(before, new, gaps)
    if _lands_twice(new, gaps) and 0 < displaced.mean() < 0.85:
        readings[CORRECTION] = (_without(old, displaced) + new, 1.0)
    return [(mode, *readings[mode]) for mode in MODES if mode in readings]


def _lands_twice(new: list[Stroke], gaps: NDArray[np.float64]) -> bool:
    """A correction leaves the outline and comes back to it somewhere else."""
    points, bounds, _ = Batch.of_groups(new, ())
    ends = np.concatenate([bounds[:-1], bounds[1:] - 1])
    landings = points[ends[gaps[ends].min(axis=1) < TOUCH**2]]
    return len(landings) > 1 and diagonal([landings]) > 0.2 * diagonal(new)


def _box_overlap(a: Stroke, b: Stroke) -> float:
    (low_a, high_a), (low_b, high_b) = box_of([a]), box_of([b])
    shared = (np.minimum(high_a, high_b) - np.maximum(low_a, low_b)).clip(min=0).prod()
    return float(shared / ((high_a - low_a).prod() + (high_b - low_b).prod() - shared + 1e-12))


def _displaced(before: Stroke, new: list[Stroke], gaps: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Mark the old points that the new strokes stand in for: those between their ends, seen from the middle.

    Going by bearings needs no outline in order, which ink of several strokes does not give.
    """
    middle = before.mean(axis=0)
    bearings = (before - middle) @ [1, 1j]
    displaced, first = np.zeros(len(before), bool), 0
    for stroke in new:
        near = gaps[first : first + len(stroke)]
        first += len(stroke)
        rays = (stroke - middle) @ [1, 1j]
        for end in (0, -1):
            if near[end].min() < TOUCH**2:
                rays[end] = bearings[near[end].argmin()]
        swept = np.angle(rays[1:] * rays[:-1].conj()).sum()
        turned = (np.angle(bearings * rays[0].conj()) * np.sign(swept)) % (2 * np.pi)
        displaced |= (turned < abs(swept)) & (near.min(axis=0) < (STEP * len(stroke)) ** 2)
    return displaced


def _without(strokes: list[Stroke], dropped: NDArray[np.bool_]) -> list[Stroke]:
    kept, first = [], 0
    for stroke in strokes:
        edges = np.flatnonzero(np.diff(dropped[first : first + len(stroke)], prepend=True, append=True))
        kept += [stroke[start:past] for start, past in edges.reshape(-1, 2).tolist() if past - start > 1]
        first += len(stroke)
    return kept
