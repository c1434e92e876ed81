"""One writer's way of drawing a circuit's parts, wires, dots and dead ends, and of lifting the pen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from fastsketch.parse.stages import LINE, MARK
from training.diagrams.borrowed import borrowed
from training.diagrams.circuit_parts import STYLES, Part
from training.diagrams.drawing import (
    Dice,
    Drawing,
    Item,
    Path,
    arc,
    arrowhead,
    misshapen,
    path,
    some_hand,
    traced,
)

IN_LINE = {
    "resistor": 9, "capacitor": 3, "inductor": 1.6, "switch": 1, "ac-source": 1.2, "battery": 3,
    "diode": 2.5, "voltage-source": 2.2, "current-source": 1.5,
    "dependent-voltage-source": 0.6, "dependent-current-source": 0.6,
}  # fmt: skip
DIRECTIONS = (1, 1j, -1, -1j)
Bit = tuple[Path, int]
"""A drawn line and its item. Several bits may end up in one stroke."""


def _round_off(stroke: Path, corner: int, radius: float) -> None:
    """A pen that does not stop cuts the corner."""
    reach = abs(stroke - stroke[corner])
    outside = np.flatnonzero(reach > radius)
    split = outside.searchsorted(corner)
    if radius and 0 < split < len(outside):
        before, after = outside[split - 1 : split + 1]
        ways = (stroke[[before, after]] - stroke[corner]) / reach[[before, after]]
        stroke[before + 1 : after] += ways.sum() * radius / 4 * (1 - reach[before + 1 : after] / radius) ** 2


class CircuitPen:
    def __init__(self, dice: Dice, real_parts: Mapping[str, Sequence[Part]]) -> None:
        self.dice, self.real_parts = dice, real_parts
        self.hand, self.warp = some_hand(dice, 0.6, 2.1)
        self.drawing = Drawing()
        self.wires: set[int] = set()
        self.anchors: dict[int, complex] = {}
        self.mark = self.drawing.item(Item((MARK,), whole=False))
        self.bits: list[Bit] = []
        self.late: list[Bit] = []
        spread = dice.choice((0.2, 0.26, 0.45))
        self.sizes = {label: dice.factor(spread) for label in STYLES}
        self.real_share = dice.choice((0.2, 0.6, 0.9)) * self.warp
        self.mess = dice.uniform(0.2, 1.5) * max(self.warp, 0.3)
        self.lifts, self.disorder = (
            dice.choice((0, 0, 0, 0.02, 0.02, 0.1, 0.35)),
            dice.choice((0, 0, 0.05, 0.3)),
        )
        self.gap = dice.choice((0.02, 0.04, 0.04, 0.08, 0.13, 0.17))
        self.fussing = dice.choice((0.005, 0.02, 0.1))
        """The chance of going over a line again."""
        self.borrowing = dice.choice((0, 0, 0.4, 0.9)) * self.warp
        self.skips = dice.choice((0.01, 0.05, 0.2)) * self.warp
        self.bowing = dice.choice((0, 0, 0.01, 0.035)) * self.warp
        self.centers: list[complex] = []
        self.nets = DisjointSet()
        """Of the places that wires are meant to join."""

    def drawn(self, line: Path, tolerance: float = 0.2, size: float = 1.0) -> Path:
        # A ring and a diamond are only 0.12 apart.
        tolerance = tolerance if len(line) < 4 else min(tolerance, 0.14 if len(line) == 4 else 0.09)
        real = borrowed(self.dice, line, tolerance) if self.dice.chance(self.borrowing) else None
        return traced(self.hand, self.dice, line, size) if real is None else real

    def join(self, *places: complex) -> None:
        keys = [(round(place.real, 6), round(place.imag, 6)) for place in map(complex, places)]
        for key in keys:
            self.nets.add(key)
            self.nets.merge(keys[0], key)

    def net_at(self, place: complex) -> str:
        self.join(place)
        return str(self.nets[round(float(place.real), 6), round(float(place.imag), 6)])

    def wire(self, at: complex, kind: str = LINE) -> int:
        """Return a new item for ink that is on the net of a place."""
        item = self.drawing.item(Item((kind,), whole=False))
        self.anchors[item] = at
        if kind == LINE:
            self.wires.add(item)
        return item

    def missed(self, end: complex, before: complex) -> complex:
        """A pen stops short of its mark, or runs past it, more often than it misses to one side."""
        way = end - before
        slip = self.gap * (self.dice.arrays.standard_t(3) - 0.3)
        slip = min(max(slip, -0.4 * abs(way), -0.6), 0.65)
        return end + slip * way / (abs(way) or 1) + self.dice.scatter(0.7 * self.gap)

    def is_free(self, at: complex, clear: float) -> bool:
        """Say whether no part is near. A few writers do not mind."""
        return all(abs(at - center) > clear for center in self.centers) or self.dice.chance(0.08)

    def lifted(self, line: Path) -> list[Path]:
        """Split a part's line where this hand lifts the pen. A curve has many points, and no more lifts."""
        chance = self.lifts * min(1, 8 / len(line))
        cuts = [0, *(k for k in range(1, len(line) - 1) if self.dice.chance(chance)), len(line) - 1]
        return [line[a : b + 1][:: -1 if self.dice.chance(0.15) else 1] for a, b in pairwise(cuts)]

    def part(self, label: str, room: float = 9.0) -> Part:
        """Return a part in this hand, at its size and perhaps mirrored."""
        dice, real = self.dice, self.real_parts.get(label, ())
        if dice.chance(self.real_share * len(real) / (len(real) + 12)):
            part = dice.choice(real)
        else:
            part = STYLES[label](dice)
            pieces = [piece for line in part.lines for piece in self.lifted(line)]
            if dice.chance(self.disorder):
                dice.shuffle(pieces)
            part = part._replace(lines=[self.drawn(line) for line in pieces])
        lines = []
        for line in part.lines:
            passes = (
                [line, *(line[:: (-1) ** k] + dice.scatter(0.025) for k in range(1, dice.randint(2, 4)))]
                if dice.chance(self.fussing / 2)
                else [line]
            )
            lines += passes if dice.chance(0.5) else [np.concatenate(passes)]
        lines, pins = misshapen(lines, path(*part.pins), dice, self.mess)
        scale = min(self.sizes[label] * dice.factor(0.17), room) * np.exp(1j * dice.gauss(0, 0.06))
        if dice.chance(0.5):
            lines, pins = [line.conj() for line in lines], pins.conj()
        return part._replace(lines=[scale * line for line in lines], pins=tuple(scale * pins))

    def place(self, part: Part, at: complex, turn: complex) -> tuple[list[Bit], tuple[complex, ...]]:
        pins = tuple(at + turn * pin for pin in part.pins)
        self.centers.append(sum(pins) / len(pins))
        owner = self.drawing.item(Item((part.name,), pins, part.oriented))
        return [(at + turn * line, owner) for line in part.lines], pins

    def run_wire(self, *points: complex) -> None:
        self.join(points[0], points[-1])
        across = points[-1] - points[0]
        if len(points) == 2 and 0.2 < min(abs(across.real), abs(across.imag)) < 1 and self.dice.chance(0.25):
            along = across.real if abs(across.real) > abs(across.imag) else 1j * across.imag
            step = points[0] + along * self.dice.choice((0, 1, self.dice.random()))
            points = (points[0], step, step + across - along, points[-1])
        if abs(across) > 0.1:
            line = path(
                self.missed(*points[:2]),
                *points[1:-1],
                self.missed(*points[:-3:-1]),
            )
            if self.dice.chance(self.fussing):
                back = (line[-2] - line[-1]) / (abs(line[-2] - line[-1]) or 1) * self.dice.uniform(0.15, 0.6)
                again = [
                    line[-1] + back * (k % 2 == 0) + self.dice.scatter(0.04)
                    for k in range(self.dice.randint(1, 4))
                ]
                line = path(*line, *again)
            ink = self.drawn(line, min(0.2, 0.3 / abs(across)), 1.5)
            bow = self.dice.gauss(0, self.bowing) * np.sin(np.linspace(0, np.pi, len(ink)))
            self.bits += [(part, self.wire(points[0])) for part in self.broken(ink + 1j * across * bow)]

    def broken(self, wire: Path) -> list[Path]:
        """Now and then the pen skips, or stops short and comes back to patch the end."""
        dice = self.dice
        if len(wire) < 12 or not dice.chance(self.skips):
            return [wire]
        at = dice.choice((dice.randint(2, len(wire) - 3), len(wire) - dice.randint(3, 8), dice.randint(2, 7)))
        rest = wire[max(at + dice.randint(-3, 1), 0) :] + dice.scatter(0.04)
        return [wire[: at + 1], rest[:: 1 if dice.chance(0.8) else -1]]

    def branch(self, start: complex, end: complex, parts: int) -> None:
        """Draw from `start` to `end`, with parts in series on the way."""
        dice, at, length = self.dice, start, abs(end - start)
        for index in range(parts if length > 1.1 * parts else 0):
            sign, slack = dice.sign(), max(1 - 1.15 * parts / length, 0) * dice.choice((0.2, 0.3, 0.5))
            center = start + (end - start) * (index + 0.5 + dice.uniform(-slack, slack)) / parts
            if not self.is_free(center, 1.05):
                continue
            label = dice.choices(list(IN_LINE), list(IN_LINE.values()))[0]
            part = self.part(label, 0.72 * length / parts)
            bits, pins = self.place(part, center, sign * (end - start) / length)
            entry, way_out = pins[::sign]
            if label in ("battery", "ac-source", "capacitor") and dice.chance(0.05):
                self.signs(*pins)
            if parts == 1 and dice.chance(0.15 if label == "diode" else 0.035):
                (self.late if dice.chance(0.5) else self.bits).extend(bits)
                self.join(start, entry)
                self.join(way_out, end)
                through = traced(self.hand, dice, path(start, end) + dice.scatter(self.gap), 1.5)
                half = abs(through - center).argmin()
                self.bits += [(through[: half + 1], self.wire(start)), (through[half:], self.wire(end))]
                return
            if abs(bits[0][0][0] - entry) > abs(bits[-1][0][-1] - entry) and dice.chance(0.85):
                bits = [(line[::-1], owner) for line, owner in bits[::-1]]
            self.run_wire(at, entry)
            self.bits += bits
            at = way_out
        if abs(end - at) > 1 and dice.chance(0.05):
            before, at = at, self.terminal(at, at + (end - at) * dice.uniform(0.25, 0.75))
            self.join(before, at)
        elif abs(end - at) > 1 and dice.chance(0.03):
            self.dot(middle := at + (end - at) * dice.uniform(0.25, 0.75))
            self.join(middle, end)
        elif abs(end - at) > 1.5 and dice.chance(0.04):
            self.break_off(at, end)
            return
        self.run_wire(at, end)

    def break_off(self, start: complex, end: complex) -> None:
        """Leave a branch open: between two terminals, or because its wire is yet to be drawn."""
        dice, way = self.dice, (end - start) / abs(end - start)
        ending = dice.choice(("ring", "ring", "dot", "none"))
        gap = dice.uniform(0.7 if ending == "none" else 0.55, min(abs(end - start) - 0.4, 1.8))
        near = start + way * dice.uniform(0.2, abs(end - start) - gap - 0.2)
        for root, tip in ((start, near), (end, near + gap * way)):
            (self.terminal if ending == "ring" else self.run_wire)(root, tip)
            if ending == "dot":
                self.dot(tip)

    def signs(self, plus: complex, minus: complex) -> None:
        dice, axis = self.dice, (plus - minus) / abs(plus - minus)
        aside, half = 1j * axis * dice.sign() * dice.uniform(0.3, 0.8), dice.uniform(0.08, 0.2)
        plus, minus = (
            plus + aside + axis * dice.uniform(0.2, 0.5),
            minus + aside - axis * dice.uniform(0.2, 0.5),
        )
        for at, way in ((plus, 1), (plus, 1j), (minus, 1))[: dice.choice((2, 3, 3))]:
            self.late.append((self.drawn(at + way * path(-half, half)), self.mark))

    def terminal(self, start: complex, center: complex) -> complex:
        """Draw a wire up to a small ring, and return where a wire would go on from it."""
        reach = (center - start) / abs(center - start) * self.dice.uniform(0.06, 0.2)
        self.run_wire(start, center - reach)
        ring = arc(center, abs(reach), self.dice.uniform(0, 7), self.dice.sign() * self.dice.uniform(1, 1.4))
        ring = ring + self.dice.scatter(0.15) * (ring - center).conj()
        self.bits.append(
            (traced(self.hand, self.dice, ring + self.dice.scatter(0.03)), self.wire(start, MARK))
        )
        return center + reach * self.dice.choice((1, 1, 0, -1))

    def stub(self, start: complex, direction: complex, room: float = 9.0, bare: float = 3.0) -> None:
        """Draw a dead end: a ground, a terminal, a supply or, at odds of `bare` to 8, nothing."""
        dice = self.dice
        parts = int(room > 3.5 and dice.chance(0.3) and self.is_free(start + 2 * direction, 1.6))
        end = start + direction * (dice.uniform(1.8, 3) if parts else dice.uniform(0.2, min(1.5, 0.4 * room)))
        self.branch(start, end, parts)
        if not self.is_free(end + 0.3 * direction, 0.9):
            return
        if dice.chance(0.85 if direction == 1j else 0.2):
            if direction.real and dice.chance(0.6):
                self.run_wire(end, end := end + 1j * dice.uniform(0.4, 1))
                direction = 1j
            part = self.part("ground")
            self.bits += self.place(part, end - direction * part.pins[0], direction)[0]
            return
        if dice.chance(0.15):
            self.dot(end)
            return
        radius = dice.uniform(0.06, 0.26)
        ring = [arc(end + radius * direction, radius, dice.uniform(0, 7), dice.sign() * dice.uniform(1, 1.3))]
        rail = [end + direction * path(-0.3j, 0.3j, -0.25j + 0.03)[: dice.choice((2, 2, 3))]]
        lines = dice.choices(
            [ring, arrowhead(dice, end, direction, dice.uniform(0.2, 0.5)), rail, []], [5, 2, 1, bare]
        )[0]
        self.bits += [(self.drawn(line), self.wire(end, MARK)) for line in lines]

    def dot(self, at: complex) -> None:
        turns = self.dice.uniform(1, 3.5)
        spiral = arc(
            0,
            self.dice.choice((0.005, 1, 1, 1)) * self.dice.uniform(0.02, 0.15),
            self.dice.uniform(0, 7),
            turns,
        )
        spiral *= np.linspace(1, self.dice.uniform(0.2, 1), len(spiral))
        if self.dice.chance(0.3):
            passes = np.linspace(-1, 1, self.dice.randint(4, 14))
            shading = passes * self.dice.uniform(0.02, 0.1) + 1j * (-1) ** np.arange(
                len(passes)
            ) * self.dice.uniform(0.05, 0.16)
            spiral = traced(self.hand, self.dice, shading * self.dice.choice(DIRECTIONS))
        (self.late if self.dice.chance(0.5) else self.bits).append(
            (at + spiral + self.dice.scatter(0.03), self.wire(at))
        )

    def hop(self, over: complex, heading: complex) -> Path:
        """Return the points, if any, by which a wire passes over another."""
        dice = self.dice
        bump = arc(0, dice.uniform(0.1, 0.3), np.pi, dice.sign() / 2)[:: dice.choice((1, 1, 3, 5, 15))]
        bump = np.insert(bump, 1, 1j * dice.sign() * abs(bump[0])) if len(bump) == 2 else bump
        bump = bump.real + 1j * dice.factor(0.25) * bump.imag + dice.gauss(0, 0.04)
        return over + heading * bump if dice.chance(0.7) else path()

    def crossing(self, start: complex, over: complex) -> None:
        """Draw a wire that passes over another and ends beyond it."""
        heading = (over - start) / abs(over - start)
        self.run_wire(start, *self.hop(over, heading), end := over + heading * self.dice.uniform(0.5, 1.2))
        self.stub(end, heading, bare=0)
        self.run_wire(start, turned := start + (aside := 1j * heading * self.dice.sign()) * 0.5)
        self.stub(turned, aside, 2)

    def strokes(self) -> Drawing:
        """Order the bits, and join those that a pen would draw without lifting."""
        dice, drawing, bits = self.dice, self.drawing, self.bits + self.late
        if dice.chance(0.1):
            wires_first = dice.chance(0.3)
            bits.sort(key=lambda bit: (bit[1] in self.wires) != wires_first)
        through_corners, into_parts, hasty = (
            dice.random() ** 0.6,
            dice.choice((0, 0.4, 0.8, 0.97)),
            dice.choice((0, 0, 0.15)),
        )
        previous, sweep = -1, dice.choice((0, 0.1, 0.25, 0.6)) * self.warp
        for index, item in enumerate(drawing.items):
            places = (self.anchors[index],) if index in self.anchors else item.pins
            drawing.items[index] = replace(item, nets=tuple(map(self.net_at, places)))
        for line, owner in bits:
            gap = abs(line[0] - drawing.strokes[-1][-1]) if drawing.strokes else 9
            is_corner = owner in self.wires and previous in self.wires
            keep_down = through_corners if is_corner else into_parts if owner != previous else 0.15
            if gap == 0 or (gap < 0.27 and dice.chance(keep_down)):
                line = line + (drawing.strokes[-1][-1] - line[0]) * np.linspace(1, 0, len(line))
                drawing.extend_last(line, owner)
                radius = dice.random() * (sweep if is_corner else min(sweep, 0.15))
                _round_off(drawing.strokes[-1], len(drawing.strokes[-1]) - len(line), radius)
            elif gap < 0.7 and dice.chance(hasty):
                drawing.extend_last(line, owner)
            else:
                drawing.add([line], owner)
            if owner in self.wires and dice.chance(0.025):
                drawing.add([line[dice.randrange(len(line) - 1) :] + dice.scatter(0.04)], owner)
            previous = owner
        return drawing
