"""Groups of strokes, near in time or in space, that may be one shape."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from fastsketch.parse.wu.strokes import Strokes

Members = frozenset[int]
BRANCHES = 24
"""The most partial figures that are tried from one stroke."""
NESTING_REACH = 40
"""Figures whose first strokes are further apart in time than this are not joined."""


def candidates(strokes: Strokes, most_strokes: int) -> list[Members]:
    """Return every stroke alone, and the groups that leave no loose end."""
    # In a heap of overlapping strokes nearly every group is closed, so each source has a budget.
    budget = 300 + len(strokes) // 2
    closed = set(islice(_runs(strokes, most_strokes), budget))
    closed.update(
        figure
        for first in range(len(strokes))
        for figure in islice(_figures(strokes, first, 3 * most_strokes), 2)
    )
    leaning: dict[int, set[int]] = defaultdict(set)
    for stroke in range(len(strokes)):
        for other in strokes.rests[stroke][0]:
            leaning[other].add(stroke)
    barred = (
        more for group in sorted(closed, key=sorted) for more in _with_crossbars(strokes, group, leaning)
    )
    closed.update(islice(barred, budget))
    closed.update(islice(_nested(strokes, sorted(closed, key=sorted)), budget))
    return sorted(closed | {frozenset([stroke]) for stroke in range(len(strokes))}, key=sorted)


def _runs(strokes: Strokes, longest: int) -> Iterator[Members]:
    for first in range(len(strokes)):
        run, box = {first}, strokes.boxes[first]
        for stroke in range(first + 1, min(first + longest, len(strokes))):
            if max(box.gaps(strokes.boxes[stroke])) > box.diagonal + strokes.sizes[stroke]:
                break
            run.add(stroke)
            box = strokes.box(run)
            if strokes.loose_end(run) is None:
                yield frozenset(run)


def _figures(strokes: Strokes, first: int, longest: int) -> Iterator[Members]:
    """Follow loose ends from stroke to stroke until the figure closes, whenever its strokes were drawn."""
    waiting = [[first]]
    for _ in range(BRANCHES):
        if not waiting:
            break
        group = waiting.pop()
        rests = strokes.loose_end(group)
        if rests is None:
            yield frozenset(group)
        elif len(group) < longest:
            waiting += [[*group, other] for other in rests if other > first][1::-1]


def _with_crossbars(strokes: Strokes, group: Members, leaning: dict[int, set[int]]) -> Iterator[Members]:
    """Add strokes that rest on the figure at both ends: a late side, an inner edge or a second tracing."""
    size = strokes.box(group).diagonal
    bars = [
        stroke
        for stroke in {stroke for member in group for stroke in leaning.get(member, ())} - group
        if 0.08 * size < strokes.sizes[stroke] < 1.3 * size
        and all(
            any(k in group and gap < 0.1 * size for k, gap in end.items()) for end in strokes.rests[stroke]
        )
    ]
    if 0 < len(bars) < 8:
        yield from (group | {bar} for bar in bars)
        yield group | set(bars)


def _nested(strokes: Strokes, figures: list[Members]) -> Iterator[Members]:
    """Join figures with one inside the other, as in a frame or a donut."""
    boxes, firsts = [strokes.box(figure) for figure in figures], [min(figure) for figure in figures]
    widths = [box.width for box in boxes]
    for a, figure in enumerate(figures):
        for b in range(a + 1, min(a + NESTING_REACH, len(figures))):
            outer, inner = (a, b) if widths[a] > widths[b] else (b, a)
            if (
                firsts[b] - firsts[a] < NESTING_REACH
                and boxes[outer].holds(boxes[inner])
                and widths[inner] > 0.18 * widths[outer]
                and boxes[inner].height > 0.18 * boxes[outer].height
                and figure.isdisjoint(figures[b])
            ):
                yield figure | figures[b]
