"""A drawing in which every point is labelled. Points are complex numbers, x + iy, with y down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch.ink.strokes import Stroke
from training.hand import Hand

Path = NDArray[np.complex128]
UNFINISHED = 0.17
"""The usual chance that a drawing is cut short."""


@dataclass(frozen=True, slots=True)
class Item:
    classes: tuple[str, ...]
    """Labels or `label/variant`s; more than one where the truth is not known exactly."""
    pins: tuple[complex, ...] = ()
    """The two that can be mistaken for each other, then the odd one."""
    oriented: bool = False
    whole: bool = True
    """False for ink, such as wire, that does not form one object."""
    source: int = -1
    target: int = -1
    owner: int = -1
    nets: tuple[str, ...] = ()
    """In a generated circuit: one for each pin of a part, and one for a wire."""


@dataclass
class Drawing:
    strokes: list[Path] = field(default_factory=list)
    owners: list[NDArray[np.intp]] = field(default_factory=list)
    """The index of each point's item."""
    items: list[Item] = field(default_factory=list)

    def item(self, item: Item) -> int:
        self.items.append(item)
        return len(self.items) - 1

    def add(self, strokes: Iterable[Path], owner: ArrayLike) -> None:
        for stroke in strokes:
            self.strokes.append(stroke)
            self.owners.append(np.full(len(stroke), owner))

    def extend_last(self, stroke: Path, owner: ArrayLike) -> None:
        """Go on from the last stroke without lifting the pen."""
        self.strokes[-1] = np.concatenate([self.strokes[-1], stroke])
        self.owners[-1] = np.concatenate([self.owners[-1], np.full(len(stroke), owner)])

    def picked(self, order: Sequence[int]) -> "Drawing":
        return Drawing([self.strokes[k] for k in order], [self.owners[k] for k in order], list(self.items))

    def ink(self) -> list[Stroke]:
        return [as_xy(stroke) for stroke in self.strokes]


class Dice(Random):
    """Seeded chance: quick scalars from `random`, and `arrays` for NumPy."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(seed)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def sign(self) -> int:
        return 1 if self.random() < 0.5 else -1

    def scatter(self, spread: float) -> complex:
        return complex(self.gauss(0, spread), self.gauss(0, spread))

    def factor(self, spread: float) -> float:
        return self.lognormvariate(0, spread)


def as_xy(points: Path) -> Stroke:
    return np.ascontiguousarray(points).view(np.float64).reshape(-1, 2)


def as_path(stroke: Stroke) -> Path:
    return stroke[:, 0] + 1j * stroke[:, 1]


def path(*points: complex) -> Path:
    return np.array(points, complex)


def arc(center: complex, radius: float, start: float = 0.0, turns: float = 1.0) -> Path:
    return center + radius * np.exp(
        1j * (start + np.linspace(0, 2 * np.pi * turns, 6 + int(20 * abs(turns))))
    )


def bounds(strokes: Sequence[Path]) -> tuple[complex, complex]:
    """Return the centre and the size of the box."""
    points = np.concatenate(strokes)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, high - low


def some_hand(dice: Dice, least_mess: float, most_mess: float) -> tuple[Hand, float]:
    """Return a writer and how much to warp the page. A few use a ruler or a program's shape tools."""
    if dice.chance(0.07):
        return Hand.random(dice.arrays, 0.02), 0.0
    return Hand.random(dice.arrays, dice.uniform(least_mess, most_mess)), 1.0


def traced(hand: Hand, dice: Dice, line: Path, size: float = 1.0) -> Path:
    return as_path(hand.trace(as_xy(line), dice.arrays, size))


def arrowhead(dice: Dice, tip: complex, heading: complex, size: float) -> list[Path]:
    """Return the lines of an open, closed, filled or half head."""
    back = -size * heading / (abs(heading) or 1)
    left, right = (tip + back * dice.factor(0.15) * np.exp(s * 1j * dice.uniform(0.35, 0.9)) for s in (1, -1))
    if dice.chance(0.5):
        left, right = right, left
    filling = [tip + (side - tip) * share for share in (0.9, 0.65, 0.4) for side in (left, right)]
    styles = [
        [path(left, tip, right)],
        [path(tip, left), path(tip, right)],
        [path(left, tip), path(right, tip)],
        [path(tip, left, tip, right)],
        [path(left, tip, right, left)],
        [path(tip, left, right, tip, *filling)],
    ]
    return dice.choices(styles, [8, 1.5, 1.5, 2, 3, 1])[0]


def misshapen(lines: list[Path], pins: Path, dice: Dice, mess: float) -> tuple[list[Path], Path]:
    """Stretch, shear and bend a symbol of about unit size, and set each of its lines a little amiss."""
    along, across = dice.factor(0.13 * mess), dice.factor(0.15 * mess)
    shear = complex(dice.gauss(0, 0.13 * mess), dice.gauss(0, 0.05 * mess))
    bends = [dice.scatter(0.09 * mess) for _ in range(3)]

    def bent(z: Path) -> Path:
        x, y = z.real, z.imag
        curved = (bends[0] * x * x + bends[1] * x * y + bends[2] * y * y) / (1 + abs(z) ** 2)
        return (along + 1j * shear.imag) * x + (shear.real + 1j * across) * y + curved

    slip = mess * (len(lines) > 1)
    amiss = [
        line + dice.scatter(0.02 * slip) + dice.scatter(0.04 * slip) * (line - (line[0] + line[-1]) / 2)
        for line in lines
    ]
    return list(map(bent, amiss)), bent(pins)


def _dragged(stroke: Path, toward: complex, most: float, dice: Dice) -> Path:
    """Return the points that a pen adds when it sets off for its next stroke before it has left the page."""
    heading, way = stroke[-1] - stroke[max(len(stroke) - 3, 0)], toward - stroke[-1]
    length = min(most * dice.uniform(0.15, 1), 0.6 * abs(way))
    way *= length * np.exp(1j * dice.gauss(0, 0.3)) / (abs(way) or 1)
    return stroke[-1] + path(0.3 * way + dice.uniform(0, 0.3) * length * heading / (abs(heading) or 1), way)


def disturbed(
    drawing: Drawing,
    dice: Dice,
    turn: complex = 1,
    mirror: bool = False,
    warp: float = 1.0,
    unfinished: float = UNFINISHED,
) -> Drawing:
    """Return the drawing as another person might make it, on another device, and perhaps unfinished."""
    order = list(range(len(drawing.strokes)))
    if dice.chance(unfinished):
        order = order[: dice.randint(1, len(order))]
    if dice.chance(0.04):
        dice.shuffle(order)
    elif dice.chance(0.5):
        for _ in range(dice.randint(1, 1 + len(order) // 12)):
            first = dice.randrange(len(order))
            late = order[first : first + dice.choice((1, 1, 2, 3))]
            del order[first : first + len(late)]
            at = dice.randint(first, len(order))
            order[at:at] = late
    source = drawing.picked(order)
    counts = np.array([len(stroke) for stroke in source.strokes])
    starts, points = counts.cumsum() - counts, np.concatenate(source.strokes)
    reach = np.maximum.reduceat(abs(points - points[starts].repeat(counts)), starts)
    size = float(np.median(reach)) or 1.0
    skew, waves = (
        dice.scatter(0.045 * warp),
        [(dice.scatter(0.5 / size), dice.uniform(0, 7)) for _ in range(3)],
    )
    pushes = [dice.scatter(0.05 * warp * size) for _ in waves]
    turn *= np.exp(1j * dice.gauss(0, 0.035 * warp))

    def moved(z: Path) -> Path:
        z = z + sum(p * np.sin((z * k).real + phase) for p, (k, phase) in zip(pushes, waves, strict=True))
        z = z + skew * z.conj()
        return turn * (z.conj() if mirror else z)

    shifts = dice.arrays.normal(0, 0.02 * warp * dice.random(), (len(counts), 2)) @ [1, 1j]
    points = moved(points + (shifts * np.minimum(reach, size)).repeat(counts))
    if dice.chance(0.25):
        pixel = size / dice.uniform(25, 90)
        points = np.round(points / pixel) * pixel
    pins = iter(moved(path(*(pin for item in source.items for pin in item.pins))).tolist())
    items = [replace(i, pins=tuple(next(pins) for _ in i.pins)) if i.pins else i for i in source.items]
    result = Drawing(items=items)
    backward, hooks, sparse = dice.choice((0.02, 0.1, 0.4)), dice.choice((0, 0, 0.1, 0.6)), dice.chance(0.1)
    drags, lands = (dice.choice((0, 0, 0.25, 0.8)) * (warp > 0) for _ in range(2))
    for start, count, own, far in zip(
        starts.tolist(), counts.tolist(), source.owners, reach.tolist(), strict=True
    ):
        stroke = points[start : start + count]
        if sparse and count > 8:
            kept = [*range(0, count - 1, 2), count - 1]
            stroke, own = stroke[kept], own[kept]
        most = min(0.2 * min(warp, 1) * size, 0.45 * far + 0.02 * size)
        if start + count < len(points) and dice.chance(drags):
            stroke = np.concatenate([stroke, _dragged(stroke, points[start + count], most, dice)])
            own = np.concatenate([own, own[-1:], own[-1:]])
        if start and dice.chance(0.7 * lands):
            stroke = np.concatenate([_dragged(stroke[::-1], points[start - 1], most, dice)[::-1], stroke])
            own = np.concatenate([own[:1], own[:1], own])
        elif dice.chance(hooks):
            before, after = (dice.scatter(min(0.04 * far, 0.14 * size)) for _ in range(2))
            stroke = np.concatenate([[stroke[0] + before], stroke, [stroke[-1] + after]])
            own = np.concatenate([own[:1], own, own[-1:]])
        step = -1 if dice.chance(backward) else 1
        result.strokes.append(stroke[::step])
        result.owners.append(own[::step])
    return result
