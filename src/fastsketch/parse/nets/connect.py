"""From the groups of a wired diagram to its symbols, wires and nets."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import median

import numpy as np

from fastsketch.diagram import Match, Problem, Symbol, SymbolKind, Text, Wire, ink_id
from fastsketch.ink.strokes import Point, Run, Runs, cut, joined
from fastsketch.ink.trace import STEPS_PER_UNIT, Trace, trace
from fastsketch.parse import findings
from fastsketch.parse.nets.pins import Pin, guessed_places, pins_at
from fastsketch.parse.nets.wiring import TOUCH, cut_under_parts, trace_nets
from fastsketch.parse.proximity import Span, stroke_spans
from fastsketch.parse.stages import LINE, MARK, WRITING, Findings, Group, Region

Placer = Callable[[str, Point, tuple[Point, ...]], tuple[complex, bool]]
"""From a symbol's label, centre and pins to its own x axis, and whether it is mirrored."""
_SURE_ANYWHERE, _SURE_HALF_WIRED = 0.9, 0.7


def connect_nets(
    region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind], place: Placer | None = None
) -> Findings:
    """Trace the nets. A doubtful symbol that then makes no sense in the circuit is given up."""
    found = _connect(region, groups, kinds, place)
    on_net = Counter(net for symbol in found.symbols for net in set(symbol.nets))
    wired = {wire.net for wire in found.wires}
    instead = {
        symbol.ink: label for symbol in found.symbols if (label := _more_likely(symbol, on_net, wired))
    }
    if not instead:
        return found
    revised = [
        Group(g.ink, (Match(instead[g.ink], 1.0), g.ranking[0])) if g.ink in instead else g for g in groups
    ]
    return _connect(region, revised, kinds, place)


def _more_likely(symbol: Symbol, on_net: Counter[str], wired: set[str]) -> str | None:
    """Return what a shorted, stranded or half-wired symbol is more likely to be, if anything."""
    sureness = symbol.score + sum(match.score for match in symbol.alternatives)
    if sureness >= _SURE_ANYWHERE or not symbol.nets:
        return None
    if len(set(symbol.nets)) == 1 < len(symbol.nets):
        return LINE
    if all(on_net[net] == 1 for net in symbol.nets):
        return MARK if max(on_net.values()) > 1 else None
    has_bare_pin = any(on_net[net] == 1 and net not in wired for net in symbol.nets)
    return LINE if has_bare_pin and sureness < _SURE_HALF_WIRED else None


def _connect(
    region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind], place: Placer | None
) -> Findings:
    parts = [group for group in groups if findings.is_symbol(group)]
    boxes = [findings.box_of(region, part.ink) for part in parts]
    unit = median(max(box.size) for box in boxes) if boxes else None
    groups = [group for group in groups if group.label != LINE and not _is_dot(region, group, unit or 0)]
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
    wires = cut_under_parts(traced, wires, [(own[0].place, own[1].place) for own in pins if len(own) == 2])
    nets = trace_nets(traced, wires, [pin for own in pins for pin in own])

    # Each net is named after its first ink, which no other region holds.
    node_ink: list[Runs] = [(run,) for run in _runs(traced, wires, wire_ink)]
    names: dict[int, str] = {}
    runs: dict[str, list[Run]] = {}
    lines = {nets.find(k) for k, (first, last) in enumerate(wires) if last - first >= TOUCH * STEPS_PER_UNIT}
    specks: list[Run] = []
    for node, ink in enumerate(node_ink):
        if nets.find(node) not in lines and not nets.symbols(node):
            specks += ink
            continue
        name = names.get(nets.find(node)) or ink_id("w", ink)
        name += "_" * (nets.find(node) not in names and name in runs)
        runs.setdefault(names.setdefault(nets.find(node), name), []).extend(ink)
    symbols, doubts = [], []
    for part, box, own_pins in zip(parts, boxes, pins, strict=True):
        nodes = range(len(node_ink), len(node_ink) + len(own_pins))
        node_ink += [part.ink] * len(own_pins)
        on = [names.setdefault(nets.find(n), f"{ink_id('p', part.ink)}p{k}") for k, n in enumerate(nodes)]
        at = (
            part.pins if len(part.pins) == len(own_pins) else tuple(traced.to_page(p.place) for p in own_pins)
        )
        geometry = part.geometry or (
            findings.box_of(region, part.ink, *place(part.label, box.center, at)) if place else box
        )
        symbols.append(findings.as_symbol(part, geometry, at, tuple(on)))
        if part.certainty < findings.SURE and kinds[part.label].is_polar:
            message = f"Which way round this {part.label.replace('-', ' ')} goes is a guess."
            doubts.append(Problem("guessed-polarity", message, part.ink, symbols[-1].id))
    message = "These are taken to be joined, although they do not quite meet."
    doubts += [Problem("unsure-link", message, joined(node_ink[a] + node_ink[b])) for a, b in nets.guesses]
    return Findings(
        tuple(symbols),
        wires=tuple(Wire(name, joined(ink), name) for name, ink in runs.items()),
        text=tuple(Text(ink_id("t", group.ink), group.ink) for group in groups if group.label == WRITING),
        leftover=joined([*findings.leftover(groups), *specks]),
        doubts=(*findings.label_doubts(symbols, groups), *doubts),
    )


def _is_dot(region: Region, group: Group, unit: float) -> bool:
    """A speck counts as wire, so that it joins a crossing under it. Anywhere else it touches nothing."""
    return group.label == MARK and max(findings.box_of(region, group.ink).size) < TOUCH * unit


def _runs(traced: Trace, wires: Sequence[Span], ink: Runs) -> list[Run]:
    """Return the caller's points of each wire. The ink under a part goes with the wire before it."""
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
