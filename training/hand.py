"""A generated hand that draws formal polylines with a person's faults.

rng = np.random.default_rng(0)
hand = Hand.random(rng)               # one writer
strokes = hand.draw(polylines, rng)   # one symbol: (n, 3) strokes, each timed from 0
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numba
import numpy as np

from fastsketch.ink.strokes import Stroke

CORNER = 0.45
"""Radians of turn at a vertex, above which the pen slows and may lift."""
TICK_MS = 8.0


@dataclass(frozen=True, slots=True)
class Hand:
    """One writer's habits. Lengths are shares of the symbol's size, and chances run from 0 to 1."""

    wobble: float = 0.04
    """How far corners stray and sides bow, as a share of the side."""
    warp: float = 0.04
    """The smooth bending of the whole symbol."""
    slant: float = 0.0
    """The usual shear, x by y."""
    rounding: float = 0.3
    """0 stops at each corner; 1 sweeps through it."""
    overshoot: float = 0.035
    """How far an end runs past its mark or falls short of it."""
    hooks: float = 0.15
    overtracing: float = 0.05
    lifts: float = 0.2
    """The chance of lifting the pen at a corner."""
    joins: float = 0.5
    """The chance of keeping the pen down where the next line starts."""
    disorder: float = 0.5
    """The chance of drawing the parts in any order and direction."""
    samples: float = 22.0
    """Points on a line as long as the symbol; fewer for a quick hand."""
    tremor: float = 0.001

    @classmethod
    def random(cls, rng: np.random.Generator, mess: float = 1.0) -> "Hand":
        """Return a writer. `mess` scales the faults: 0.5 is careful and 1.5 is hasty."""
        mess *= rng.uniform(0.5, 1.4)
        wobble, warp, rounding, overshoot, hooks, twice, lifts, joins, disorder, pace, tremor = rng.random(11)
        return cls(
            wobble=mess * (0.02 + 0.04 * wobble),
            warp=mess * (0.015 + 0.045 * warp),
            slant=mess * rng.normal(0, 0.035),
            rounding=min(mess * rounding**2, 1.0),
            overshoot=mess * (0.012 + 0.05 * overshoot),
            hooks=0.6 * hooks**2,
            overtracing=0.2 * twice**3,
            lifts=0.9 * lifts**3,
            joins=joins,
            disorder=disorder,
            samples=12 * 3**pace,
            tremor=mess * 0.003 * tremor**2,
        )

    def draw(
        self, polylines: Sequence[Stroke], rng: np.random.Generator, size: float | None = None
    ) -> list[Stroke]:
        """Draw one symbol where it stands. `size` scales the faults; it defaults to the symbol's own."""
        lines = [np.ascontiguousarray(line[:, :2], dtype=np.float64) for line in polylines]
        box = _box(np.concatenate(lines))
        size = size or _size(box)
        parts = [part for line in lines for part in self._split(line, rng)]
        if rng.random() < self.disorder:
            parts = [parts[k][:: 1 if rng.random() < 0.5 else -1] for k in rng.permutation(len(parts))]
        parts = self._joined(parts, rng, size)
        if rng.random() < self.overtracing:
            again = parts[rng.integers(len(parts))]
            first = rng.integers(max(len(again) - 1, 1))
            parts.append(again[first : first + max(2, rng.integers(len(again) + 1))])
        strokes = [self.trace(part, rng, size) for part in parts]
        bends = rng.normal(0, self.warp, 10)
        for stroke in strokes:
            _bend(stroke, box, bends, self.slant)
        return strokes

    def trace(self, polyline: Stroke, rng: np.random.Generator, size: float) -> Stroke:
        """Draw a polyline as one stroke in its own direction, as for a wire or an arrow's shaft."""
        line = np.ascontiguousarray(polyline[:, :2], dtype=np.float64)
        faults = self.wobble, self.rounding, self.overshoot, self.hooks, self.samples, self.tremor
        return _trace(line, float(size), *map(float, faults), int(rng.random() * 2**31))

    def _split(self, line: Stroke, rng: np.random.Generator) -> list[Stroke]:
        line, cuts = _plan(line, self.lifts, self.overtracing, int(rng.random() * 2**31))
        return [line[first : last + 1] for first, last in pairwise(cuts)]

    def _joined(self, parts: list[Stroke], rng: np.random.Generator, size: float) -> list[Stroke]:
        joined = parts[:1]
        for part in parts[1:]:
            (x0, y0), (x1, y1) = joined[-1][-1].tolist(), part[0].tolist()
            if abs(x1 - x0) + abs(y1 - y0) < 0.06 * size and rng.random() < self.joins * (1 - self.lifts):
                joined[-1] = np.concatenate([joined[-1], part])
            else:
                joined.append(part)
        return joined


def _size(box: tuple[float, float, float, float]) -> float:
    """A thin symbol is drawn with the care that its short side needs."""
    short, long = sorted(box[2:])
    return 2 * (max(short, 0.15 * long) * long) ** 0.5 or 1.0


@numba.njit(cache=True)
def _box(points: Stroke) -> tuple[float, float, float, float]:
    """Return the centre and the half sides."""
    x0, x1, y0, y1 = points[:, 0].min(), points[:, 0].max(), points[:, 1].min(), points[:, 1].max()
    return (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2


@numba.njit(cache=True)
def _bend(stroke: Stroke, box: tuple[float, float, float, float], bends: Stroke, slant: float) -> None:
    cx, cy, wide, high = box
    long = max(wide, high, 1e-12)
    wide, high = max(wide, 0.2 * long), max(high, 0.2 * long)
    for point in stroke:
        u, v = (point[0] - cx) / wide, (point[1] - cy) / high
        terms = (u, v, u * v, 0.7 * (u * u - 0.5), 0.7 * (v * v - 0.5))
        point[0] -= slant * v * min(wide, high)
        for k in range(5):
            point[0] += bends[k] * terms[k] * min(wide, 1.5 * high)
            point[1] += bends[5 + k] * terms[k] * min(high, 1.5 * wide)


@numba.njit(cache=True)
def _as_path(line: Stroke) -> Stroke:
    """Return the vertices as complex numbers, without repeats."""
    path, count = np.empty(len(line), np.complex128), 0
    tiny = 1e-7 * max(_box(line)[2:])
    for k in range(len(line)):
        path[count] = complex(line[k, 0], line[k, 1])
        if count == 0 or abs(path[count] - path[count - 1]) > tiny:
            count += 1
    return path[:count]


@numba.njit(cache=True)
def _corners(path: Stroke) -> list[int]:
    """Return both ends and the sharp vertices between them."""
    corners = [0]
    for k in range(1, len(path) - 1):
        turn = (path[k + 1] - path[k]) * (path[k] - path[k - 1]).conjugate()
        if turn.real < np.cos(CORNER) * abs(turn):
            corners.append(k)
    corners.append(len(path) - 1)
    return corners


@numba.njit(cache=True)
def _plan(line: Stroke, lifts: float, overtracing: float, seed: int) -> tuple[Stroke, list[int]]:
    """Choose where a loop starts and how far it runs on, and the vertices at which the pen lifts."""
    np.random.seed(seed)  # noqa: NPY002
    path = _as_path(line)
    count, start, sides = len(path), 0, len(path)
    corners = _corners(path)
    if count > 3 and abs(path[0] - path[-1]) < 1e-6 * abs(path[1] - path[0]):
        sides = count - 1
        start = corners[int(_uniform() * (len(corners) - 1))]
        if len(corners) == 2 or _uniform() < 0.15:
            start = int(_uniform() * sides)
        if _uniform() < (0.6 if len(corners) == 2 else 2 * overtracing):
            count += int(sides * (0.25 * _uniform() ** 2 - 0.04) + 0.5 + (len(corners) > 2) * _uniform())
    planned = np.empty((count, 2))
    for k in range(count):
        planned[k, 0], planned[k, 1] = path[(start + k) % sides].real, path[(start + k) % sides].imag
    corners = _corners(_as_path(planned))
    cuts = [0]
    for corner in corners[1:-1]:
        if _uniform() < lifts * min(1.0, 8 / len(corners)):
            cuts.append(corner)
    if len(corners) == 2 and count > 16 and _uniform() < 0.4 * lifts:
        cuts.append(int(count * (0.3 + 0.4 * _uniform())))
    cuts.append(count - 1)
    return planned, cuts


@numba.njit(cache=True)
def _uniform() -> float:
    return np.random.random()  # noqa: NPY002


@numba.njit(cache=True)
def _normal() -> float:
    return np.random.standard_normal()  # noqa: NPY002


@numba.njit(cache=True)
def _scatter() -> complex:
    return complex(_normal(), _normal())


@numba.njit(cache=True)
def _follow(path: Stroke, size: float, wobble: float, rounding: float, samples: float) -> list[complex]:
    """Sample the path from corner to corner, slowing at each, missing it a little and bowing between."""
    along = np.zeros(len(path))
    for k in range(1, len(path)):
        along[k] = along[k - 1] + abs(path[k] - path[k - 1])
    corners = _corners(path)
    stray = 0.6 * wobble * min(along[corners[1]], size) * _scatter()
    points, vertex = [path[0] + stray], 0
    for side in range(len(corners) - 1):
        first, last = corners[side], corners[side + 1]
        length = along[last] - along[first]
        following = along[corners[side + 2]] - along[last] if side + 2 < len(corners) else length
        was, stray = stray, 0.6 * wobble * min((length * following) ** 0.5, size) * _scatter()
        bow = 0.6 * wobble * min(length, size)
        waves = (bow * _normal(), 0.5 * bow * _normal(), 0.3 * bow * _normal(), 0.2 * bow * _normal())
        count = 3 + int(samples * (length / size) ** 0.7 * (0.75 + 0.5 * _uniform()))
        ease = (1 - 0.7 * rounding) * min(1.0, 2 * size / length)
        for step in range(1, count + 1):
            u = step / count
            u += ease * (u * u * (3 - 2 * u) - u)
            reach = along[first] + u * length
            while vertex + 1 < last and along[vertex + 1] < reach:
                vertex += 1
            heading = (path[vertex + 1] - path[vertex]) / abs(path[vertex + 1] - path[vertex])
            aside = 0.0
            for k in range(4):
                aside += waves[k] * np.sin(np.pi * u * (k + 1 + (k > 1) * int(length / size)))
            points.append(
                path[vertex] + heading * complex(reach - along[vertex], aside) + was + (stray - was) * u
            )
        vertex = last
    return points


@numba.njit(cache=True)
def _finish(points: list[complex], reach: float, hook: float) -> None:
    """Run the end of a stroke on by `reach`, or stop it short, and flick it by `hook`."""
    back = points[max(len(points) - 4, 0)]
    heading = (points[-1] - back) / max(abs(points[-1] - back), 1e-300)
    mark = points[-1]
    while len(points) > 3 and abs(points[-1] - mark) < -reach:
        points.pop()
    if reach > 0:
        points.append(mark + 0.6 * reach * heading)
        points.append(mark + reach * heading)
    if hook > 0:
        turn = np.exp(1j * (0.5 + 0.5 * _uniform()) * (1 if _uniform() < 0.5 else -1))
        for _ in range(3):
            heading *= turn
            points.append(points[-1] + hook / 3 * heading)


@numba.njit(cache=True)
def _trace(
    line: Stroke,
    size: float,
    wobble: float,
    rounding: float,
    overshoot: float,
    hooks: float,
    samples: float,
    tremor: float,
    seed: int,
) -> Stroke:
    np.random.seed(seed)  # noqa: NPY002
    path = _as_path(line)
    points = [path[0]]
    if len(path) > 1:
        points = _follow(path, size, wobble, rounding, samples)
        length = 0.0
        for k in range(1, len(path)):
            length += abs(path[k] - path[k - 1])
        for _ in range(2):
            hook = min(0.05 * length, 0.12 * size) * _uniform() if _uniform() < hooks else 0.0
            _finish(points, overshoot * min(size, 1.5 * length) * (_normal() + 0.2), hook)
            points.reverse()
        for _ in range(2):
            before = points[0]
            for k in range(1, len(points) - 1):
                before, points[k] = (
                    points[k],
                    points[k] + 0.3 * rounding * (before + points[k + 1] - 2 * points[k]),
                )
    stroke = np.empty((len(points), 3))
    for k in range(len(points)):
        point = points[k] + tremor * size * _scatter()
        stroke[k, 0], stroke[k, 1], stroke[k, 2] = point.real, point.imag, k * TICK_MS
    return stroke
