"""Making shapes level, equal and aligned where they nearly are."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Connector, Geometry, Symbol

Floats = NDArray[np.float64]

_LEVEL = math.radians(10)
_SAME_SIZE = math.log(1.25)
_SQUARE = math.log(1.08)
_IN_LINE = 0.2
"""How far apart the centres of aligned shapes may have been, as a share of the smaller shape."""
_IN_LINE_IF_JOINED = 0.45


def aligned(symbols: Sequence[Symbol], connectors: Sequence[Connector]) -> list[Geometry]:
    """Return each symbol's tidy geometry. Shapes that were apart stay apart."""
    if not symbols:
        return []
    level = [replace(symbol.geometry, angle=_levelled(symbol.geometry.angle)) for symbol in symbols]
    sizes = _equal_sizes(symbols)
    drawn = np.array([bounds(geometry) for geometry in level])
    index = {symbol.id: number for number, symbol in enumerate(symbols)}
    joined = [
        (index[c.source], index[c.target]) for c in connectors if c.source in index and c.target in index
    ]
    centres = np.array([geometry.center for geometry in level], dtype=float)
    for axis in (0, 1):
        centres[:, axis] = _in_line(centres[:, axis], drawn[:, axis + 2] - drawn[:, axis], joined)
    moved = [replace(g, center=tuple(c)) for g, c in zip(level, centres.tolist(), strict=True)]
    tidy = [replace(g, size=tuple(size)) for g, size in zip(moved, sizes.tolist(), strict=True)]
    # A shape that would run into another first gives up its new size, and then its new place.
    while clashing := [
        n for n in _clashing(drawn, np.array([bounds(g) for g in tidy])) if tidy[n] != level[n]
    ]:
        for number in clashing:
            tidy[number] = level[number] if tidy[number] == moved[number] else moved[number]
    return tidy


def bounds(geometry: Geometry) -> tuple[float, float, float, float]:
    """Return left, top, right and bottom."""
    (x, y), (width, height) = geometry.center, geometry.size
    cos, sin = abs(math.cos(geometry.angle)), abs(math.sin(geometry.angle))
    across, down = (width * cos + height * sin) / 2, (width * sin + height * cos) / 2
    return x - across, y - down, x + across, y + down


def median(values: Sequence[float]) -> float:
    """`np.median` imports `numpy.ma`, which takes longer than tidying ten flowcharts."""
    ranked = sorted(values)
    return (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2


def _levelled(angle: float) -> float:
    nearest = round(angle / (math.pi / 2)) * (math.pi / 2)
    return nearest if abs(angle - nearest) <= _LEVEL else angle


def _equal_sizes(symbols: Sequence[Symbol]) -> Floats:
    sizes = np.maximum([symbol.geometry.size for symbol in symbols], np.finfo(float).tiny)
    logs = np.log(sizes)
    families = defaultdict(list)
    for number, symbol in enumerate(symbols):
        is_square = abs(logs[number, 0] - logs[number, 1]) <= _SQUARE
        if is_square:
            sizes[number], logs[number] = sizes[number].mean(), logs[number].mean()
        families[symbol.label, is_square].append(number)
    for members in map(np.array, families.values()):
        for axis in (0, 1):
            for group in _clusters(logs[members, axis], np.full(len(members), _SAME_SIZE), []):
                sizes[members[group], axis] = sizes[members[group], axis].mean()
    return sizes


def _in_line(centres: Floats, extents: Floats, joined: list[tuple[int, int]]) -> Floats:
    result = centres.copy()
    for group in _clusters(centres, _IN_LINE * extents, joined):
        result[group] = median(centres[group].tolist())
    return result


def _clusters(values: Floats, reach: Floats, joined: list[tuple[int, int]]) -> list[list[int]]:
    """Group near values, the nearest first. Joined pairs go before the others and may be further apart."""
    order, value, near = np.argsort(values, kind="stable").tolist(), values.tolist(), reach.tolist()
    wider = _IN_LINE_IF_JOINED / _IN_LINE
    pairs = [(0, abs(value[a] - value[b]), a, b, wider * (near[a] + near[b]) / 2) for a, b in joined]
    pairs += [(1, value[b] - value[a], a, b, min(near[a], near[b])) for a, b in pairwise(order)]
    group_of = list(range(len(value)))
    groups = {number: ([number], value[number], value[number]) for number in group_of}
    for rank, gap, a, b, allowed in sorted(pairs):
        if group_of[a] == group_of[b] or gap > allowed:
            continue
        small, large = sorted((group_of[a], group_of[b]), key=lambda group: len(groups[group][0]))
        low, high = min(groups[small][1], groups[large][1]), max(groups[small][2], groups[large][2])
        # A long chain of joined shapes drifts as it is drawn, so it may spread further than one pair.
        if high - low <= allowed * (1 if rank else 2):
            for member in groups[small][0]:
                group_of[member] = large
            groups[large] = (groups[large][0] + groups.pop(small)[0], low, high)
    return [members for members, _, _ in groups.values()]


def _clashing(before: Floats, after: Floats) -> list[int]:
    """Return the shapes that have lost over half of their gap to another shape."""
    order = np.argsort(after[:, 0])
    reach = np.searchsorted(after[order, 0], after[order, 2] + np.abs(after - before).max() * 2, side="right")
    found: set[int] = set()
    for rank, number in enumerate(order.tolist()):
        others = order[rank + 1 : reach[rank]]
        was, now = (
            np.maximum(b[others, :2] - b[number, 2:], b[number, :2] - b[others, 2:]).max(axis=1)
            for b in (before, after)
        )
        if len(close := others[(was > 0) & (now < was / 2)]):
            found.update([number, *close.tolist()])
    return sorted(found)
