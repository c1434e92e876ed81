"""Made-up drawings: the examples among wires, writing and other symbols. Points are complex numbers."""

import cmath
import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fastsketch.ink.strokes import Stroke
from fastsketch.parse.taught.letters import letters
from fastsketch.parse.taught.variation import (
    PORTS,
    SIDES,
    SPACING,
    Drawn,
    Example,
    Path,
    as_path,
    as_points,
    evenly,
    redrawings,
)

_APART = 64
"""Between scenes, in symbol sizes."""


class Line(NamedTuple):
    """A stroke, with the index of the symbol that owns its points from `first` up to `past`."""

    path: Path
    symbol: int = -1
    first: int = 0
    past: int = 0


class Scenes(NamedTuple):
    strokes: list[Stroke]
    owners: np.ndarray
    """(strokes, 3): the symbol of each stroke or -1, and the first and past of its points."""
    classes: np.ndarray
    """The class of each symbol; -1 for one of the `others`."""


def make_scenes(
    classes: Sequence[Sequence[Example]], sizes: Sequence[float], others: Sequence[Example], count: int
) -> Scenes:
    """Draw `count` scenes far apart on one page. `sizes` are the classes' usual ones, about 1, and `others`
    are symbols that belong to no class.
    """
    artist = _Artist(classes, sizes, others)
    strokes, owners = [], []
    for index in range(count):
        for line in artist.scene():
            strokes.append(as_points(line.path + _APART * index))
            owners.append(line[1:])
    return Scenes(strokes, np.array(owners), np.array(artist.drawn))


class _Artist:
    def __init__(
        self, classes: Sequence[Sequence[Example]], sizes: Sequence[float], others: Sequence[Example]
    ) -> None:
        rng = np.random.default_rng(0)

        def hands(examples: Sequence[Example]) -> list[Iterator[Drawn]]:
            return [redrawings([as_path(stroke) for stroke in ink], pins, rng) for ink, pins in examples]

        self.classes, self.others = [hands(examples) for examples in classes], hands(others)
        self.letters = [redrawings(letter, (), rng) for letter in letters()]
        self.sizes, self.pick = sizes, random.Random(0)
        self.drawn: list[int] = []

    def chance(self, probability: float) -> bool:
        return self.pick.random() < probability

    def between(self, low: float, high: float) -> float:
        return low * (high / low) ** self.pick.random()

    def scatter(self, deviation: float) -> complex:
        return complex(self.pick.gauss(0, deviation), self.pick.gauss(0, deviation))

    def scene(self) -> list[Line]:
        """Draw one symbol with its wires, what they lead to, and passers-by."""
        size, symbol = self.symbol()
        own = self.pen_lifts(symbol.strokes, size, 0)
        extras, has_partner = [], False
        for start, heading in self.leads(symbol):
            start = size * (start + self.scatter(0.025) + heading * self.pick.gauss(0, 0.07))
            if not has_partner and self.chance(0.3):
                has_partner = True
                extras += self.partner(start, heading)
            else:
                extras += self.wire_to_somewhere(start, heading)
        if self.chance(0.25):
            own = self.with_lead_in(own)
        for _ in range(self.pick.choice((0, 0, 0, 1, 1, 2))):
            side = self.pick.choice(SIDES)
            start = side * (size * self.between(0.65, 2.5) + 1j * self.between(0.5, 4))
            extras += self.wire_to_somewhere(start, -1j * side)
        if self.chance(0.3):
            extras.append(self.writing(self.pick.choice(SIDES) * (0.6 * size + self.between(0.4, 1)), 1))
        if self.chance(0.08):
            extras.append(self.letter(self.scatter(0.04), 0.35 * size))
        parts = [own]
        if len(own) > 1 and self.chance(0.15):
            parts = [own[:-1], own[-1:]]
        parts += extras
        self.pick.shuffle(parts)
        lines = [line for part in parts for line in part]
        return [line._replace(path=line.path.conj()) for line in lines] if self.chance(0.35) else lines

    def symbol(self) -> tuple[float, Drawn]:
        is_other = bool(self.others) and self.chance(0.6)
        self.drawn.append(-1 if is_other else self.pick.randrange(len(self.classes)))
        size = self.between(0.65, 1.5) * (
            1 if is_other else self.sizes[self.drawn[-1]] ** self.pick.uniform(0.4, 1.1)
        )
        return size, next(self.pick.choice(self.others if is_other else self.classes[self.drawn[-1]]))

    def pen_lifts(self, strokes: list[Path], size: complex, place: complex) -> list[Line]:
        """Place the latest symbol, in more strokes or fewer and in another order."""
        paths: list[Path] = []
        for path in strokes:
            path = path[:: -1 if self.chance(0.3) else 1] * size + place
            if len(path) > 16 and self.chance(0.15):
                at = self.pick.randrange(5, len(path) - 5)
                paths += path[: at + 1], path[at:] + self.scatter(0.02) * size
            elif paths and abs(paths[-1][-1] - path[0]) < 0.15 * abs(size) and self.chance(0.4):
                paths[-1] = np.concatenate([paths[-1], path])
            else:
                paths.append(path)
        if self.chance(0.08):
            again = self.pick.choice(paths)
            paths.append(again[: self.pick.randrange(3, len(again) + 1)] + self.scatter(0.025) * size)
        if self.chance(0.4):
            self.pick.shuffle(paths)
        return [Line(path, len(self.drawn) - 1, 0, len(path)) for path in paths]

    def leads(self, symbol: Drawn) -> list[tuple[complex, complex]]:
        """Choose where wires leave a symbol, and in which direction."""
        if self.chance(0.12):
            return []
        if symbol.pins and self.chance(0.8):
            return [(pin, _outward(pin)) for pin in symbol.pins if self.chance(0.9)]
        sides = [0, 1] if self.chance(0.65) else [2, 3]
        if self.chance(0.2):
            sides = self.pick.sample(range(4), self.pick.randint(1, 4))
        self.pick.shuffle(sides)
        ports = [self.pick.choice(((0,), (0,), (1, 2), (1, 2), (0, 3, 4)))] + [(0,)] * 3
        return [
            (symbol.ports[side * len(PORTS) + port], SIDES[side])
            for side, used in zip(sides, ports, strict=False)
            for port in used
        ]

    def with_lead_in(self, own: list[Line]) -> list[Line]:
        """Run a wire into the symbol's first stroke, or out of its last, without lifting the pen."""
        own = list(own)
        for at in (0, -1):
            path, symbol, first, past = own[at]
            if self.chance(0.7):
                end = complex(path[at])
                wire = self.trace(self.route(end, _outward(end)))
                if at == 0:
                    own[at] = Line(
                        np.concatenate([wire[::-1], path]), symbol, first + len(wire), past + len(wire)
                    )
                else:
                    own[at] = Line(np.concatenate([path, wire]), symbol, first, past)
        return own

    def partner(self, start: complex, heading: complex) -> list[list[Line]]:
        """Draw a short wire and a second symbol at its end."""
        end, (size, symbol) = start + heading * self.between(0.15, 1.5), self.symbol()
        port = symbol.ports[SIDES.index(-heading) * len(PORTS) + self.pick.choice((0, 0, 1, 2))]
        return [[Line(self.trace([start, end]))], self.pen_lifts(symbol.strokes, size, end - size * port)]

    def route(self, start: complex, heading: complex) -> list[complex]:
        corners = [start]
        for leg in range(self.pick.choice((1, 1, 2, 2, 3, 3, 4))):
            slip = cmath.exp(1j * self.pick.gauss(0, 0.4 if leg and self.chance(0.15) else 0.06))
            corners.append(corners[-1] + heading * slip * self.between(0.25, 4))
            heading *= self.pick.choice((1j, -1j))
        return corners

    def trace(self, corners: list[complex]) -> Path:
        path = evenly(np.array(corners), 2 * SPACING, 48)
        if len(corners) > 2 and self.chance(0.5):
            for _ in range(self.pick.choice((1, 2, 8))):
                path[1:-1] = (path[:-2] + path[1:-1] + path[2:]) / 3
        if self.chance(0.3):
            hook = self.scatter(0.03) + (path[1] - path[0]) * self.pick.random()
            path = np.concatenate([path[0] + hook * np.array([1 + 0.4j, 0.6]), path])
        bow = self.scatter(0.012) * min(abs(corners[-1] - corners[0]), 3)
        return path + bow * np.sin(np.arange(len(path)) * (self.between(3, 9) / len(path)))

    def wire_to_somewhere(self, start: complex, heading: complex) -> list[list[Line]]:
        corners = self.route(start, heading)
        end, heading = corners[-1], _outward(corners[-1] - corners[-2])
        legs = [corners]
        if self.chance(0.25):
            legs = [corners[k : k + 2] for k in range(len(corners) - 1)]
        parts = [[Line(self.trace(leg)[:: self.pick.choice((1, -1))]) for leg in legs]]
        ending = self.pick.random()
        if ending < 0.3:
            parts.append(self.writing(end, heading))
        elif ending < 0.6:
            across = [end + heading * 1j * side * self.between(0.3, 3) for side in (1, -1)]
            parts[0].insert(self.pick.choice((0, len(legs))), Line(self.trace(across)))
            if ending < 0.52:
                parts[0].append(self.dot(end))
        return parts

    def dot(self, center: complex) -> Line:
        """A junction: a small blot, scribbled round or to and fro."""
        turns = np.arange(0, self.between(9, 45), 0.7)
        blot = np.cos(turns) + 1j * self.between(0.3, 1) * np.sin(turns) * (turns / turns[-1] + 0.3)
        fading = np.linspace(1, self.between(0.2, 1), len(turns))
        return Line(
            center + blot * fading * cmath.rect(self.between(0.025, 0.12), self.pick.uniform(0, math.tau))
        )

    def letter(self, center: complex, height: float) -> list[Line]:
        return [Line(path * height + center) for path in next(self.pick.choice(self.letters)).strokes]

    def writing(self, beside: complex, heading: complex) -> list[Line]:
        """A few letters, at times in a frame, just beyond a point."""
        height, count = self.between(0.2, 0.8), self.pick.choice((1, 1, 1, 1, 2, 3))
        is_framed = self.chance(0.25)
        half = complex(0.42 * count, 0.5) * height
        clearance = height * (0 if is_framed else self.between(0.1, 0.7))
        if is_framed:
            half += height * complex(self.between(0.2, 0.7), self.between(0.1, 0.4))
        center = beside + heading * ((half.real if heading.real else half.imag) + clearance)
        lines = [
            line
            for k in range(count)
            for line in self.letter(center + 0.85 * height * (k - (count - 1) / 2), height)
        ]
        if is_framed:
            corners = [-half, half.conjugate(), half, -half.conjugate(), -half]
            if self.chance(0.5):
                corners.insert(2, half.real + self.between(0.3, 1) * half.imag)
            corners = [center + corner + self.scatter(0.07 * height) for corner in corners]
            legs = [corners] if self.chance(0.5) else [corners[-2:], corners[:-1]]
            frame = [Line(evenly(np.array(leg), SPACING * height)) for leg in legs]
            lines = lines + frame if self.chance(0.5) else frame + lines
        return lines


def _outward(point: complex) -> complex:
    """Return the one of `SIDES` that is nearest in direction."""
    return SIDES[point.real > 0] if abs(point.real) >= abs(point.imag) else SIDES[2 + (point.imag > 0)]
