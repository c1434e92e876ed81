"""Join wires and pins into nets. Distances are in units of the usual symbol's size."""

from collections import defaultdict
from collections.abc import Sequence
from math import floor

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.trace import STEPS_PER_UNIT, Trace
from fastsketch.parse.nets.pins import Pin
from fastsketch.parse.proximity import Span, passing

TOUCH = 0.12
GAP = 0.55
"""How far a free wire end reaches, and how far it may overshoot."""
WIDE_GAP = 0.95
"""The same, for a pin or a wire that would otherwise lead nowhere."""
_MID_WIRE, _PIN_TO_PIN = 0.15, 0.12
"""What a pin adds to the distance of anything but a wire's end."""
_MOST_RIVALS = 24

Link = tuple[float, int, int]
"""Cost and two nodes. The wires are the first nodes, and the pins follow."""


class Nets:
    """Disjoint sets of nodes that know which symbols they touch."""

    def __init__(self, wires: int, pins: Sequence[Pin]) -> None:
        self._parent = list(range(wires + len(pins)))
        self._symbols: list[set[int]] = [*(set() for _ in range(wires)), *({pin.symbol} for pin in pins)]
        self.guesses: list[tuple[int, int]] = []
        """The joins that rest on a wide gap."""

    def find(self, node: int) -> int:
        parent = self._parent
        while parent[node] != node:
            parent[node] = node = parent[parent[node]]
        return node

    def symbols(self, node: int) -> set[int]:
        return self._symbols[self.find(node)]

    def join(self, a: int, b: int, may_short: bool = False) -> bool:
        """Return whether the two are now one net."""
        a, b = self.find(a), self.find(b)
        if a != b:
            if not may_short and not self._symbols[a].isdisjoint(self._symbols[b]):
                return False
            if len(self._symbols[a]) < len(self._symbols[b]):
                a, b = b, a
            self._parent[b] = a
            self._symbols[a] |= self._symbols[b]
        return True


def cut_under_parts(traced: Trace, wires: list[Span], pairs: Sequence[tuple[complex, complex]]) -> list[Span]:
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


def _nearby_pins(pins: Sequence[Pin], places: Sequence[complex]) -> list[list[tuple[float, int]]]:
    cells = defaultdict(list)
    for index, pin in enumerate(pins):
        x, y = floor(pin.place.real - 0.5) // 2, floor(pin.place.imag - 0.5) // 2
        for cell in {(i, j) for i in range(x - 1, x + 2) for j in range(y - 1, y + 2)}:
            cells[cell].append((pin.place, index))
    return [
        [
            (distance, index)
            for at, index in cells.get((floor(place.real) // 2, floor(place.imag) // 2), [])[:_MOST_RIVALS]
            if (distance := abs(at - place)) < WIDE_GAP
        ]
        for place in places
    ]


def _goes_on(path: NDArray[np.complex128], wire: Span, at: int) -> bool:
    """Tell a hop, after which a wire keeps its course, from a corner."""
    before, after = path[max(at - 24, wire[0])], path[min(at + 24, wire[1])]
    return abs(after - before) > 0.85 * (abs(after - path[at]) + abs(path[at] - before))


def trace_nets(traced: Trace, wires: Sequence[Span], pins: Sequence[Pin]) -> Nets:
    """Make the sure joins first; a join across a gap comes later, and never shorts a part."""
    path, count = traced.path, len(wires)
    ends = path[[point for span in wires for point in span]].tolist()
    behind = path[[point for a, b in wires for point in (min(a + 10, b), max(b - 10, a))]].tolist()
    headings = [(end - inner) / (abs(end - inner) or 1) for end, inner in zip(ends, behind, strict=True)]
    is_corner = traced.corners()
    bends = [(k, a + at) for k, (a, b) in enumerate(wires) for at in is_corner[a:b].nonzero()[0].tolist()]
    places = [*ends, *(pin.place for pin in pins)]
    wires_near = passing(traced, wires, places + path[[at for _, at in bends]].tolist(), WIDE_GAP)
    pins_near = _nearby_pins(pins, places)
    nets = Nets(count, pins)

    claims = []
    for end, near in enumerate(pins_near[: len(ends)]):
        for distance, index in near:
            pin = pins[index]
            inside = -((behind[end] - pin.place) * pin.outward.conjugate()).real
            claims.append((distance + 0.7 * max(inside, 0), index, end // 2, end))
    for index, pin in enumerate(pins):
        for wire, (distance, foot) in wires_near[len(ends) + index].items():
            inside = -((foot - pin.place) * pin.outward.conjugate()).real
            claims.append((distance + _MID_WIRE + max(inside, 0), index, wire, -1))
        claims += [
            (d + _PIN_TO_PIN, index, count + k, -1) for d, k in pins_near[len(ends) + index] if k != index
        ]
    wired, settled = set(), set()
    for cost, index, node, end in sorted(claims):
        if cost < WIDE_GAP and index not in wired and end not in settled and nets.join(count + index, node):
            wired.add(index)
            settled.update([end] if end >= 0 else [])
            if cost > GAP:
                nets.guesses.append((count + index, node))

    touches: list[Link] = []
    reaches = []
    for end, place in enumerate(ends):
        wire, is_clear = end // 2, all(distance > 0.4 for distance, _ in pins_near[end])
        is_speck = wires[wire][1] - wires[wire][0] < TOUCH * STEPS_PER_UNIT
        options = [
            (distance, other, foot) for other, (distance, foot) in wires_near[end].items() if other != wire
        ]
        for distance, other, foot in options + [(d, count + k, pins[k].place) for d, k in pins_near[end]]:
            if distance >= TOUCH and is_speck:
                continue
            if distance >= TOUCH:
                reaches.append(
                    (distance + 0.5 * abs(((foot - place) * headings[end].conjugate()).imag), end, other)
                )
            elif is_clear:
                settled.add(end)
                nets.join(wire, other, may_short=True)
            else:
                reaches.append((distance, end, other))
    for (wire, at), near_bend in zip(bends, wires_near[len(places) :], strict=True):
        for other, (distance, _) in near_bend.items():
            if distance < TOUCH and other != wire and not _goes_on(path, wires[wire], at):
                touches.append((distance, wire, other))
    for _, a, b in sorted(touches):
        nets.join(a, b)
    for cost, end, other in sorted(reaches):
        if cost < (2.5 * TOUCH if end in settled else GAP) and nets.join(end // 2, other):
            settled.add(end)
    for cost, end, other in sorted(reaches):
        if (
            GAP <= cost < WIDE_GAP
            and other < count
            and end not in settled
            and len(nets.symbols(end // 2)) == 1
        ):
            # Two ends that face each other across a wide gap are open terminals.
            facing = any(
                abs(ends[k] - ends[end]) < WIDE_GAP and (headings[k] * headings[end].conjugate()).real < -0.7
                for k in (2 * other, 2 * other + 1)
            )
            if not facing and nets.find(end // 2) != nets.find(other) and nets.join(end // 2, other):
                nets.guesses.append((end // 2, other))
    return nets
