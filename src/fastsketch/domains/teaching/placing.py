"""Give each taught symbol its geometry and pins, before the structure rule joins them."""

from collections.abc import Mapping, Sequence

import numpy as np

from fastsketch.diagram import SymbolKind
from fastsketch.domains.teaching.course import Course
from fastsketch.ink.memory import remembering
from fastsketch.ink.strokes import Point, Run, Stroke, cut
from fastsketch.parse.findings import ungrouped
from fastsketch.parse.nets import connect_nets
from fastsketch.parse.stages import LINE, Findings, Group, Region
from fastsketch.parse.taught.variation import Path, as_path

_REACH = 0.27
"""How far from a symbol a wire may stop, as a share of the symbol's size."""
_MOST_LEADS = 16


def connect(
    course: Course, region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind]
) -> Findings:
    groups, taught = list(groups), [k for k, group in enumerate(groups) if course.is_new(group.label)]
    leads: list[list[Point]] = [[] for _ in taught]
    if taught and (course.base is None or course.base.is_wired):
        wires = ungrouped(region, [group for group in groups if group.label != LINE])
        for k, place in leads_to(region, wires, [groups[k] for k in taught]).values():
            leads[k].append(place)
    for k, own in zip(taught, leads, strict=True):
        groups[k] = _placed(course, region, groups[k], sorted(own)[:_MOST_LEADS])
    return (course.base.structure if course.base else connect_nets)(region, groups, kinds)


def _placed(course: Course, region: Region, group: Group, leads: list[Point]) -> Group:
    """A symbol that was taught without pins has one wherever a wire ends on it."""
    pattern = course.pattern(group.label)
    geometry, certainty = (
        (group.geometry, 1.0) if group.geometry else pattern.fit(cut(region.strokes, group.ink), leads)
    )
    pins = pattern.pins(geometry)
    return group._replace(geometry=geometry, pins=pins or tuple(leads), certainty=certainty if pins else 0.0)


@remembering
def _outreach(strokes: Sequence[Stroke]) -> tuple[Path, complex, float]:
    """Return some points of a symbol's ink, their mean, and how far they reach from it."""
    ink = as_path(np.concatenate(strokes))
    ink = ink[:: 1 + len(ink) // 200]
    return ink, complex(ink.mean()), float(np.abs(ink - ink.mean()).max())


def leads_to(region: Region, lines: Sequence[Run], symbols: Sequence[Group]) -> dict[int, tuple[int, Point]]:
    """Return the symbol and the place at which each end of a line arrives. Line k has ends 2k and 2k + 1."""
    ends = np.array(
        [complex(line.item(at, 0), line.item(at, 1)) for line in cut(region.strokes, lines) for at in (0, -1)]
    )
    arrivals: dict[int, tuple[float, int, complex]] = {}
    for k, symbol in enumerate(symbols if lines else ()):
        ink, middle, radius = _outreach(cut(region.strokes, symbol.ink))
        reach = 2 * _REACH * radius
        near = (np.abs(ends - middle) < radius + reach).nonzero()[0][: 8 * _MOST_LEADS]
        if not len(near):
            continue
        apart = np.abs(ends[near, None] - ink)
        gaps = dict(zip(near.tolist(), apart.min(axis=1).tolist(), strict=True))
        for (end, gap), place in zip(gaps.items(), ink[apart.argmin(axis=1)].tolist(), strict=True):
            # Of a stub or a blot with both ends at one symbol, only the nearer end counts.
            is_nearer = (gap, end) < (gaps.get(end ^ 1, reach), end ^ 1)
            if is_nearer and gap < min(reach, arrivals.get(end, (reach,))[0]):
                arrivals[end] = gap, k, place
    return {end: (k, (place.real, place.imag)) for end, (_, k, place) in arrivals.items()}
