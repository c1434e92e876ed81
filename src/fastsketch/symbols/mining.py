"""Mine the shape knowledge graph by shape contexts (Wu 2014, Shape Knowledge Graph Construction)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fastsketch import kernels
from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.graph import CORRECTION, ENHANCEMENT, REPLACEMENT, Area, Edge, ShapeGraph
from fastsketch.symbols.sampling import box_of, evenly, squared_distances

_SIDE = 0.5**0.5
"""Shapes are compared in one square of unit diagonal, so that an edge holds at any aspect."""


@dataclass(frozen=True, slots=True)
class MiningParams:
    """The paper withholds its thresholds. Distances are shares of the diagonal."""

    correction_distance: float = 0.03
    """Td1: the mean distance between matched points."""
    replacement_distance: float = 0.06
    """Td2."""
    enhancement_distance: float = 0.055
    """Td3."""
    few_missing: float = 0.15
    """Tm1: a share of a shape's points."""
    many_missing: float = 0.2
    """Tm3."""
    most_missing: float = 0.4
    """With more unmatched than this on both sides, the distance of the rest says nothing."""
    spacing: float = 4 * _SIDE / 100
    apart: float = 0.012
    """A point this far from the other shape is part of a difference."""
    most_areas: int = 4
    """Shapes that differ in more places than this differ all round."""
    local_share: float = 0.4
    """The most of either shape that may differ, if the difference is to count as local."""


def mine(shapes: Mapping[str, Sequence[Stroke]], params: MiningParams = MiningParams()) -> ShapeGraph:
    """Match every pair of shapes, each given as one drawing, and return the edges that they earn."""
    points = {label: _in_square(strokes, params.spacing) for label, strokes in shapes.items()}
    dense = {label: _in_square(strokes, params.spacing / 4) for label, strokes in shapes.items()}
    edges = {}
    for a, b in combinations(shapes, 2):
        match = kernels.match_shapes(points[a], points[b])
        distance = match.distances.mean() if len(match.distances) else np.inf
        if distance >= params.replacement_distance or min(match.missing) > params.most_missing:
            continue
        off = [
            squared_distances(points[x], dense[y]).min(axis=1) > params.apart**2 for x, y in ((a, b), (b, a))
        ]
        areas = _areas(np.concatenate([points[a][off[0]], points[b][off[1]]]))
        is_local = 0 < len(areas) <= params.most_areas
        differing = tuple(marks.mean() for marks in off)
        for ends, way in (((a, b), 1), ((b, a), -1)):
            shares = [*match.missing[::way], *differing[::way]]
            mode = _mode(distance, shares, params) if is_local else REPLACEMENT
            edges[ends] = Edge((mode,), () if mode == REPLACEMENT else areas)
    return ShapeGraph(tuple(shapes), edges)


def _mode(distance: float, shares: Sequence[float], params: MiningParams) -> str:
    """`shares` are those of the old and new shapes that are left unmatched, then those that lie apart."""
    lost, added, erased, drawn = shares
    if lost < params.few_missing and erased < params.local_share:
        if (
            distance < params.correction_distance
            and added < params.few_missing
            and drawn < params.local_share
        ):
            return CORRECTION
        if distance < params.enhancement_distance and added > params.many_missing:
            return ENHANCEMENT
    return REPLACEMENT


def _in_square(strokes: Sequence[Stroke], spacing: float) -> Stroke:
    low, high = box_of(strokes)
    scale = _SIDE / np.maximum(high - low, 0.05 * (high - low).max() or 1)
    return np.concatenate(
        [line[:-1] for line in evenly([(s[:, :2] - low) * scale for s in strokes], spacing)]
    )


def _areas(points: Stroke, link: float = 0.08, margin: float = 0.05) -> tuple[Area, ...]:
    """Cluster points that lie near each other, and box the clusters that are not trivial."""
    if not len(points):
        return ()
    near, cluster = squared_distances(points, points) < link**2, np.arange(len(points))
    while not np.array_equal(cluster, lowest := np.where(near, cluster, len(points)).min(axis=1)):
        cluster = lowest[lowest]
    clusters = [points[cluster == k] for k in np.flatnonzero(np.bincount(cluster) >= 3)]
    boxes = [np.append(c.min(axis=0) - margin, c.max(axis=0) + margin) / _SIDE for c in clusters]
    return tuple(tuple(box.round(2).tolist()) for box in boxes)
