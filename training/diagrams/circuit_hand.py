"""One writer's habits in drawing circuits: the shape of parts and wires, and where the pen lifts."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from training.diagrams.borrowed import borrowed
from training.diagrams.circuit_parts import STYLES, Part
from training.diagrams.drawing import Dice, Drawing, Path, arc, misshapen, path, some_hand, traced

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


class CircuitHand:
    def __init__(self, dice: Dice, real_parts: Mapping[str, Sequence[Part]]) -> None:
        self.dice, self.real_parts = dice, real_parts
        self.motor, self.warp = some_hand(dice, 0.6, 2.1)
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

    def drawn(self, line: Path, tolerance: float = 0.2, size: float = 1.0) -> Path:
        # A ring and a diamond are only 0.12 apart.
        tolerance = tolerance if len(line) < 4 else min(tolerance, 0.14 if len(line) == 4 else 0.09)
        real = borrowed(self.dice, line, tolerance) if self.dice.chance(self.borrowing) else None
        return traced(self.motor, self.dice, line, size) if real is None else real

    def _lifted(self, line: Path) -> list[Path]:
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
            pieces = [piece for line in part.lines for piece in self._lifted(line)]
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

    def _missed(self, end: complex, before: complex) -> complex:
        """A pen stops short of its mark, or runs past it, more often than it misses to one side."""
        way = end - before
        slip = self.gap * (self.dice.arrays.standard_t(3) - 0.3)
        slip = min(max(slip, -0.4 * abs(way), -0.6), 0.65)
        return end + slip * way / (abs(way) or 1) + self.dice.scatter(0.7 * self.gap)

    def wire(self, points: Sequence[complex]) -> list[Path]:
        across = points[-1] - points[0]
        if len(points) == 2 and 0.2 < min(abs(across.real), abs(across.imag)) < 1 and self.dice.chance(0.25):
            along = across.real if abs(across.real) > abs(across.imag) else 1j * across.imag
            step = points[0] + along * self.dice.choice((0, 1, self.dice.random()))
            points = (points[0], step, step + across - along, points[-1])
        if abs(across) > 0.1:
            line = path(self._missed(*points[:2]), *points[1:-1], self._missed(*points[:-3:-1]))
            if self.dice.chance(self.fussing):
                back = (line[-2] - line[-1]) / (abs(line[-2] - line[-1]) or 1) * self.dice.uniform(0.15, 0.6)
                again = [
                    line[-1] + back * (k % 2 == 0) + self.dice.scatter(0.04)
                    for k in range(self.dice.randint(1, 4))
                ]
                line = path(*line, *again)
            ink = self.drawn(line, min(0.2, 0.3 / abs(across)), 1.5)
            bow = self.dice.gauss(0, self.bowing) * np.sin(np.linspace(0, np.pi, len(ink)))
            return self._broken(ink + 1j * across * bow)
        return []

    def _broken(self, wire: Path) -> list[Path]:
        """Now and then the pen skips, or stops short and comes back to patch the end."""
        dice = self.dice
        if len(wire) < 12 or not dice.chance(self.skips):
            return [wire]
        at = dice.choice((dice.randint(2, len(wire) - 3), len(wire) - dice.randint(3, 8), dice.randint(2, 7)))
        rest = wire[max(at + dice.randint(-3, 1), 0) :] + dice.scatter(0.04)
        return [wire[: at + 1], rest[:: 1 if dice.chance(0.8) else -1]]

    def dot(self) -> Path:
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
            spiral = traced(self.motor, self.dice, shading * self.dice.choice(DIRECTIONS))
        return spiral

    def hop(self, over: complex, heading: complex) -> Path:
        """Return the points, if any, by which a wire passes over another."""
        dice = self.dice
        bump = arc(0, dice.uniform(0.1, 0.3), np.pi, dice.sign() / 2)[:: dice.choice((1, 1, 3, 5, 15))]
        bump = np.insert(bump, 1, 1j * dice.sign() * abs(bump[0])) if len(bump) == 2 else bump
        bump = bump.real + 1j * dice.factor(0.25) * bump.imag + dice.gauss(0, 0.04)
        return over + heading * bump if dice.chance(0.7) else path()

    def strokes(self, bits: list[Bit], wires: set[int]) -> Drawing:
        """Order the bits, and join those that a pen would draw without lifting."""
        dice, drawing = self.dice, Drawing()
        if dice.chance(0.1):
            wires_first = dice.chance(0.3)
            bits.sort(key=lambda bit: (bit[1] in wires) != wires_first)
        through_corners, into_parts, hasty = (
            dice.random() ** 0.6,
            dice.choice((0, 0.4, 0.8, 0.97)),
            dice.choice((0, 0, 0.15)),
        )
        previous, sweep = -1, dice.choice((0, 0.1, 0.25, 0.6)) * self.warp
        for line, owner in bits:
            gap = abs(line[0] - drawing.strokes[-1][-1]) if drawing.strokes else 9
            is_corner = owner in wires and previous in wires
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
            if owner in wires and dice.chance(0.025):
                drawing.add([line[dice.randrange(len(line) - 1) :] + dice.scatter(0.04)], owner)
            previous = owner
        return drawing
