"""The shaft and the heads of a connector. Distances are in units of half a usual shape's short side."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from fastsketch.ink.trace import Trace
from fastsketch.parse.proximity import stroke_spans

Line = list[complex]
_LARGEST_HEAD = 1.6
_MOST_PARTS = 16


class Route(NamedTuple):
    line: Line
    tail_ink: float
    head_ink: float
    """How much arrowhead was drawn at the line's start, and at its end."""

    def backward(self) -> "Route":
        return Route(self.line[::-1], self.head_ink, self.tail_ink)


def polylines(traced: Trace, count: int) -> list[Line]:
    """Return the first `count` strokes by their corners, and enough other points to follow a curve."""
    kept = traced.corners()
    near_corner = np.convolve(kept, np.ones(17), "full")[8:-8] > 0
    kept[::24] |= ~near_corner[::24]
    kept[traced.offsets[:-1]] = kept[traced.offsets[1:] - 1] = True
    return [traced.path[a : b + 1][kept[a : b + 1]].tolist() for a, b in stroke_spans(traced)[:count]]


def length(line: Line) -> float:
    return sum([abs(b - a) for a, b in pairwise(line)])


def _cosine(before: complex, at: complex, after: complex) -> float:
    turn = (after - at) * (at - before).conjugate()
    return turn.real / (abs(turn) or 1)


def _without_head(line: Line) -> tuple[Line, float]:
    """Cut off a head that was drawn without lifting the pen; return the rest and the head's length."""
    along = list(accumulate([abs(b - a) for a, b in pairwise(line)], initial=0.0))
    tip = turns = 0
    for k in range(len(line) - 2, 0, -1):
        if abs(line[k] - line[-1]) > 1.5 * _LARGEST_HEAD:
            break
        room = min(_LARGEST_HEAD, 0.8 * abs(line[k] - line[0]))
        if _cosine(*line[k - 1 : k + 2]) < -0.25 and max(abs(z - line[k]) for z in line[k:]) < room:
            tip, turns = k, turns + 1
    if not tip:
        return line, 0.0
    drawn = along[-1] - along[tip]
    is_hook = turns < 2 and drawn < max(0.06 * along[-1], 0.25)
    return line[: tip + 1], 0.0 if is_hook else drawn


def route_of(lines: Sequence[Line]) -> Route:
    """Chain a connector's strokes into one shaft, and measure the ink that is left at each end."""
    spans = [
        abs(line[-1] - line[0]) * (1.4 if k == 0 else 1) + 0.1 * length(line) for k, line in enumerate(lines)
    ]
    order = sorted(range(len(lines)), key=spans.__getitem__, reverse=True)[:_MOST_PARTS]
    shaft, head_ink = _without_head(lines[order[0]])
    shaft, tail_ink = _without_head(shaft[::-1])
    route, rest = Route(shaft[::-1], tail_ink, head_ink), [lines[k] for k in order[1:]]
    while rest and (longer := _extended(route, rest)):
        route = longer
    ink = [route.tail_ink, route.head_ink]
    for line in rest:
        gaps = [min(abs(z - end) for z in line) for end in (route.line[0], route.line[-1])]
        if min(gaps) < 0.8 and abs(line[-1] - line[0]) < 2 * _LARGEST_HEAD:
            ink[gaps[1] <= gaps[0]] += length(line)
    return Route(route.line, *(amount if amount > 0.15 else 0.0 for amount in ink))


def _extended(route: Route, rest: list[Line]) -> Route | None:
    """Add to the shaft, and take from `rest`, the longest stroke that goes on from one of its ends."""
    for index, stroke in enumerate(rest):
        for backward, shaft in enumerate((route.line, route.line[::-1])):
            for line in (stroke, stroke[::-1]):
                gap, reach = abs(line[0] - shaft[-1]), abs(line[-1] - line[0])
                if gap < min(0.6, 0.5 * reach):
                    cosine = _cosine(shaft[-2], shaft[-1], shaft[-1] + line[-1] - line[0])
                    if cosine > 0.75 or (cosine > -0.3 and reach > 0.8) or reach > 2 * _LARGEST_HEAD:
                        del rest[index]
                        more, head_ink = _without_head(line)
                        longer = Route(
                            shaft + more[1:], route.head_ink if backward else route.tail_ink, head_ink
                        )
                        return longer.backward() if backward else longer
    return None
