"""Measuring along the polylines of connectors."""

from collections.abc import Sequence

import numpy as np

from fastsketch.ink.strokes import Point, Stroke


def nearest_on(route: Sequence[Point] | Stroke, points: Stroke) -> tuple[Stroke, Stroke, np.ndarray]:
    """Return for each point the nearest place on a polyline, the distance to it and the index of its leg."""
    corners = np.asarray(route, dtype=float)
    legs = corners[1:] - corners[:-1]
    offsets = points[:, None] - corners[:-1]
    shares = (
        (offsets * legs).sum(axis=2) / np.maximum((legs * legs).sum(axis=1), np.finfo(float).tiny)
    ).clip(0, 1)
    misses = offsets - shares[..., None] * legs
    distances = np.hypot(misses[..., 0], misses[..., 1])
    leg, rows = distances.argmin(axis=1), np.arange(len(points))
    return points - misses[rows, leg], distances[rows, leg], leg


def evenly(route: Sequence[Point] | Stroke, count: int) -> Stroke:
    """Return `count` points at equal steps along a polyline."""
    xy = np.array(route, dtype=float)
    travelled = np.concatenate([[0], np.hypot(*np.diff(xy, axis=0).T).cumsum()])
    stops = np.linspace(0, travelled[-1], count)
    return np.column_stack([np.interp(stops, travelled, column) for column in xy.T])
