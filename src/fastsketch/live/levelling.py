"""Making nearly level and nearly upright things exactly so."""

from dataclasses import replace
from math import pi, radians, tan

import numpy as np

from fastsketch.diagram import Geometry
from fastsketch.ink.strokes import Stroke, offsets_of
from fastsketch.kernels._polylines import nearest

_SLOPE = tan(radians(17))
"""A line this near to an axis was meant to follow it."""


def squared(geometry: Geometry, within: float) -> Geometry:
    """Turn to the nearest quarter, if that is `within` so many radians."""
    quarter = round(geometry.angle / (pi / 2)) * pi / 2
    return replace(geometry, angle=quarter) if abs(geometry.angle - quarter) <= within else geometry


def levelled(lines: list[Stroke], pins: Stroke, reach: float) -> list[Stroke]:
    """Level polylines that are joined to each other. Ends within `reach` of a pin or a line go onto it."""
    points, starts = np.concatenate(lines), offsets_of(lines)
    # On each axis, points with the same tie will share their coordinate.
    ties, is_pinned = np.tile(np.arange(len(points)), (2, 1)), np.zeros(len(points), bool)

    def tie(axis: int, a: int, b: int) -> None:
        ties[axis, ties[axis] == ties[axis, a]] = ties[axis, b]

    def constant_axes(first: int) -> list[int]:
        run = np.abs(points[first + 1] - points[first])
        return [axis for axis in (0, 1) if run[axis] <= _SLOPE * run[1 - axis]]

    ends = [(line, end) for line in range(len(lines)) for end in (starts[line], starts[line + 1] - 1)]
    for first in np.setdiff1d(np.arange(len(points)), starts - 1):
        for axis in constant_axes(first):
            tie(axis, first, first + 1)
    for own, end in ends:
        for other in (line for line in range(len(lines)) if line != own):
            (away,), (place,) = nearest(points[[end]], lines[other])
            corner = starts[other] + round(place)
            if away <= reach and np.hypot(*(points[corner] - points[end])) <= reach:
                tie(0, end, corner)
                tie(1, end, corner)
            elif away <= reach:
                for axis in constant_axes(min(starts[other] + int(place), starts[other + 1] - 2)):
                    tie(axis, end, corner)
    tips = np.array([end for _, end in ends])
    for pin in pins:
        away = np.hypot(*(points[tips] - pin).T)
        if away.min() <= reach:
            points[tips[away.argmin()]], is_pinned[tips[away.argmin()]] = pin, True
    for axis in (0, 1):
        for name in np.unique(ties[axis]):
            tied = ties[axis] == name
            points[tied & ~is_pinned, axis] = points[
                tied & is_pinned if is_pinned[tied].any() else tied, axis
            ].mean()
    return np.split(points, starts[1:-1])
