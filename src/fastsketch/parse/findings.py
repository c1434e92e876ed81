"""What every structure rule does alike: groups to result items, and doubts in plain words."""

from collections.abc import Iterable, Sequence

import numpy as np

from fastsketch.diagram import Geometry, Problem, Symbol, ink_id
from fastsketch.ink.strokes import Point, Runs, Stroke, cut, joined, whole, without
from fastsketch.parse.stages import LINE, MARK, WRITING, Group, Region

SURE = 0.8
"""A score below this is reported as a doubt."""


def is_symbol(group: Group) -> bool:
    return group.label not in (LINE, WRITING, MARK)


def points_of(region: Region, ink: Runs) -> Stroke:
    return np.concatenate([stroke[:, :2] for stroke in cut(region.strokes, ink)])


def box_of(points: Stroke) -> Geometry:
    xs, ys = points.T
    x0, x1, y0, y1 = float(xs.min()), float(xs.max()), float(ys.min()), float(ys.max())
    return Geometry(((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0, y1 - y0))


def ungrouped(region: Region, groups: Iterable[Group]) -> Runs:
    return without(whole(region.strokes), [run for group in groups for run in group.ink])


def leftover(groups: Iterable[Group]) -> Runs:
    return joined(run for group in groups if group.label == MARK for run in group.ink)


def as_symbol(
    group: Group, geometry: Geometry, pins: tuple[Point, ...] = (), nets: tuple[str, ...] = ()
) -> Symbol:
    (label, score), id = group.ranking[0], ink_id("s", group.ink)
    return Symbol(id, label, group.ink, geometry, score, group.ranking[1:], group.variant, pins, nets)


def label_doubts(symbols: Sequence[Symbol], groups: Sequence[Group]) -> list[Problem]:
    """Report symbols that may be something else, and marks that may be symbols."""
    doubts = []
    for symbol in symbols:
        if symbol.score < SURE:
            others = tuple(match.label for match in symbol.alternatives[:3] if match.score > 0.05)
            instead = " or ".join(map(spoken, others)) or "something else"
            message = f"This is read as {spoken(symbol.label)}, but it may be {instead}."
            doubts.append(Problem("unsure-symbol", message, symbol.ink, symbol.id, others))
    for group in groups:
        if group.label == MARK and len(group.ranking) > 1:
            guess = group.ranking[1].label
            message = f"This ink is not understood. It may be {spoken(guess)}, unfinished or unclear."
            doubts.append(Problem("unexplained-ink", message, group.ink, None, (guess,)))
    return doubts


def spoken(label: str) -> str:
    return f"{'an' if label[0] in 'aeiou' else 'a'} {label.replace('-', ' ')}"
