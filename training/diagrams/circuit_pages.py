"""Generate whole labelled circuits: parts on a grid, wired up and drawn by a random hand."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np

from fastsketch.parse.stages import LINE, MARK
from training.diagrams.circuit_notes import annotate
from training.diagrams.circuit_parts import STYLES, Part
from training.diagrams.drawing import (
    Dice,
    Drawing,
    Item,
    Path,
    arc,
    arrowhead,
    disturbed,
    misshapen,
    path,
    some_hand,
    traced,
)
from training.diagrams.writing import Block

IN_LINE = {
    "resistor": 9, "capacitor": 3, "inductor": 1.6, "switch": 1, "ac-source": 1.2, "battery": 3,
    "diode": 2.5, "voltage-source": 2.2, "current-source": 1.5,
    "dependent-voltage-source": 0.6, "dependent-current-source": 0.6,
}  # fmt: skip
AT_NODES = {"bjt": 3, "fet": 3.5, "op-amp": 2}
DIRECTIONS = (1, 1j, -1, -1j)
Bit = tuple[Path, int]
"""A drawn line and its item. Several bits may end up in one stroke."""


class _Circuit:
    def __init__(self, dice: Dice, real_parts: Mapping[str, Sequence[Part]]) -> None:
        self.dice, self.real_parts = dice, real_parts
        self.hand, self.warp = some_hand(dice, 0.8, 2.2)
        self.drawing = Drawing()
        self.wire = self.drawing.item(Item((LINE,), whole=False))
        self.mark = self.drawing.item(Item((MARK,), whole=False))
        self.bits: list[Bit] = []
        self.late: list[Bit] = []
        self.sizes = {label: dice.factor(0.26) for label in STYLES}
        self.real_share = dice.choice((0.2, 0.6, 0.9)) * self.warp
        self.mess = dice.uniform(0.3, 1.5) * max(self.warp, 0.3)
        self.lifts, self.disorder = (
            dice.choice((0, 0, 0, 0.02, 0.02, 0.1, 0.35)),
            dice.choice((0, 0, 0.05, 0.3)),
        )
        self.gap = dice.choice((0.02, 0.04, 0.04, 0.08, 0.13, 0.17))
        self.fussing = dice.choice((0.005, 0.02, 0.1))
        """The chance of going over a line again."""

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
            part = part._replace(lines=[traced(self.hand, dice, line) for line in pieces])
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
        owner = self.drawing.item(Item((part.name,), pins, part.oriented))
        return [(at + turn * line, owner) for line in part.lines], pins

    def run_wire(self, *points: complex) -> None:
        if abs(points[-1] - points[0]) > 0.1:
            line = path(
                points[0] + self.dice.scatter(self.gap),
                *points[1:-1],
                points[-1] + self.dice.scatter(self.gap),
            )
            if self.dice.chance(self.fussing):
                back = (line[-2] - line[-1]) / (abs(line[-2] - line[-1]) or 1) * self.dice.uniform(0.15, 0.6)
                again = [
                    line[-1] + back * (k % 2 == 0) + self.dice.scatter(0.04)
                    for k in range(self.dice.randint(1, 4))
                ]
                line = path(*line, *again)
            self.bits.append((traced(self.hand, self.dice, line, 1.5), self.wire))

    def branch(self, start: complex, end: complex, parts: int) -> None:
        """Draw from `start` to `end`, with parts in series on the way."""
        dice, at, length = self.dice, start, abs(end - start)
        for index in range(parts if length > 1.1 * parts else 0):
            part = self.part(dice.choices(list(IN_LINE), list(IN_LINE.values()))[0], 0.72 * length / parts)
            sign, slack = dice.sign(), max(1 - 1.3 * parts / length, 0) * 0.3
            center = start + (end - start) * (index + 0.5 + dice.uniform(-slack, slack)) / parts
            bits, pins = self.place(part, center, sign * (end - start) / length)
            if dice.chance(0.15 if part.name == "diode" else 0.035):
                (self.late if dice.chance(0.5) else self.bits).extend(bits)
                continue
            entry, way_out = pins[::sign]
            if abs(bits[0][0][0] - entry) > abs(bits[-1][0][-1] - entry) and dice.chance(0.85):
                bits = [(line[::-1], owner) for line, owner in bits[::-1]]
            self.run_wire(at, entry)
            self.bits += bits
            at = way_out
        if abs(end - at) > 1 and dice.chance(0.05):
            at = self.terminal(at, at + (end - at) * dice.uniform(0.25, 0.75))
        elif abs(end - at) > 1 and dice.chance(0.03):
            self.dot(at + (end - at) * dice.uniform(0.25, 0.75))
        self.run_wire(at, end)

    def terminal(self, start: complex, center: complex) -> complex:
        """Draw a wire up to a small ring, and return where a wire would go on from it."""
        reach = (center - start) / abs(center - start) * self.dice.uniform(0.06, 0.2)
        self.run_wire(start, center - reach)
        ring = arc(center, abs(reach), self.dice.uniform(0, 7), self.dice.sign() * self.dice.uniform(1, 1.4))
        ring = ring + self.dice.scatter(0.15) * (ring - center).conj()
        self.bits.append((traced(self.hand, self.dice, ring + self.dice.scatter(0.03)), self.mark))
        return center + reach * self.dice.choice((1, 1, 0, -1))

    def stub(self, start: complex, direction: complex) -> None:
        """Draw a dead end: a ground, a terminal, a supply or nothing."""
        dice, parts = self.dice, self.dice.chance(0.3)
        end = start + direction * (dice.uniform(1.8, 3) if parts else dice.uniform(0.35, 1.5))
        self.branch(start, end, parts)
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
            [ring, arrowhead(dice, end, direction, dice.uniform(0.2, 0.5)), rail, []], [5, 2, 1, 3]
        )[0]
        self.bits += [(traced(self.hand, dice, line), self.mark) for line in lines]

    def dot(self, at: complex) -> None:
        turns = self.dice.uniform(1, 3.5)
        spiral = arc(0, self.dice.uniform(0.02, 0.15), self.dice.uniform(0, 7), turns)
        spiral *= np.linspace(1, self.dice.uniform(0.2, 1), len(spiral))
        if self.dice.chance(0.3):
            passes = np.linspace(-1, 1, self.dice.randint(4, 14))
            shading = passes * self.dice.uniform(0.02, 0.1) + 1j * (-1) ** np.arange(
                len(passes)
            ) * self.dice.uniform(0.05, 0.16)
            spiral = traced(self.hand, self.dice, shading * self.dice.choice(DIRECTIONS))
        (self.late if self.dice.chance(0.5) else self.bits).append(
            (at + spiral + self.dice.scatter(0.03), self.wire)
        )

    def crossing(self, start: complex, over: complex) -> None:
        """Draw a wire that passes over another, with or without a hop."""
        heading, radius = (over - start) / abs(over - start), self.dice.uniform(0.12, 0.25)
        hop = over + heading * arc(0, radius, np.pi, self.dice.sign() / 2) if self.dice.chance(0.6) else []
        self.run_wire(start, *hop, end := over + heading * self.dice.uniform(0.5, 1.2))
        self.stub(end, heading)

    def lay_out(self, spacing: float) -> None:
        dice = self.dice
        columns, rows = dice.choice(
            ((1, 1), (2, 1), (2, 2), (2, 2), (3, 2), (3, 2), (3, 2), (4, 2), (2, 3), (3, 3))
        )
        xs, ys = (np.cumsum([spacing * dice.factor(0.25) for _ in range(count)]) for count in (columns, rows))
        askew = dice.choice((0.08, 0.08, 0.08, 0.08, 0.13 * spacing))
        nodes = {
            complex(c, r): complex(xs[c], ys[r]) + dice.scatter(askew)
            for c, r in product(range(columns), range(rows))
        }
        ports = {(node, d): at for node, at in nodes.items() for d in DIRECTIONS}
        waiting: dict[complex, tuple[list[Bit], list[Path]]] = {}
        needed, three_pin_share = set(), dice.choice((0, 0.1, 0.3))
        for node, at in nodes.items():
            if dice.chance(three_pin_share):
                turn = dice.choices(DIRECTIONS, [6, 1, 2, 1])[0]
                label = dice.choices(list(AT_NODES), list(AT_NODES.values()))[0]
                part, turn = self.part(label), -turn if label == "op-amp" else turn
                lead = dice.uniform(0.3, 0.7) * (label == "op-amp" or dice.chance(0.2))
                anchor = complex((part.pins[0] + part.pins[1]).real / 2 + lead, part.pins[2].imag)
                bits, pins = self.place(part, at - turn * anchor, turn)
                upper, lower = sorted(pins[:2], key=lambda pin: (pin / turn).imag)
                ways = {-1j * turn: upper + lead * turn, 1j * turn: lower + lead * turn, -turn: pins[2]}
                del ports[node, turn]
                ports.update({(node, d): port for d, port in ways.items()})
                needed.update((node, d) for d in ways)
                waiting[node] = bits, [path(pin, pin + lead * turn) for pin in (upper, lower)]
        busy, dots, stubs = (
            dice.uniform(0.35, 0.8),
            dice.choice((0, 0, 0.3, 0.9)),
            dice.choice((0.04, 0.1, 0.2)),
        )
        stack = [dice.choice(list(nodes))]
        while ports:
            node = stack[-1] if stack else next(iter(ports))[0]
            if node in waiting:
                bits, leads = waiting.pop(node)
                self.bits += bits
                for lead_line in leads:
                    self.run_wire(*lead_line)
            open_ways = [d for d in DIRECTIONS if (node, d) in ports]
            if not open_ways:
                if dice.chance(dots * 0.6) and not any((node, d) in needed for d in DIRECTIONS):
                    self.dot(nodes[node])
                stack.pop()
                continue
            way = dice.choice(open_ways)
            start, end = ports.pop((node, way)), ports.pop((node + way, -way), None)
            is_needed = (node, way) in needed or (node + way, -way) in needed
            if end is not None and (is_needed or dice.chance(0.92)):
                parts = dice.chance(
                    busy * (0.3 if way.real and node.imag == rows - 1 > 0 else 1)
                ) * dice.choice((1, 1, 1, 1, 2))
                self.branch(start, end, parts)
                stack.append(node + way)
                if not parts and dice.chance(0.25):
                    middle, side = (
                        start + (end - start) * dice.uniform(0.3, 0.7),
                        1j if way.real else way * 1j * dice.sign(),
                    )
                    if dice.chance(0.3):
                        self.crossing(middle - side * dice.uniform(0.6, 1.5), middle)
                    elif node + side not in nodes:
                        self.stub(middle, side)
            elif is_needed or (node + way not in nodes and dice.chance(stubs * (3 if way == 1j else 1))):
                self.stub(start, way)
        if columns > 1 and rows > 1 and not needed and dice.chance(0.08):
            self.branch(nodes[0], nodes[1 + 1j], 1)

    def bridge(self) -> None:
        """Draw four parts on the sides of a diamond, with leads from its corners."""
        dice = self.dice
        ways, reach = DIRECTIONS[:: dice.sign()], complex(dice.uniform(1.2, 2.6), dice.uniform(1.2, 2.6))
        corners = [complex(way.real * reach.real, way.imag * reach.imag) + dice.scatter(0.12) for way in ways]
        for start, end in pairwise([*corners, corners[0]]):
            self.branch(*(start, end)[:: dice.choice((1, 1, -1))], 1)
        if dice.chance(0.4):
            self.branch(corners[0], corners[2], 1)
        for corner, way in zip(corners, ways, strict=True):
            self.stub(corner, way)

    def lone_part(self) -> None:
        dice = self.dice
        turn = dice.choice(DIRECTIONS)
        bits, pins = self.place(self.part(dice.choice(list(STYLES))), 0, turn)
        self.bits += bits
        ways = (-1j, 1j, -1) if len(pins) == 3 else (-1,) if pins[0] == pins[1] else (-1, 1)
        if len(pins) == 3 and ((pins[0] - pins[1]) / turn).imag > 0:
            ways = (1j, -1j, -1)
        if dice.chance(0.6):
            for pin, way in zip(pins, ways, strict=False):
                self.run_wire(pin, pin + turn * way * dice.uniform(0.4, 2))
            self.bits.insert(0, self.bits.pop(len(bits)))

    def strokes(self) -> Drawing:
        """Order the bits, and join those that a pen would draw without lifting."""
        dice, drawing, bits = self.dice, self.drawing, self.bits + self.late
        if dice.chance(0.1):
            wires_first = dice.chance(0.3)
            bits.sort(key=lambda bit: (bit[1] == self.wire) != wires_first)
        through_corners, into_parts, hasty = (
            dice.random() ** 0.6,
            dice.choice((0, 0.4, 0.8, 0.97)),
            dice.choice((0, 0, 0.15)),
        )
        previous = -1
        for line, owner in bits:
            gap = abs(line[0] - drawing.strokes[-1][-1]) if drawing.strokes else 9
            keep_down = (
                through_corners
                if owner == previous == self.wire
                else into_parts
                if owner != previous
                else 0.15
            )
            if gap < 0.27 and dice.chance(keep_down):
                drawing.extend_last(
                    line + (drawing.strokes[-1][-1] - line[0]) * np.linspace(1, 0, len(line)), owner
                )
            elif gap < 0.7 and dice.chance(hasty):
                drawing.extend_last(line, owner)
            else:
                drawing.add([line], owner)
            if owner == self.wire and dice.chance(0.025):
                drawing.add([line[dice.randrange(len(line) - 1) :] + dice.scatter(0.04)], owner)
            previous = owner
        return drawing


def generate(dice: Dice, real_parts: Mapping[str, Sequence[Part]], labels: Sequence[Block]) -> Drawing:
    """Return one circuit, with some of its parts transplanted from `real_parts` and writing from `labels`."""
    circuit, notes = _Circuit(dice, real_parts), bool(labels) and dice.chance(0.38)
    if dice.chance(0.04):
        circuit.bridge()
    elif dice.chance(0.94):
        circuit.lay_out(
            dice.uniform(2.3, 4.5) if notes else dice.uniform(1.6, 4.8) * dice.choice((1, 1, 1, 1.7))
        )
    if not circuit.bits:
        circuit.lone_part()
    drawing = circuit.strokes()
    if notes:
        annotate(drawing, dice, circuit.hand, labels, circuit.wire, circuit.mark)
    elif dice.chance(0.1):
        drawing.add(
            [dice.choice(drawing.strokes)[:1] + dice.scatter(0.7) + path(0, dice.scatter(0.03))], circuit.mark
        )
    turn = np.exp(1j * dice.uniform(0, 7)) if not notes and dice.chance(0.15) else 1
    return disturbed(drawing, dice, turn, warp=circuit.warp)
