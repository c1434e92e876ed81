"""Draw a circuit's branches, dots and dead ends where they are asked for, and keep track of its nets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scipy.cluster.hierarchy import DisjointSet

from fastsketch.parse.stages import LINE, MARK
from training.diagrams.circuit_hand import Bit, CircuitHand
from training.diagrams.circuit_parts import Part
from training.diagrams.drawing import (
    Dice,
    Drawing,
    Item,
    arc,
    arrowhead,
    path,
    traced,
)

IN_LINE = {
    "resistor": 9, "capacitor": 3, "inductor": 1.6, "switch": 1, "ac-source": 1.2, "battery": 3,
    "diode": 2.5, "voltage-source": 2.2, "current-source": 1.5,
    "dependent-voltage-source": 0.6, "dependent-current-source": 0.6,
}  # fmt: skip


class CircuitPen:
    def __init__(self, dice: Dice, real_parts: Mapping[str, Sequence[Part]]) -> None:
        self.dice, self.hand = dice, CircuitHand(dice, real_parts)
        self.drawing = Drawing()
        self.wires: set[int] = set()
        self.anchors: dict[int, complex] = {}
        self.mark = self.drawing.item(Item((MARK,), whole=False))
        self.bits: list[Bit] = []
        self.late: list[Bit] = []
        self.centers: list[complex] = []
        self.nets = DisjointSet()
        """Of the places that wires are meant to join."""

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

    def is_free(self, at: complex, clear: float) -> bool:
        """Say whether no part is near. A few writers do not mind."""
        return all(abs(at - center) > clear for center in self.centers) or self.dice.chance(0.08)

    def place(self, part: Part, at: complex, turn: complex) -> tuple[list[Bit], tuple[complex, ...]]:
        pins = tuple(at + turn * pin for pin in part.pins)
        self.centers.append(sum(pins) / len(pins))
        owner = self.drawing.item(Item((part.name,), pins, part.oriented))
        return [(at + turn * line, owner) for line in part.lines], pins

    def run_wire(self, *points: complex) -> None:
        self.join(points[0], points[-1])
        self.bits += [(line, self.wire(points[0])) for line in self.hand.wire(points)]

    def branch(self, start: complex, end: complex, parts: int) -> None:
        """Draw from `start` to `end`, with parts in series on the way."""
        dice, at, length = self.dice, start, abs(end - start)
        for index in range(parts if length > 1.1 * parts else 0):
            sign, slack = dice.sign(), max(1 - 1.15 * parts / length, 0) * dice.choice((0.2, 0.3, 0.5))
            center = start + (end - start) * (index + 0.5 + dice.uniform(-slack, slack)) / parts
            if not self.is_free(center, 1.05):
                continue
            label = dice.choices(list(IN_LINE), list(IN_LINE.values()))[0]
            part = self.hand.part(label, 0.72 * length / parts)
            bits, pins = self.place(part, center, sign * (end - start) / length)
            entry, way_out = pins[::sign]
            if label in ("battery", "ac-source", "capacitor") and dice.chance(0.05):
                self.signs(*pins)
            if parts == 1 and dice.chance(0.15 if label == "diode" else 0.035):
                (self.late if dice.chance(0.5) else self.bits).extend(bits)
                self.join(start, entry)
                self.join(way_out, end)
                through = traced(self.hand.motor, dice, path(start, end) + dice.scatter(self.hand.gap), 1.5)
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
            self.late.append((self.hand.drawn(at + way * path(-half, half)), self.mark))

    def terminal(self, start: complex, center: complex) -> complex:
        """Draw a wire up to a small ring, and return where a wire would go on from it."""
        reach = (center - start) / abs(center - start) * self.dice.uniform(0.06, 0.2)
        self.run_wire(start, center - reach)
        ring = arc(center, abs(reach), self.dice.uniform(0, 7), self.dice.sign() * self.dice.uniform(1, 1.4))
        ring = ring + self.dice.scatter(0.15) * (ring - center).conj()
        self.bits.append(
            (traced(self.hand.motor, self.dice, ring + self.dice.scatter(0.03)), self.wire(start, MARK))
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
            part = self.hand.part("ground")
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
        self.bits += [(self.hand.drawn(line), self.wire(end, MARK)) for line in lines]

    def dot(self, at: complex) -> None:
        spiral = self.hand.dot()
        (self.late if self.dice.chance(0.5) else self.bits).append(
            (at + spiral + self.dice.scatter(0.03), self.wire(at))
        )

    def crossing(self, start: complex, over: complex) -> None:
        """Draw a wire that passes over another and ends beyond it."""
        heading = (over - start) / abs(over - start)
        self.run_wire(
            start, *self.hand.hop(over, heading), end := over + heading * self.dice.uniform(0.5, 1.2)
        )
        self.stub(end, heading, bare=0)
        self.run_wire(start, turned := start + (aside := 1j * heading * self.dice.sign()) * 0.5)
        self.stub(turned, aside, 2)

    def finished(self) -> Drawing:
        drawing = self.hand.strokes(self.bits + self.late, self.wires)
        for index, item in enumerate(self.drawing.items):
            places = (self.anchors[index],) if index in self.anchors else item.pins
            drawing.item(replace(item, nets=tuple(map(self.net_at, places))))
        return drawing
