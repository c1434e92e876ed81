"""Join wires and pins into nets. Distances are in units of the usual symbol's size."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.trace import STEPS_PER_UNIT, Trace
from fastsketch.parse.nets.disjoint import Nets
from fastsketch.parse.nets.pins import Pin
from fastsketch.parse.proximity import Span, passing, points_near

TOUCH = 0.12
GAP = 0.55
"""How far a free wire end reaches, and how far it may overshoot."""
WIDE_GAP = 0.95
"""The same, for a pin or a wire that would otherwise lead nowhere."""
_MID_WIRE, _PIN_TO_PIN = 0.15, 0.12
"""What a pin adds to the distance of anything but a wire's end."""
_CLEAR_OF_PINS = 0.4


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


def _goes_on(path: NDArray[np.complex128], wire: Span, at: int) -> bool:
    """Tell a hop, after which a wire keeps its course, from a corner."""
    before, after = path[max(at - 24, wire[0])], path[min(at + 24, wire[1])]
    return abs(after - before) > 0.85 * (abs(after - path[at]) + abs(path[at] - before))


def trace_nets(traced: Trace, wires: Sequence[Span], pins: Sequence[Pin]) -> Nets:
    """Make the sure joins first. A join across a gap comes later, and never shorts a part."""
    wiring = _Wiring(traced, wires, pins)
    bare = wiring.give_each_pin_a_lead()
    reaches = wiring.join_touching_ends()
    wiring.join_touching_corners()
    wiring.take_ends_on_the_body(bare)
    wiring.cross_gaps(sorted(reaches))
    return wiring.nets


class _Wiring:
    """Wire k has the ends 2k and 2k + 1."""

    def __init__(self, traced: Trace, wires: Sequence[Span], pins: Sequence[Pin]) -> None:
        self.path, self.wires, self.pins = traced.path, wires, pins
        self.nets = Nets(len(wires), pins)
        self.ends = self.path[[point for span in wires for point in span]].tolist()
        self.behind = self.path[[k for a, b in wires for k in (min(a + 10, b), max(b - 10, a))]].tolist()
        self.headings = [(a - b) / (abs(a - b) or 1) for a, b in zip(self.ends, self.behind, strict=True)]
        turns = traced.corners().nonzero()[0].tolist()
        self.corners = [
            (k, at) for k, (a, b) in enumerate(wires) for at in turns[bisect(turns, a) : bisect(turns, b)]
        ]
        places = [*self.ends, *(pin.place for pin in pins)]
        self.pins_near = points_near(places[len(self.ends) :], places, WIDE_GAP)
        places += self.path[[at for _, at in self.corners]].tolist()
        self.wires_near = passing(traced, wires, places, WIDE_GAP)
        self.settled: set[int] = set()
        """The ends that have met something, and so do not reach across a gap."""

    def give_each_pin_a_lead(self) -> list[int]:
        """Return the pins that are left bare."""
        first_pin, claims = len(self.wires), []
        for end, near in enumerate(self.pins_near[: len(self.ends)]):
            claims += [(d + 0.7 * self.pins[k].depth(self.behind[end]), k, end // 2, end) for d, k in near]
        for index, pin in enumerate(self.pins):
            row = len(self.ends) + index
            for wire, (distance, foot) in self.wires_near[row].items():
                claims.append((distance + _MID_WIRE + pin.depth(foot), index, wire, -1))
            claims += [
                (d + _PIN_TO_PIN, index, first_pin + k, -1) for d, k in self.pins_near[row] if k != index
            ]
        wired = self._grant([claim for claim in claims if claim[0] < WIDE_GAP], sure_within=GAP)
        return [index for index in range(len(self.pins)) if index not in wired]

    def take_ends_on_the_body(self, bare: Sequence[int]) -> None:
        """A wire that stops on a symbol away from its pins, as on a ring's side, is a bare pin's lead."""
        free = [end for end in range(len(self.ends)) if end not in self.settled] if bare else []
        if not free:
            return
        reach = max(self.pins[index].radius for index in bare) + 2 * TOUCH
        near = points_near(
            [self.ends[end] for end in free], [self.pins[index].center for index in bare], reach
        )
        claims = [
            (abs(self.ends[free[k]] - self.pins[index].place), index, free[k] // 2, free[k])
            for index, ends in zip(bare, near, strict=True)
            for distance, k in ends
            if distance < self.pins[index].radius + 2 * TOUCH
        ]
        self._grant(claims, sure_within=-1)

    def _grant(self, claims: list[tuple[float, int, int, int]], sure_within: float) -> set[int]:
        """Give each pin its cheapest free lead, and return the pins that got one.

        A claim is a cost, a pin, a node and the wire's end that it takes, or -1.
        """
        wired = set()
        for cost, index, node, end in sorted(claims):
            pin = len(self.wires) + index
            if index not in wired and end not in self.settled and self.nets.join(pin, node):
                wired.add(index)
                if end >= 0:
                    self.settled.add(end)
                if cost > sure_within:
                    self.nets.guesses.append((pin, node))
        return wired

    def join_touching_ends(self) -> list[tuple[float, int, int]]:
        """Join what touches clear of any pin, short or not. Return the cost, end and node of the rest."""
        reaches = []
        for end, place in enumerate(self.ends):
            wire, pins_near, backward = end // 2, self.pins_near[end], self.headings[end].conjugate()
            is_speck = self.wires[wire][1] - self.wires[wire][0] < TOUCH * STEPS_PER_UNIT
            options = [(d, other, foot) for other, (d, foot) in self.wires_near[end].items() if other != wire]
            options += [(d, len(self.wires) + k, self.pins[k].place) for d, k in pins_near]
            for distance, other, foot in options:
                if distance >= TOUCH:
                    if not is_speck:
                        reaches.append((distance + 0.5 * abs(((foot - place) * backward).imag), end, other))
                elif pins_near and min(pins_near)[0] < _CLEAR_OF_PINS:
                    reaches.append((distance, end, other))
                else:
                    self.nets.join(wire, other, may_short=True)
                    if end not in self.settled and not self._meets_an_end(end, other, 1, 2 * TOUCH):
                        self.settled.add(end)
        return reaches

    def join_touching_corners(self) -> None:
        near_corners = self.wires_near[len(self.ends) + len(self.pins) :]
        for (wire, at), near in zip(self.corners, near_corners, strict=True):
            for other, (distance, _) in near.items():
                if distance < TOUCH and other != wire and not _goes_on(self.path, self.wires[wire], at):
                    self.nets.join(wire, other)

    def cross_gaps(self, reaches: list[tuple[float, int, int]]) -> None:
        nets = self.nets
        for cost, end, other in reaches:
            wire = end // 2
            if (cost >= 2.5 * TOUCH and end in self.settled) or nets.find(wire) == nets.find(other):
                continue
            if cost < GAP:
                if nets.join(wire, other):
                    self.settled.add(end)
            elif cost < WIDE_GAP and self._leads_nowhere(end, other) and nets.join(wire, other):
                nets.guesses.append((wire, other))

    def _leads_nowhere(self, end: int, other: int) -> bool:
        """Say whether an end needs the other wire. Two ends that face each other are open terminals."""
        if other >= len(self.wires) or len(self.nets.symbols(end // 2)) != 1:
            return False
        return not self._meets_an_end(end, other, -1, WIDE_GAP)

    def _meets_an_end(self, end: int, other: int, way: int, reach: float) -> bool:
        """Say whether another wire ends near by, heading the same `way` (1) or the opposite one (-1)."""
        return any(
            abs(self.ends[k] - self.ends[end]) < reach
            and way * (self.headings[k] * self.headings[end].conjugate()).real > 0.7
            for k in (2 * other, 2 * other + 1)
        )
