"""Circuits described as parts and wires on a grid, made into formal diagrams or into generated ink."""

from math import pi
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Diagram, Geometry, Symbol, Wire
from fastsketch.domains.circuits import reading, tidy
from fastsketch.domains.circuits.outlines import drawing, outline
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.domains.domain import Domain

STEP = 25.0
RIGHT, DOWN, LEFT, UP = 0, pi / 2, pi, 3 * pi / 2


def domain_of(kinds=KINDS, draw=outline):
    """The circuit rules with no recogniser."""
    return Domain("circuits", kinds, None, None, None, draw, reading.read, tidy.layout)


class Part(NamedTuple):
    label: str
    nets: str
    text: str | None = None
    at: tuple = (0, 0)
    angle: float = DOWN
    variant: str | None = None
    mirror: int = 0


def formal(parts, wires=None, names=None, domain=None):
    """Return an unread diagram. `wires` maps a net to polylines, whose points may be (part, pin) lists."""
    domain = domain or domain_of()
    strokes, symbols, typed = [], [], {}

    def inked(lines):
        strokes.extend(np.array(line, float) for line in lines)
        return tuple((i, 0, len(strokes[i])) for i in range(len(strokes) - len(lines), len(strokes)))

    for index, part in enumerate(Part(*part) for part in parts):
        size = np.array(drawing(part.label).size if part.label in KINDS else (4, 3)) * STEP
        center = (part.at[0] * STEP, part.at[1] * STEP)
        geometry = Geometry(center, tuple(size.tolist()), part.angle, {"flip_y": part.mirror})
        lines, pins = domain.outline(part.label, geometry, part.variant)
        nets = tuple(part.nets.split())
        symbols.append(
            Symbol(
                f"s{index}", part.label, inked(lines), geometry, variant=part.variant, pins=pins, nets=nets
            )
        )
        if part.text is not None:
            typed[f"s{index}"] = part.text

    def point(given):
        return symbols[given[0]].pins[given[1]] if isinstance(given, list) else np.multiply(given, STEP)

    if wires is None:
        wires = {net: [[(0, 0), (0, 1)]] for symbol in symbols for net in symbol.nets}
    drawn = [
        Wire(f"w-{net}", inked([list(map(point, p)) for p in lines]), net) for net, lines in wires.items()
    ]
    typed |= {f"w-{net}": name for net, name in (names or {}).items()}
    return Diagram(domain, dict(enumerate(strokes)), tuple(symbols), wires=tuple(drawn), typed=typed)


def circuit(*lines, **names):
    """Return an unread diagram from lines such as "resistor a b: 4k7". The net g is grounded."""
    parts = []
    for line in lines:
        head, colon, text = line.partition(":")
        label, nets = head.split(maxsplit=1)
        label, _, variant = label.partition("/")
        parts.append(
            Part(label, nets, text.strip() if colon else None, (6 * len(parts), 0), DOWN, variant or None)
        )
    if any("g" in part.nets.split() for part in parts):
        parts.append(Part("ground", "g", at=(0, 8)))
    return formal(parts, names=names)


def two_in_series(source, upper, lower):
    """A source on the left, one part along the top, one down the right, and a ground."""
    parts = [
        (source, "a g", None, (0, 6)),
        (upper, "a b", None, (7, 0), RIGHT),
        (lower, "b g", None, (14, 6)),
        ("ground", "g", None, (7, 15)),
    ]
    wires = {
        "a": [[[0, 0], (0, 0), [1, 0]]],
        "b": [[[1, 1], (14, 0), [2, 0]]],
        "g": [[[2, 1], (14, 12), (0, 12), [0, 1]], [(7, 12), [3, 0]]],
    }
    return formal(parts, wires)


AMPLIFIER_PARTS = [
    Part("voltage-source", "a g1", None, (0, 11)),
    Part("resistor", "a m", None, (6, 6), RIGHT),
    Part("resistor", "m o", None, (17, 0), RIGHT),
    Part("op-amp", "g2 m o", None, (17, 7), RIGHT, None, 1),
    Part("resistor", "o g3", None, (26, 12)),
    Part("ground", "g1", None, (0, 17)),
    Part("ground", "g2", None, (12, 13)),
    Part("ground", "g3", None, (26, 17)),
]
AMPLIFIER_WIRES = {
    "a": [[[0, 0], (0, 6), [1, 0]]],
    "m": [[[1, 1], [3, 1]], [(11, 6), (11, 0), [2, 0]]],
    "o": [[[3, 2], (26, 7), [4, 0]], [[2, 1], (23, 0), (23, 7)]],
    "g1": [[[0, 1], [5, 0]]],
    "g2": [[[3, 0], (12, 8), [6, 0]]],
    "g3": [[[4, 1], [7, 0]]],
}


def amplifiers(copies=1):
    """A page of inverting amplifiers, eleven to a row."""
    parts, wires = [], {}
    for copy in range(copies):
        first, x, y = len(parts), 36 * (copy % 11), 26 * (copy // 11)
        for part in AMPLIFIER_PARTS:
            nets = " ".join(f"{net}.{copy}" for net in part.nets.split())
            parts.append(part._replace(nets=nets, at=(part.at[0] + x, part.at[1] + y)))
        for net, lines in AMPLIFIER_WIRES.items():
            wires[f"{net}.{copy}"] = [
                [[p[0] + first, p[1]] if isinstance(p, list) else (p[0] + x, p[1] + y) for p in line]
                for line in lines
            ]
    return formal(parts, wires)


def by_hand(diagram, seed):
    """Return strokes of a generated writer copying a formal diagram."""
    from training.hand import Hand

    rng = np.random.default_rng(seed)
    hand, strokes = Hand.random(rng, mess=0.7), []
    for symbol in diagram.symbols:
        strokes += hand.draw([diagram.strokes[stroke] for stroke, _, _ in symbol.ink], rng)
    for wire in diagram.wires:
        strokes += [hand.trace(diagram.strokes[stroke], rng, 3 * STEP) for stroke, _, _ in wire.ink]
    return [stroke[:, :2] for stroke in strokes]
