"""One event for each kernel: its sizes, its inputs, its target, and how an answer is judged."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from bench.race import ink
from bench.race.peers import MAX_SEGMENTS, PEERS, Arguments, Entry
from fastsketch import kernels
from fastsketch.ink.strokes import Stroke
from tests.kernels import references

SINGLE = 1e-4
"""The relative error allowed where a peer works in single precision."""


class Event(NamedTuple):
    kernel: str
    target: float
    """The fastest peer's time over fastsketch's."""
    counts: dict[int, int]
    """How many inputs there are of each size."""
    inputs: Callable[[list[ink.Drawing], int, int], Iterable[Arguments]]
    is_right: Callable[..., bool]
    """Takes an answer, then the kernel's arguments."""
    unit: str = "points"

    def entries(self) -> list[Entry]:
        return [Entry("fastsketch", getattr(kernels, self.kernel)), *PEERS[self.kernel]]


def timed_strokes(drawings: list[ink.Drawing], n: int, count: int) -> list[Arguments]:
    return [(stroke,) for stroke in ink.strokes(drawings, n, count)]


def plain_strokes(drawings: list[ink.Drawing], n: int, count: int) -> list[Arguments]:
    return [(stroke[:, :2].copy(),) for stroke in ink.strokes(drawings, n, count)]


def curved_strokes(drawings: list[ink.Drawing], n: int, count: int) -> list[Arguments]:
    """The peer divides by zero on ink that is exactly straight."""
    return [(xy,) for (xy,) in plain_strokes(drawings, n, count) if references.line(xy)[2] > 1e-3]


def stroke_pairs(drawings: list[ink.Drawing], n: int, count: int) -> Iterable[Arguments]:
    """Unlike strokes, laid over each other."""
    return pairwise(xy - xy.mean(axis=0) for (xy,) in plain_strokes(drawings, n, count + 1))


def size_of(points: Stroke) -> float:
    return float(np.hypot(*np.ptp(points[:, :2], axis=0)))


def line_is_right(line: Any, xy: Stroke) -> bool:
    dx, dy = line.direction
    rms = np.sqrt(np.mean(((xy - line.point) @ [-dy, dx]) ** 2)) / np.hypot(dx, dy)
    return abs(rms - references.line(xy)[2]) <= SINGLE * size_of(xy)


def box_is_right(box: Any, xy: Stroke) -> bool:
    return abs(box.area - np.prod(references.box_size(xy))) <= SINGLE * size_of(xy) ** 2


def arc_is_right(arc: Any, xy: Stroke) -> bool:
    center, radius, _ = references.arc(xy)
    return radius > 1e6 * size_of(xy) or np.hypot(*(center - arc.center)) <= 1e-6 * radius


def chamfer_is_right(distance: float, a: Stroke, b: Stroke) -> bool:
    expected = (KDTree(a).query(b)[0].mean() + KDTree(b).query(a)[0].mean()) / 2
    return abs(distance - expected) <= 1e-9 * expected


def match_is_right(match: Any, a: Stroke, b: Stroke) -> bool:
    return abs(match.cost - references.least_cost(references.pairing_costs(a, b))) <= SINGLE


def cuts_are_right(cuts: Any, xyt: Stroke) -> bool:
    """No cuts are the one right answer, but each piece must be near a line or an arc.

    The peer gives a polygon and no indices, so it need only span the stroke.
    """
    if hasattr(cuts, "polygon"):
        return abs(size_of(cuts.polygon) - size_of(xyt)) <= 3 + 0.05 * size_of(xyt)
    if cuts[0] != 0 or cuts[-1] != len(xyt) - 1 or (np.diff(cuts) <= 0).any():
        return False
    pieces = (xyt[first : last + 1, :2] for first, last in pairwise(cuts))
    worst = max(min(kernels.fit_line(xy).rms, kernels.fit_arc(xy).rms) for xy in pieces)
    return worst <= 1 + 0.1 * size_of(xyt)


def sweep_is_right(sweep: Any, points: Stroke, offsets: np.ndarray) -> bool:
    """Only the start of a long sketch is checked, since the reference is slow."""
    segments = [points[a:b] for a, b in pairwise(offsets[: 3 * MAX_SEGMENTS + 7])]
    if hasattr(sweep, "areas"):  # the peer stops at the boxes
        windows = (np.concatenate(segments[:past]) for past in range(2, MAX_SEGMENTS + 2))
        pairs = zip(sweep.areas, windows, strict=False)
        return all(abs(a - np.prod(references.box_size(xy))) <= SINGLE * size_of(xy) ** 2 for a, xy in pairs)
    sure = len(segments) if len(segments) == len(offsets) - 1 else MAX_SEGMENTS + 4
    expected = [window for window in references.sweep(segments, MAX_SEGMENTS) if window[1] <= sure]
    return sorted((first, past) for first, past in sweep.windows if past <= sure) == expected


STROKES = {30: 1000, 300: 200, 3000: 40}
EVENTS = {
    event.kernel: event
    for event in (
        Event("fit_line", 2, STROKES, plain_strokes, line_is_right),
        Event("oriented_box", 2, STROKES, plain_strokes, box_is_right),
        Event("fit_arc", 10, {30: 300, 300: 200, 3000: 40}, curved_strokes, arc_is_right),
        Event("chamfer", 2, {30: 500, 300: 60, 3000: 4}, stroke_pairs, chamfer_is_right),
        Event("match_shapes", 5, {30: 40, 100: 20, 300: 4}, ink.outlines, match_is_right),
        Event("segment_points", 0.5, STROKES, timed_strokes, cuts_are_right),
        Event("sweep_candidates", 10, {30: 60, 300: 8, 3000: 1}, ink.sketches, sweep_is_right, "segments"),
    )
}
