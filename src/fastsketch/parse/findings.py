"""What every structure rule does alike: groups to result items, and doubts in plain words."""

from cmath import phase
from collections.abc import Iterable, Sequence

import numpy as np

from fastsketch.diagram import Geometry, Problem, Symbol
from fastsketch.ink.strokes import Point, Runs, Stroke, cut, joined, whole, without
from fastsketch.kernels._tracing import extent
from fastsketch.parse.stages import LINE, MARK, WRITING, Group, Region

SURE = 0.8
"""A score below this is reported as a doubt."""
_READ_AS = {MARK: "not understood", LINE: "read as a line", WRITING: "read as writing"}


def is_symbol(group: Group) -> bool:
    return group.label not in (LINE, WRITING, MARK)


def points_of(region: Region, ink: Runs) -> Stroke:
    return np.concatenate([stroke[:, :2] for stroke in cut(region.strokes, ink)])


def box_of(region: Region, ink: Runs, axis: complex = 1, mirrored: bool = False) -> Geometry:
    """Return the box of some ink whose own x axis is `axis`."""
    axis = axis / abs(axis) if axis else 1
    left, top, right, bottom = extent(cut(region.strokes, ink), axis)
    center, size = complex(left + right, top + bottom) / 2 * axis, (right - left, bottom - top)
    return Geometry((center.real, center.imag), size, phase(axis), {"flip_y": 1.0} if mirrored else {})


def ungrouped(region: Region, groups: Iterable[Group]) -> Runs:
    taken = {run for group in groups for run in group.ink}
    left = [run for run in whole(region.strokes) if run not in taken]
    return without(left, taken) if left else ()


def leftover(groups: Iterable[Group]) -> Runs:
    return joined(run for group in groups if group.label == MARK for run in group.ink)


def as_symbol(
    id: str, group: Group, geometry: Geometry, pins: tuple[Point, ...] = (), nets: tuple[str, ...] = ()
) -> Symbol:
    label, score = group.ranking[0]
    return Symbol(id, label, group.ink, geometry, score, group.ranking[1:], group.variant, pins, nets)


def label_doubts(symbols: Sequence[Symbol], groups: Sequence[Group], sure: float = SURE) -> list[Problem]:
    """Report symbols that may be something else, and other ink that may be a symbol."""
    doubts = []
    for symbol in symbols:
        if symbol.score < sure:
            others = tuple(match.label for match in symbol.alternatives[:3] if match.score > 0.05)
            instead = " or ".join(map(spoken, others)) or "something else"
            message = f"This is read as {spoken(symbol.label)}, but it may be {instead}."
            doubts.append(Problem("unsure-symbol", message, symbol.ink, symbol.id, others))
    for group in groups:
        if len(group.ranking) > 1 and not is_symbol(group):
            guess = group.ranking[1].label
            message = (
                f"This ink is {_READ_AS[group.label]}. It may be {spoken(guess)}, unfinished or unclear."
            )
            doubts.append(Problem("unexplained-ink", message, group.ink, None, (guess,)))
    return doubts


def spoken(label: str) -> str:
    return f"{'an' if label[0] in 'aeiou' else 'a'} {label.replace('-', ' ')}"
