"""Gathering the strokes of scattered writing into labels, by where they lie and by what they would say."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import exp, hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.text.lines import Extent, fractions, letter_height

Members = tuple[int, ...]
Boxes = NDArray[np.float64]
"""Rows of left, top, right and bottom."""

# A tie is the log odds that two strokes are in one label, by their places and their order alone.
SURE = 4.0
FRACTION = 3.0
HOPELESS = -4.0
NEIGHBOURS = 8
LONGEST = 40
"""Strokes in a label. A longer group is a remark, and is not read as a whole to see if it should be split."""


class Group(NamedTuple):
    members: Members
    chance: float
    """That these strokes, and no others, make one label."""


class _Tree(NamedTuple):
    """Strokes joined by their strongest ties first, with the best way to cut them into labels."""

    members: Members
    total: float
    """The weight of all the ways."""
    groups: list[Group]


def group_strokes(
    boxes: Sequence[Extent], order: Sequence[int], doubts: Sequence[float], sense: Callable[[Members], float]
) -> list[Group]:
    """Return the labels, each as indices of `boxes`.

    `order` is each stroke's place in the drawing, `doubts` the log odds against its being writing, and
    `sense` says how much some strokes read like a label, from above 0 to 1.
    """
    members: dict[int, Members] = {index: (index,) for index in range(len(boxes))}
    trees: dict[int, _Tree] = {}
    root = list(members)

    def tree(at: int) -> _Tree:
        own = members[at]
        return trees.pop(at, None) or _Tree(own, sense(own), [Group(own, 1.0)])

    for tie, a, b in sorted(_ties(boxes, order, doubts), reverse=True):
        a, b = sorted((root[a], root[b]), key=lambda at: -len(members[at]))
        if a == b or (tie < SURE and len(members[a]) + len(members[b]) > LONGEST):
            continue
        both = tuple(sorted(members[a] + members[b]))
        if tie < SURE:
            trees[a] = _joined(tree(a), tree(b), both, sense(both) * exp(tie), exp(tie))
        for index in members.pop(b):
            root[index] = a
        members[a] = both
    return sorted(
        group for at in members for group in (trees[at].groups if at in trees else [Group(members[at], 1.0)])
    )


def _joined(a: _Tree, b: _Tree, members: Members, whole: float, odds: float) -> _Tree:
    apart = a.total * b.total
    share = whole / (whole + apart)
    parts = [Group(group.members, group.chance * (1 - share)) for group in a.groups + b.groups]
    return _Tree(members, (whole + apart) / (1 + odds), [Group(members, share)] if share > 0.5 else parts)


def gaps(box: NDArray[np.float64], others: Boxes) -> NDArray[np.float64]:
    """Return the distance from a box to each of the others; 0 where they overlap."""
    apart = np.maximum(np.maximum(others[:, :2] - box[2:], box[:2] - others[:, 2:]), 0)
    return np.hypot(apart[:, 0], apart[:, 1])


def nearest(
    boxes: Boxes, reaches: Sequence[float], others: Boxes, count: int
) -> Iterator[list[tuple[float, int]]]:
    """For each box, yield the gaps to, and the indices of, the `count` nearest others within its reach."""
    order = np.argsort(others[:, 0], kind="stable")
    others = others[order]
    firsts = np.searchsorted(np.maximum.accumulate(others[:, 2]), boxes[:, 0] - reaches)
    pasts = np.searchsorted(others[:, 0], boxes[:, 2] + reaches, side="right")
    for box, reach, first, past in zip(boxes, reaches, firsts.tolist(), pasts.tolist(), strict=True):
        distances = gaps(box, others[first:past])
        closest = distances.argsort(kind="stable")[:count]
        pairs = zip(distances[closest].tolist(), order[first + closest].tolist(), strict=True)
        yield [(gap, index) for gap, index in pairs if gap <= reach]


def _ties(
    boxes: Sequence[Extent], order: Sequence[int], doubts: Sequence[float]
) -> list[tuple[float, int, int]]:
    writing = [box for box, doubt in zip(boxes, doubts, strict=True) if not doubt]
    usual = [
        letter_height(writing[max(index - 4, 0) : index + 5]) or 1.0 for index in range(len(writing) + 1)
    ]
    heights = [usual[before] for before in accumulate(not doubt for doubt in doubts)]
    corners = np.array([box[:4] for box in boxes])
    reaches = [2.5 * height for height in heights]
    near = enumerate(nearest(corners, reaches, corners, NEIGHBOURS))
    ties = {
        (a, b): _tie(boxes[a], boxes[b], heights[a], abs(order[a] - order[b])) - max(doubts[a], doubts[b])
        for a, b in {(min(a, b), max(a, b)) for a, others in near for _, b in others if a != b}
    }
    for bar, *parts in fractions(boxes, float(np.median(heights))):
        for part in parts:
            pair = min(bar, part), max(bar, part)
            if abs(order[bar] - order[part]) < 5:
                ties[pair] = max(ties.get(pair, HOPELESS), FRACTION - max(doubts[bar], doubts[part]) / 3)
    return [(tie, a, b) for (a, b), tie in ties.items() if tie > HOPELESS]


def _tie(a: Extent, b: Extent, usual_height: float, strokes_apart: int) -> float:
    height = min(max(a.height, b.height, 0.8 * usual_height), 1.4 * usual_height)
    across = max(a.left - b.right, b.left - a.right, 0) / height
    down = max(a.top - b.bottom, b.top - a.bottom, 0) / height
    is_dot = min(max(a.width, a.height), max(b.width, b.height)) < 0.4 * height
    step = abs(a.top + a.bottom - b.top - b.bottom) / 2 / height
    distance = hypot(across, down) if is_dot else hypot(across, 1.5 * down) + max(step - 0.5, 0)
    # Writing that is not level with its neighbour is left for the reader to judge.
    most = SURE - 0.5 if down > 0.1 and not is_dot else 9
    return min(6.5 - 5 * distance - (0 if strokes_apart == 1 else 1.5 if strokes_apart < 4 else 5), most)
