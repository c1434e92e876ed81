"""Small geometry on polylines, and checks on the positions that callers give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch.diagram import Geometry
from fastsketch.errors import InkError
from fastsketch.ink.limits import MAX_COORDINATE
from fastsketch.ink.strokes import Point, Stroke, as_stroke
from fastsketch.kernels._polylines import nearest

Floats = NDArray[np.float64]
MAX_PATH_POINTS = 20_000
"""Points in the path of a gesture or an eraser."""


def as_numbers(value: ArrayLike, count: int, name: str) -> Floats:
    try:
        numbers = np.array(value, dtype=np.float64).reshape(count)
    except (TypeError, ValueError, OverflowError):
        raise InkError(f"{name} must be {'a number' if count == 1 else f'{count} numbers'}") from None
    if not (np.abs(numbers) <= MAX_COORDINATE).all():
        raise InkError(f"{name} must be finite and within {MAX_COORDINATE:g}")
    return numbers


def as_number(value: ArrayLike, name: str) -> float:
    return float(as_numbers(value, 1, name)[0])


def as_length(value: ArrayLike, name: str) -> float:
    length = as_number(value, name)
    if length <= 0:
        raise InkError(f"{name} must be above 0")
    return length


def as_size(value: ArrayLike, name: str) -> Point:
    """Return a width and a height from both, or from one number for both."""
    width, height = as_numbers((value, value) if np.isscalar(value) else value, 2, name)  # type: ignore[arg-type]
    return as_length(width, name), as_length(height, name)


def as_path(points: ArrayLike) -> Stroke:
    path = as_stroke(points)[:, :2]
    if not 0 < len(path) <= MAX_PATH_POINTS:
        raise InkError(f"a path has from 1 to {MAX_PATH_POINTS:,} points, not {len(path):,}")
    return path


def as_points(xy: Floats) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in xy.tolist())


def steps(line: Stroke) -> Floats:
    return np.hypot(*(line[1:, :2] - line[:-1, :2]).T)


def extent(points: Stroke) -> float:
    """Return the longer side of the box round `points`."""
    return float(np.ptp(points[:, :2], axis=0).max())


def at(line: Stroke, indices: Floats | list[float]) -> Stroke:
    """Return the places at fractional indices; whole ones give the exact points."""
    return np.column_stack([np.interp(indices, np.arange(len(line)), column) for column in line.T])


def spread(lines: Sequence[Stroke], count: int = 64) -> Stroke:
    """Return `count` points evenly spaced along the lines, so that shares of them are shares of length."""
    points = np.concatenate([line[:, :2] for line in lines])
    lengths = np.concatenate([np.append(0.0, steps(line)) for line in lines]).cumsum()
    return at(
        points, np.interp((np.arange(count) + 0.5) * lengths[-1] / count, lengths, np.arange(len(points)))
    )


def distances(points: Stroke, lines: Sequence[Stroke]) -> Floats:
    return np.min([nearest(points, line)[0] for line in lines], axis=0)


def snapped(point: ArrayLike, lines: Sequence[Stroke]) -> Floats:
    """Return the place on the lines that is nearest to `point`."""
    found = [nearest(np.array([point], dtype=np.float64), line)[:, 0] for line in lines]
    best = int(np.argmin([distance for distance, _ in found]))
    return at(lines[best][:, :2], [found[best][1]])[0]


def simplified(line: Stroke, tolerance: float) -> Stroke:
    """Keep the ends and the corners that stand out by more than `tolerance` (Douglas and Peucker)."""
    kept, spans = {0, len(line) - 1}, [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        off = nearest(line[first : last + 1], line[[first, last]])[0]
        if off.max() > tolerance and first < (corner := first + int(off.argmax())) < last:
            kept.add(corner)
            spans += [(first, corner), (corner, last)]
    return line[sorted(kept), :2]


def corners(geometry: Geometry) -> Stroke:
    along, across = np.cos(geometry.angle), np.sin(geometry.angle)
    box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * geometry.size / 2
    return box @ [[along, across], [-across, along]] + geometry.center
