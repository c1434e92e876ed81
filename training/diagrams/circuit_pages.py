"""Generate whole labelled circuits: plan a mesh, set parts on it, and have a random hand draw it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np

from training.diagrams.circuit_hand import DIRECTIONS, Bit
from training.diagrams.circuit_notes import annotate
from training.diagrams.circuit_parts import STYLES, Part
from training.diagrams.circuit_pen import CircuitPen
from training.diagrams.drawing import UNFINISHED, Dice, Drawing, Path, disturbed, path
from training.diagrams.writing import Block

AT_NODES = {"bjt": 3, "fet": 3.5, "op-amp": 2}
_GRIDS = {
    (1, 1): 1, (2, 1): 1, (3, 1): 1, (2, 2): 3, (3, 2): 5, (4, 2): 2, (5, 2): 1,
    (2, 3): 2, (3, 3): 3, (4, 3): 2, (5, 3): 1,
}  # fmt: skip
"""Columns and rows, and how common each is."""
Port = tuple[complex, complex]
"""A node of the grid, and a way out of it."""


def _ports_along(corners: Sequence[complex]) -> set[Port]:
    ports = set()
    for start, end in pairwise(corners):
        length = round(abs(end - start))
        way = (end - start) / length
        ports |= {port for k in range(length) for port in ((start + k * way, way), (end - k * way, -way))}
    return ports


def _plan(dice: Dice, columns: int, rows: int) -> set[Port]:
    """Return the ports that are wired: those of overlapping loops, or of a grid with some sides left out."""
    ports: set[Port] = set()
    if rows == 1 or (columns * rows < 10 and dice.chance(0.4)):
        kept = dice.choice((1, 0.9, 0.75)) if rows > 1 else 1
        for x, y, way in product(range(columns), range(rows), (1, 1j)):
            if x + way.real < columns and y + way.imag < rows and dice.chance(kept):
                ports |= _ports_along((complex(x, y), complex(x, y) + way))
        return ports
    for _ in range(dice.randint(2, columns + rows - 1)):
        (left, right), (top, bottom) = (dice.sample(range(count), 2) for count in (columns, rows))
        corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
        loop = _ports_along([complex(*corner) for corner in corners])
        if loop & ports or not ports:
            ports = (ports ^ loop or loop) if dice.chance(0.25) else ports | loop
    return ports


class _Mesh:
    def __init__(self, pen: CircuitPen, spacing: float) -> None:
        self.pen, self.dice = pen, (dice := pen.dice)
        columns, self.rows = dice.choices(list(_GRIDS), list(_GRIDS.values()))[0]
        xs, ys = (
            np.cumsum([max(spacing * dice.factor(0.3) * (0.75 if count > 3 else 1), 1) for _ in range(count)])
            for count in (columns, self.rows)
        )
        if columns > 2 and dice.chance(0.15):
            xs = np.cumsum([dice.uniform(0.95, 1.5) for _ in range(columns)])
        self.spacing, self.wired = spacing, _plan(dice, columns, self.rows)
        askew, used = dice.choice((0.03, 0.08, 0.08, 0.08, 0.1 * spacing)), {node for node, _ in self.wired}
        self.nodes = {
            complex(x, y): complex(xs[x], ys[y]) + dice.scatter(askew)
            for x, y in product(range(columns), range(self.rows))
            if complex(x, y) in (used or {0})
        }
        self.ports = {(node, way): at for node, at in self.nodes.items() for way in DIRECTIONS}
        """Where each port that is yet to be drawn lies."""
        self.waiting: dict[complex, tuple[list[Bit], list[Path]]] = {}
        """The three-pin part at a node, and its leads."""
        self.needed: set[Port] = set()
        self.crossings = {node for node in self.nodes if self._degree(node) == 4 and dice.chance(0.7)}
        self.dotted = {node for node in self.crossings if dice.chance(0.4)}
        self.busy, self.stubs = dice.uniform(0.4, 0.9), dice.choice((0.02, 0.06, 0.15))
        share = dice.choice((0, 0.2, 0.5)) if len(self.nodes) > 3 else 0.5
        for node, at in self.nodes.items():
            if dice.chance(share) and pen.is_free(at, 2.3):
                self._set_part_at(node)

    def _set_part_at(self, node: complex) -> None:
        dice, at = self.dice, self.nodes[node]
        label = dice.choices(list(AT_NODES), list(AT_NODES.values()))[0]
        likings = [(6, 1, 2, 1)[k - 2 * (label == "op-amp")] for k in range(4)]
        free = [like * ((node, way) not in self.wired) for like, way in zip(likings, DIRECTIONS, strict=True)]
        if not any(free) or not dice.chance(sum(free) / 7):
            return
        turn = dice.choices(DIRECTIONS, free)[0]
        part = self.pen.hand.part(label, self.spacing * (0.3 if label == "op-amp" else 0.6))
        lead = dice.uniform(0.3, 0.7) * (label == "op-amp" or dice.chance(0.25))
        anchor = complex((part.pins[0] + part.pins[1]).real / 2 + lead, part.pins[2].imag)
        bits, pins = self.pen.place(part, at - turn * anchor, turn)
        upper, lower = sorted(pins[:2], key=lambda pin: (pin / turn).imag)
        ways = {-1j * turn: upper + lead * turn, 1j * turn: lower + lead * turn, -turn: pins[2]}
        del self.ports[node, turn]
        self.ports.update({(node, way): port for way, port in ways.items()})
        self.needed.update((node, way) for way in ways)
        self.waiting[node] = bits, [path(pin, pin + lead * turn) for pin in (upper, lower)]

    def draw(self) -> None:
        """Wander over the mesh, going back to the last junction when a way ends."""
        dice, pen = self.dice, self.pen
        junctions = [node for node in self.nodes if node not in self.crossings]
        dots, stack, heading = dice.choice((0, 0, 0.3, 0.9)), [dice.choice(junctions)], 0j
        while self.ports:
            stack = stack or [next(node for node, _ in self.ports if node not in self.crossings)]
            node = stack[-1]
            bits, leads = self.waiting.pop(node, ([], []))
            pen.bits += bits
            for lead in leads:
                pen.run_wire(*lead)
            if ways := [way for way in DIRECTIONS if (node, way) in self.ports]:
                likings = [(1 + (way == heading)) * (1 + 3 * ((node, way) in self.wired)) for way in ways]
                heading = dice.choices(ways, likings)[0]
                stack += self._leave(node, heading)
                continue
            is_part = any((node, way) in self.needed for way in DIRECTIONS)
            if not is_part and dice.chance(dots * (0.2, 0.2, 0.2, 0.8, 1)[self._degree(node)]):
                pen.dot(self.nodes[node])
            stack.pop()
        for node in self.dotted:
            pen.dot(self.nodes[node])

    def _degree(self, node: complex) -> int:
        return sum((node, way) in self.wired for way in DIRECTIONS)

    def _is_passed(self, node: complex, way: complex) -> bool:
        """Say whether a wire goes straight on, past a node that is no junction."""
        is_plain = self._degree(node) == 2 and (node, way) in self.wired and (node, way) not in self.needed
        is_unvisited = all((node, other) in self.ports for other in DIRECTIONS)
        return node in self.crossings or (is_plain and is_unvisited and self.dice.chance(0.7))

    def _leave(self, node: complex, way: complex) -> list[complex]:
        """Draw what leaves by a port, and return the node that it reaches, if any."""
        dice, pen, start, past = self.dice, self.pen, self.ports.pop((node, way)), node + way
        if (node, way) not in self.wired:
            chance = self.stubs * (4 if way == 1j else 1) + 0.4 * (self._degree(node) < 2)
            if (node, way) in self.needed or (past not in self.nodes and dice.chance(chance)):
                pen.stub(start, way, abs(self.nodes.get(past, 99) - start))
            return []
        crosses, hops = False, []
        while self._is_passed(past, way):
            crosses |= past in self.crossings
            if past in self.dotted:
                pen.join(start, self.nodes[past])
            elif past in self.crossings and way.imag:
                hops += list(pen.hand.hop(self.nodes[past], way))
            for other in (way, -way) if past in self.crossings else DIRECTIONS:
                del self.ports[past, other]
            past += way
        end = self.ports.pop((past, -way))
        is_rail = way.real and node.imag == self.rows - 1 > 0
        parts = dice.chance(self.busy * (0.3 if is_rail else 1)) * dice.choice((1, 1, 1, 2))
        if crosses:
            pen.run_wire(start, *hops, end)
            return [past]
        pen.branch(start, end, parts)
        if not parts and abs(end - start) > 1.5 and dice.chance(0.25):
            middle = start + (end - start) * dice.uniform(0.3, 0.7)
            side = 1j if way.real else way * 1j * dice.sign()
            if node + side in self.nodes:
                return [past]
            if dice.chance(0.4):
                pen.crossing(middle - side * dice.uniform(0.6, 1.1), middle)
            else:
                pen.join(start, middle)
                pen.stub(middle, side)
        elif parts and abs(end - start) > 2.5 and node + 1j * way not in self.nodes and dice.chance(0.06):
            aside = 1j * way * dice.uniform(1.1, 1.8)
            pen.run_wire(start, start + aside)
            pen.branch(start + aside, end + aside, 1)
            pen.run_wire(end + aside, end)
        return [past]


def _bridge(pen: CircuitPen) -> None:
    """Draw four parts on the sides of a diamond, with leads from its corners."""
    dice = pen.dice
    ways, reach = DIRECTIONS[:: dice.sign()], complex(dice.uniform(1.2, 2.6), dice.uniform(1.2, 2.6))
    corners = [complex(way.real * reach.real, way.imag * reach.imag) + dice.scatter(0.12) for way in ways]
    for start, end in pairwise([*corners, corners[0]]):
        pen.branch(*(start, end)[:: dice.choice((1, 1, -1))], 1)
    if dice.chance(0.4):
        pen.branch(corners[0], corners[2], 1)
    for corner, way in zip(corners, ways, strict=True):
        pen.stub(corner, way)


def _amplifier(pen: CircuitPen) -> None:
    """Draw an op-amp whose inputs run side by side, with one or two branches of feedback over it."""
    dice = pen.dice
    bits, pins = pen.place(pen.hand.part("op-amp"), 0, -1)
    (near, far), up = sorted(pins[:2], key=lambda pin: pin.imag), -1j
    if dice.chance(0.2):
        near, far, up = far, near, 1j
    pen.bits += bits
    left, right = near - dice.uniform(0.25, 1.1), pins[2] + dice.uniform(0.2, 1.2)
    pen.run_wire(near, left)
    pen.branch(left, inlet := left - dice.uniform(1.6, 3), 1)
    pen.stub(inlet, dice.choice((1j, -1)))
    pen.run_wire(far, bend := far - dice.uniform(0.25, 1.2))
    pen.stub(bend, dice.choice((-up, -up, -1)))
    pen.run_wire(pins[2], right)
    pen.stub(right, 1)
    for _ in range(dice.choice((1, 1, 2))):
        corner = left + up * dice.uniform(1.1, 1.8)
        across = complex(right.real, corner.imag)
        pen.run_wire(left, corner)
        pen.branch(corner, across, dice.chance(0.9))
        pen.run_wire(across, right)
        left, right = corner, across


def _lone_part(pen: CircuitPen) -> None:
    dice = pen.dice
    turn = dice.choice(DIRECTIONS)
    bits, pins = pen.place(pen.hand.part(dice.choice(list(STYLES))), 0, turn)
    pen.bits += bits
    ways = (-1j, 1j, -1) if len(pins) == 3 else (-1,) if pins[0] == pins[1] else (-1, 1)
    if len(pins) == 3 and ((pins[0] - pins[1]) / turn).imag > 0:
        ways = (1j, -1j, -1)
    if dice.chance(0.6):
        for pin, way in zip(pins, ways, strict=False):
            pen.run_wire(pin, pin + turn * way * dice.uniform(0.4, 2))
        pen.bits.insert(0, pen.bits.pop(len(bits)))


def generate(
    dice: Dice,
    real_parts: Mapping[str, Sequence[Part]],
    labels: Sequence[Block],
    unfinished: float = UNFINISHED,
) -> Drawing:
    """Return one circuit, with some of its parts transplanted from `real_parts` and writing from `labels`."""
    pen, notes = CircuitPen(dice, real_parts), bool(labels) and dice.chance(0.33)
    if dice.chance(0.05):
        _bridge(pen)
    elif dice.chance(0.04):
        _amplifier(pen)
    elif dice.chance(0.93):
        _Mesh(
            pen, dice.uniform(2.5, 4.8) if notes else dice.uniform(2, 4.8) * dice.choice((1, 1, 1, 1.5))
        ).draw()
    if not pen.bits:
        _lone_part(pen)
    drawing = pen.finished()
    if notes:
        annotate(drawing, dice, pen.hand.motor, labels, pen.mark)
    elif dice.chance(0.1):
        drawing.add(
            [dice.choice(drawing.strokes)[:1] + dice.scatter(0.7) + path(0, dice.scatter(0.03))], pen.mark
        )
    turn = np.exp(1j * dice.uniform(0, 7)) if not notes and dice.chance(0.1) else 1
    return disturbed(drawing, dice, turn, warp=pen.hand.warp, unfinished=unfinished)
