"""The wires and pins of a region, not yet joined. Distances are in units of the usual symbol's size."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Geometry, SymbolKind
from fastsketch.ink.strokes import Run, Runs, cut
from fastsketch.ink.trace import STEPS_PER_UNIT, Trace, trace
from fastsketch.parse import findings
from fastsketch.parse.nets.pins import Pin, guessed_places, pins_at
from fastsketch.parse.proximity import Span, passing, stroke_spans
from fastsketch.parse.stages import LINE, MARK, Group, Region

SPECK = 0.12
_LARGEST_TERMINAL = 0.7


class Wiring(NamedTuple):
    groups: list[Group]
    """All that is not wire."""
    parts: list[Group]
    boxes: list[Geometry]
    pins: list[list[Pin]]
    terminals: list[Pin]
    """Small marks, such as the rings that show a gap to be meant."""
    traced: Trace
    wires: list[Span]
    runs: list[Run]
    """The caller's points of each wire. The ink under a part goes with the wire before it."""
    is_cut: list[bool]
    """For both ends of each wire, whether the pen went on."""


def lay_out(region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind]) -> Wiring:
    parts = [group for group in groups if findings.is_symbol(group)]
    boxes = [findings.box_of(region, part.ink) for part in parts]
    unit = median(max(box.size) for box in boxes) if boxes else None
    marks = {g.ink: findings.box_of(region, g.ink) for g in groups if g.label == MARK and unit}
    # A speck counts as wire, so that it joins a crossing under it. Anywhere else it touches nothing.
    dots = {ink for ink, box in marks.items() if max(box.size) < SPECK * (unit or 0)}
    groups = [group for group in groups if group.label != LINE and group.ink not in dots]
    wire_ink = findings.ungrouped(region, groups)
    traced = trace(cut(region.strokes, wire_ink) or [next(iter(region.strokes.values()))[:1]], unit)
    wires = stroke_spans(traced)[: len(wire_ink)]

    pins: list[list[Pin]] = []
    for index, (part, box) in enumerate(zip(parts, boxes, strict=True)):
        places, count = [traced.from_page(pin) for pin in part.pins], len(kinds[part.label].pins)
        if count and len(places) != count:
            ink = ((findings.points_of(region, part.ink) - traced.origin) / traced.unit) @ np.array([1, 1j])
            places = guessed_places(ink, traced.path[np.array(wires, np.intp).ravel()], count)
        pins.append(pins_at(index, places, traced.from_page(box.center), sum(box.size) / 4 / traced.unit))
    wires = _cut_under_parts(traced, wires, [(own[0].place, own[1].place) for own in pins if len(own) == 2])
    runs = _runs(traced, wires, wire_ink)
    is_cut = [end for stroke, first, past in runs for end in (first > 0, past < len(region.strokes[stroke]))]
    terminals = [
        Pin(index, (at := traced.from_page(box.center)), 0, at, min(box.size) / 2 / traced.unit)
        for index, (ink, box) in enumerate(marks.items(), len(parts))
        if ink not in dots and max(box.size) < _LARGEST_TERMINAL * traced.unit
    ]
    return Wiring(groups, parts, boxes, pins, terminals, traced, wires, runs, is_cut)


def _cut_under_parts(
    traced: Trace, wires: list[Span], pairs: Sequence[tuple[complex, complex]]
) -> list[Span]:
    """Break each wire that runs through the middle of a two-pin part, as when the part is drawn over it."""
    path, gaps = traced.path, defaultdict(list)
    middles = [(a + b) / 2 for a, b in pairs]
    for (a, b), middle, near in zip(pairs, middles, passing(traced, wires, middles, 0.3), strict=True):
        for wire, (_, foot) in near.items():
            if a != b and abs(((foot - middle) / (b - a)).real) < 0.15:
                first, last = wires[wire]
                at = first + int(abs(path[first : last + 1] - foot).argmin())
                half = 1 + int(0.35 * STEPS_PER_UNIT * abs(b - a))
                course = (path[min(at + 4, last)] - path[max(at - 4, first)]) / (b - a)
                if abs(course.real) > abs(course.imag):
                    gaps[wire].append((at - half, at + half))
    kept = []
    for wire, (first, last) in enumerate(wires):
        pieces = []
        for start, end in sorted(gaps.get(wire, ())):
            pieces.append((first, start))
            first = max(first, end)
        kept += [(a, b) for a, b in (*pieces, (first, last)) if b > a] or [wires[wire]]
    return kept


def _runs(traced: Trace, wires: Sequence[Span], ink: Runs) -> list[Run]:
    offsets = traced.offsets.tolist()
    strokes = [bisect_right(offsets, first) - 1 for first, _ in wires]
    starts = [
        traced.source.item(first) if k and strokes[k - 1] == strokes[k] else 0
        for k, (first, _) in enumerate(wires)
    ]
    runs = []
    for k, index in enumerate(strokes):
        stroke, first, past = ink[index]
        goes_on = k + 1 < len(strokes) and strokes[k + 1] == index
        runs.append((stroke, first + starts[k], first + starts[k + 1] + 1 if goes_on else past))
    return runs
