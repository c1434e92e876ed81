"""Strokes as checked arrays, and runs of their points."""

from collections.abc import Iterable, Mapping, Sized
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch.errors import InkError
from fastsketch.ink.limits import MAX_COORDINATE, MAX_POINTS, MAX_STROKES

Stroke = NDArray[np.float64]
"""C-contiguous, finite, of shape (n, 2) or (n, 3): x, y (down) and time in milliseconds."""
Run = tuple[int, int, int]
"""Stroke id, first point, one past the last point. Neighbouring runs may share their cut point."""
Runs = tuple[Run, ...]
Point = tuple[float, float]


class Pen(NamedTuple):
    """How a stroke looked. Recognition ignores it; exports carry it over."""

    color: str | None = None
    """As `#rrggbb`."""
    width: float | None = None
    """In the units of the ink."""


class Ink(list[Stroke]):
    """One page of strokes, with the pens of those that have one, by stroke index."""

    def __init__(self, strokes: Iterable[Stroke] = (), pens: Mapping[int, Pen] | None = None) -> None:
        super().__init__(strokes)
        self.pens = dict(pens or {})


def as_stroke(points: ArrayLike, index: int = 0) -> Stroke:
    """Return a checked copy of `points`. An empty stroke is allowed and holds no ink."""
    try:
        stroke = np.array(points, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InkError(f"stroke {index} is not a table of numbers: {error}") from None
    if stroke.shape == (0,):
        return stroke.reshape(0, 2)
    if stroke.ndim != 2 or stroke.shape[1] not in (2, 3):
        raise InkError(f"stroke {index} has shape {stroke.shape}; a stroke has shape (n, 2) or (n, 3)")
    if len(stroke) > MAX_POINTS:
        raise InkError(f"stroke {index} has {len(stroke):,} points; the limit is {MAX_POINTS:,}")
    if stroke.size and not np.abs(stroke).max() <= MAX_COORDINATE:
        point = int(np.argmin((np.abs(stroke) <= MAX_COORDINATE).all(axis=1)))
        cause = f"is beyond {MAX_COORDINATE:g}" if np.isfinite(stroke[point]).all() else "is NaN or infinite"
        raise InkError(f"stroke {index}, point {point} {cause}")
    return stroke


def as_ink(strokes: Iterable[ArrayLike]) -> Ink:
    """Return a checked copy of a page of strokes."""
    if not isinstance(strokes, Iterable) or isinstance(strokes, str | bytes | Mapping):
        raise InkError(f"ink is a sequence of strokes, not {type(strokes).__name__}")
    ink, points = Ink(pens=strokes.pens if isinstance(strokes, Ink) else None), 0
    for index, stroke in enumerate(strokes):
        if isinstance(stroke, Ink):
            raise InkError("this is a list of pages, as read_ink returns; pass one of them, such as pages[0]")
        ink.append(as_stroke(stroke, index))
        points += len(ink[-1])
        check_page_size(index + 1, points)
    return ink


def check_page_size(strokes: int, points: int) -> None:
    if strokes > MAX_STROKES:
        raise InkError(f"the page has more than {MAX_STROKES:,} strokes, which is the limit")
    if points > MAX_POINTS:
        raise InkError(f"the page has more than {MAX_POINTS:,} points, which is the limit")


def offsets_of(rows: Iterable[Sized]) -> NDArray[np.intp]:
    """Return where each row starts once they are laid end to end, and where the last one stops."""
    return np.fromiter(accumulate(map(len, rows), initial=0), np.intp)


def cut(strokes: Mapping[int, Stroke], runs: Iterable[Run]) -> list[Stroke]:
    """Return the points of each run."""
    return [strokes[stroke][first:past] for stroke, first, past in runs]


def joined(runs: Iterable[Run]) -> Runs:
    """Return the runs in drawing order, with those that touch or overlap made one."""
    merged: list[Run] = []
    for stroke, first, past in sorted(runs):
        if merged and merged[-1][0] == stroke and first <= merged[-1][2]:
            merged[-1] = (stroke, merged[-1][1], max(past, merged[-1][2]))
        else:
            merged.append((stroke, first, past))
    return tuple(merged)


def without(runs: Iterable[Run], taken: Iterable[Run]) -> Runs:
    """Return what is left of `runs`. What remains keeps the point at which it was cut, so it stays a line."""
    gaps: dict[int, list[Run]] = {}
    for run in sorted(taken):
        gaps.setdefault(run[0], []).append(run)
    left = []
    for stroke, first, past in runs:
        is_cut = False
        for _, start, end in gaps.get(stroke, ()):
            if start < past and end > first:
                if start > first:
                    left.append((stroke, first, start + 1))
                first, is_cut = end - 1, True
        if past - first > is_cut:
            left.append((stroke, first, past))
    return tuple(left)


def whole(strokes: Mapping[int, Stroke]) -> Runs:
    """Return a run for all of each stroke."""
    return tuple([(id, 0, len(stroke)) for id, stroke in strokes.items()])
