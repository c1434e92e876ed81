"""Circuit parts in the many styles that people draw them, about one unit in size.

Two-pin parts run along x. A ground has its pin on the left. Three-pin parts have their odd pin on the left.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from training.diagrams.drawing import Dice, Path, arc, arrowhead, path


class Part(NamedTuple):
    name: str
    lines: list[Path]
    pins: tuple[complex, ...]
    oriented: bool = True


def _bar(x: float, height: float, bow: float = 0.0) -> Path:
    y = np.linspace(-1, 1, 9 if bow else 2)
    return x + bow * y**2 + 0.5j * height * y


def _thick(dice: Dice, bar: Path) -> Path:
    return np.concatenate([bar[:: (-1) ** k] + 0.015 * k for k in range(dice.randint(2, 6))])


def _ring(dice: Dice) -> list[Path]:
    ring = arc(0, 0.5, dice.choice((0, np.pi, dice.uniform(0, 7))), dice.sign() * dice.uniform(0.94, 1.22))
    ring = ring * np.linspace(1, dice.factor(0.06), len(ring)) + dice.scatter(0.06) * ring.conj()
    return [ring[:13], ring[12:][:: dice.sign()]] if dice.chance(0.06) else [ring]


def _outline(dice: Dice, *corners: complex) -> list[Path]:
    start = dice.randrange(len(corners))
    loop = path(*corners[start:], *corners[: start + 1])[:: dice.sign()]
    lifts = dice.choice((0, 0, 0.4, 1))
    cuts = [0, *(k for k in range(1, len(corners)) if dice.chance(lifts)), len(corners)]
    return [loop[a : b + 1][:: dice.sign()] for a, b in pairwise(cuts)]


def _signs(dice: Dice, plus: complex, minus: complex, size: float) -> list[Path]:
    """The minus stays level on the page, so here it may lie either way."""
    half = size * dice.factor(0.2) * dice.choice((1, 1j, 1j))
    cross = [plus + path(-size, size) * turn * dice.factor(0.2) for turn in (1j, 1)[:: dice.sign()]]
    return [*cross, minus + path(-half, half)][:: 1 if dice.chance(0.85) else -1]


def _arrow(dice: Dice, half: float) -> list[Path]:
    shaft, head = path(-half, half), arrowhead(dice, half, 1, half * dice.uniform(0.5, 1))
    if dice.chance(0.25):
        return [np.concatenate([shaft, head[0]]), *head[1:]]
    return [shaft[:: dice.sign()], *head]


def _cursive_resistor(dice: Dice) -> Part:
    """A quick hand swings to and fro as it moves on, which rounds the peaks on one side."""
    swings, half = dice.choice((1.5, 2, 2, 2.5, 2.5, 3, 3, 3.5, 4, 5)), dice.uniform(0.35, 0.65)
    phase = np.linspace(0, 2 * np.pi * swings, int(14 * swings))
    knots = np.linspace(0, phase[-1], int(2 * swings) + 1)
    heights, paces, middles = (
        np.interp(phase, knots, dice.arrays.normal(0, s, len(knots))) for s in (0.22, 0.3, 0.12)
    )
    y = 0.22 * dice.factor(0.35) * (np.sin(phase) * np.exp(heights) + middles)
    x = (np.exp(paces) * (1 + dice.uniform(0, 1.1) * np.sin(phase))).cumsum()
    x = half * (2 * (x - x[0]) / (x[-1] - x[0]) - 1) + dice.gauss(0, 0.45) * y
    return Part("resistor/zigzag", [path(-half, *(x + 1j * y)[1:-1], half)], (-half, half), False)


def resistor(dice: Dice) -> Part:
    if dice.chance(0.13):
        half = 1j * dice.choice((dice.uniform(0.14, 0.36),) * 3 + (dice.uniform(0.3, 0.8),))
        lines = _outline(dice, -0.55 - half, 0.55 - half, 0.55 + half, -0.55 + half)
        return Part("resistor/box", lines, (-0.55, 0.55), False)
    if dice.chance(0.27):
        return _cursive_resistor(dice)
    peaks, height, lean = (
        dice.choice((3, 4, 4, 5, 5, 6, 6, 6, 7, 8, 9, 11)),
        0.27 * dice.factor(0.38),
        dice.gauss(0, 0.3),
    )
    lift, fade, half = (
        dice.choice((0, 0, dice.uniform(-0.9, 0.9))),
        dice.gauss(0, 0.25),
        dice.uniform(0.35, 0.65),
    )
    x = np.linspace(-half, half, 2 * peaks + 1)[1::2] + dice.arrays.normal(0, 0.12 / peaks, peaks)
    y = height * ((-1.0) ** np.arange(peaks) * dice.arrays.lognormal(0, 0.17, peaks) * (1 + fade * x) + lift)
    line = path(-half, *(x + lean * y + 1j * y), half)
    if dice.chance(0.3):
        rounding = dice.uniform(0.08, 0.25)
        for _ in range(2):
            step = np.diff(line)
            line = path(
                line[0],
                *np.column_stack([line[:-1] + rounding * step, line[1:] - rounding * step]).flat,
                line[-1],
            )
    return Part("resistor/zigzag", [line], (-half, half), False)


def inductor(dice: Dice) -> Part:
    turns, height, half = (
        dice.choice((2, 3, 3, 3, 4, 4, 5, 6)),
        dice.uniform(0.2, 0.5),
        dice.uniform(0.45, 0.7),
    )
    if dice.chance(0.5):
        t = np.linspace(0, turns, 10 * turns + 1)
        x, y = t // 1 + (1 - np.cos(np.pi * (t % 1))) / 2, abs(np.sin(np.pi * t)) * 0.8
    else:
        t = np.linspace(0, turns - 0.5, 14 * turns)
        x = t - dice.uniform(0.35, 0.8) * np.cos(2 * np.pi * t)
        y = np.sin(2 * np.pi * t) * np.where(np.sin(2 * np.pi * t) < 0, dice.uniform(0.2, 0.9), 1) * 0.8
    y *= np.interp(t, np.arange(turns + 1), dice.arrays.lognormal(0, 0.15, turns + 1))
    line = half * (2 * (x - x[0]) / (x[-1] - x[0]) - 1) + height * y * complex(dice.gauss(0, 0.15), 1)
    return Part("inductor", [line], (-half, half), False)


def capacitor(dice: Dice) -> Part:
    gap, height = 0.13 * dice.factor(0.4), dice.uniform(0.55, 1.1)
    bow = dice.uniform(0.05, 0.2) * dice.chance(0.25)
    plates = [_bar(-gap, height, -bow * dice.chance(0.2)), _bar(gap, height * dice.factor(0.11), bow)]
    plates, heavy = [plate + 1j * dice.gauss(0, 0.06) for plate in plates], dice.chance(0.06)
    plates = [_thick(dice, plate) if heavy and dice.chance(0.8) else plate for plate in plates]
    return Part("capacitor", plates, (-gap, gap), False)


def battery(dice: Dice) -> Part:
    plates = dice.choice((2, 2, 2, 2, 3, 4, 4, 4, 4, 5, 6, 6))
    gap, long, short = dice.uniform(0.12, 0.37), dice.uniform(0.7, 1.25), dice.uniform(0.17, 0.62)
    xs = (np.arange(plates) - (plates - 1) / 2 + dice.arrays.normal(0, 0.1, plates)) * gap
    lines = [_bar(x, long * dice.factor(0.07) * (short if k % 2 else 1)) for k, x in enumerate(xs)]
    if dice.chance(0.08):
        lines[1::2] = [_thick(dice, bar) for bar in lines[1::2]]
    return Part("battery", lines, (xs[0], xs[-1]), plates % 2 == 0)


def ground(dice: Dice) -> Part:
    width, gap = dice.uniform(0.5, 1.2), dice.uniform(0.09, 0.34)
    style = dice.random()
    if style < 0.1:
        lines = _outline(dice, -0.4j * width, 0.4j * width, width * dice.uniform(0.4, 0.7))
    elif style < 0.13:
        lines = [_bar(0, width), *(path(0, 0.3 + 0.15j) + 0.45j * width * k for k in (-1, 0, 1))]
    else:
        bars, taper = dice.choice((2, 3, 3, 3, 3, 3, 3, 4, 4, 5)), dice.uniform(0.45, 0.95)
        widths = [width * (1 - taper * k / (bars - 0.8)) * dice.factor(0.12) for k in range(bars)]
        drift = complex(gap, dice.gauss(0, 0.04))
        lines = [_bar(0, max(w, 0.04)) + k * drift + dice.scatter(0.025) for k, w in enumerate(widths)]
        if dice.chance(0.12):
            kept = dice.randint(0, min(1, bars - 2))
            lines[kept:] = [np.concatenate(lines[kept:])]
    return Part("ground", lines, (0, 0), False)


def diode(dice: Dice) -> Part:
    half, height = dice.uniform(0.14, 0.4), dice.uniform(0.25, 0.5)
    lines = _outline(dice, -half - 1j * height, -half + 1j * height, half + dice.scatter(0.04))
    if dice.chance(0.15):
        y = np.linspace(-1, 1, 13)
        sides = half * (1 - 2 * abs(y) ** dice.uniform(1.1, 2)) + 1j * height * y
        lines = [_bar(-half, 2 * height * dice.uniform(0.95, 1.3)), sides]
    if dice.chance(0.1):
        shares = np.linspace(0, 0.95, dice.randint(6, 20))
        sides = (-1.0) ** np.arange(len(shares))
        across = half * (2 * shares - 1) + 1j * (1 - shares) * height * sides
        along = np.where(sides > 0, -half, half * (1 - 2 * abs(2 * shares - 1))) + 1j * height * (
            2 * shares - 1
        )
        lines.append(dice.choice((across, along)))
    bar = _bar(half * dice.gauss(0.97, 0.2), 2 * height * dice.factor(0.2))
    if dice.chance(0.1):
        bar = path(bar[0] - 0.13, *bar, bar[-1] + 0.13)
    return Part("diode", [*lines, bar] if dice.chance(0.85) else [bar, *lines], (-half, half))


def switch(dice: Dice) -> Part:
    closed = dice.chance(0.15)
    tip = -0.45 + dice.uniform(0.8, 1.05) * np.exp(
        -1j * (dice.uniform(0.05, 0.13) if closed else dice.uniform(0.3, 0.8))
    )
    lines = [path(-0.45, tip)]
    if closed or dice.chance(0.6):
        radius = dice.uniform(0.04, 0.1)
        lines = [
            arc(-0.45, radius, 0, dice.choice((1, 2))),
            *lines,
            arc(0.45, radius, 0, dice.choice((1, 2))),
        ]
    if not closed and dice.chance(0.35):
        swing = arc(-0.45, dice.uniform(0.45, 0.7), -1.2, 0.24)[:: dice.sign()]
        lines += [swing, *arrowhead(dice, swing[-1], swing[-1] - swing[-2], 0.16)]
    return Part("switch/closed" if closed else "switch/open", lines, (-0.5, 0.5), False)


def _source(dice: Dice, name: str, inside: list[Path], oriented: bool = True) -> Part:
    half = 1j * dice.uniform(0.33, 0.55)
    dependent = name.startswith("dependent")
    body = _outline(dice, -0.58, half, 0.58, -half) if dependent else _ring(dice)
    reach = 0.58 if dependent else 0.5
    return Part(name, body + inside if dice.chance(0.93) else inside + body, (-reach, reach), oriented)


def voltage_source(dice: Dice, name: str = "voltage-source") -> Part:
    if dice.chance(0.6):
        return _source(
            dice,
            name,
            _signs(dice, -dice.uniform(0.13, 0.27), dice.uniform(0.13, 0.3), dice.uniform(0.08, 0.17)),
        )
    if name == "voltage-source" and dice.chance(0.06):
        return _source(dice, name, [], False)
    aside, along = 1j * dice.uniform(0.3, 1.0), dice.uniform(0.45, 1.1)
    signs = _signs(
        dice, aside - along + dice.scatter(0.07), aside + along + dice.scatter(0.1), dice.uniform(0.12, 0.33)
    )
    return _source(dice, name, [s for s in signs if s.real.mean() < 0 or dice.chance(0.88)])


def current_source(dice: Dice, name: str = "current-source") -> Part:
    shift, turn = dice.scatter(0.08), np.exp(1j * dice.gauss(0, 0.12))
    return _source(dice, name, [turn * line + shift for line in _arrow(dice, dice.uniform(0.17, 0.44))])


def ac_source(dice: Dice) -> Part:
    t = np.linspace(-1, 1, 19)
    wave = dice.uniform(0.2, 0.38) * t + 1j * dice.uniform(0.06, 0.24) * np.sin(
        np.pi * t * dice.uniform(0.8, 1.35)
    )
    return _source(dice, "ac-source", [wave * dice.choice((1, 1j, 1j)) + dice.scatter(0.06)], False)


def _maybe_ringed(dice: Dice, lines: list[Path], center: float) -> list[Path]:
    return lines + [ring * 1.5 + center for ring in _ring(dice)] if dice.chance(0.15) else lines


def bjt(dice: Dice) -> Part:
    height, npn = dice.uniform(0.3, 0.7), dice.chance(0.65)
    root, out = 1j * height * dice.uniform(0, 0.6), complex(dice.uniform(0.3, 0.75), dice.uniform(0.12, 0.6))
    collector, emitter = -root + out.conjugate() + dice.scatter(0.05), root + out
    tip = root + out * (dice.uniform(0.6, 1) if npn else dice.uniform(0.05, 0.55))
    head = arrowhead(dice, tip, out if npn else -out, dice.uniform(0.15, 0.33))
    has_head = dice.chance(0.96)
    legs = [path(-root, collector)[:: dice.sign()], path(root, emitter), *head * has_head]
    lines = [_bar(0, 2 * height), *legs] if dice.chance(0.8) else [legs[0], _bar(0, 2 * height), *legs[1:]]
    name = "bjt/npn" if npn or not has_head else "bjt/pnp"
    return Part(name, _maybe_ringed(dice, lines, 0.25), (collector, emitter, 0), has_head)


def fet(dice: Dice) -> Part:
    height, reach, inward = dice.uniform(0.35, 0.8), dice.uniform(0.25, 0.7), dice.chance(0.7)
    root, rise, size = (
        1j * height * dice.uniform(0.35, 1),
        1j * dice.choice((0, dice.uniform(0.1, 0.4))),
        dice.uniform(0.15, 0.42),
    )
    drain, source = (
        path(s * root, s * root + reach, s * (root + rise) + reach)[: 2 + bool(rise)] for s in (-1, 1)
    )
    lines, pins = [_bar(0, 2 * height), drain[:: dice.sign()], source], (drain[-1], source[-1])
    if dice.chance(0.1):
        lines = [np.concatenate([drain[::-1], source])]
    if dice.chance(0.6):
        gate = root * dice.choice((0, 0, dice.random()))
        lines += arrowhead(
            dice, gate - (dice.uniform(0, 0.12) if inward else size + 0.15), 1 if inward else -1, size
        )
        return Part(
            "fet/n-jfet" if inward else "fet/p-jfet", _maybe_ringed(dice, lines, 0.1), (*pins, gate), False
        )
    gap, style = dice.uniform(0.1, 0.24), dice.random()
    lines.insert(dice.choice((0, 1)), _bar(-gap, 2 * height * dice.uniform(0.55, 1)))
    if style < 0.35:
        lines += arrowhead(dice, root + (0.9 * reach if inward else 0.05), 1 if inward else -1, 0.7 * size)
    elif style < 0.7:
        lines += [
            path(0, reach, root + reach),
            *arrowhead(dice, 0.03 if inward else 0.85 * reach, -1 if inward else 1, 0.7 * size),
        ]
    elif not inward:
        lines.append(arc(-gap - 0.1, 0.09))
    name = "fet/n-mosfet" if inward else "fet/p-mosfet"
    return Part(name, _maybe_ringed(dice, lines, 0.1), (*pins, -gap), style < 0.7)


def op_amp(dice: Dice) -> Part:
    height, length = dice.uniform(0.55, 1.3), dice.uniform(1.1, 2.3)
    inputs = 1j * height * dice.uniform(0.3, 0.55)
    lines, signed = _outline(dice, -1j * height, 1j * height, -length), dice.chance(0.9)
    inset = dice.choice((-1, -1, -1, -1, 1)) * dice.uniform(0.18, 0.35)
    spread = inputs * (0.85 if inset < 0 else 1.6)
    lines += _signs(dice, inset - spread, inset + spread, dice.uniform(0.08, 0.17)) * signed
    return Part("op-amp", lines, (-inputs, inputs, -length), signed)


STYLES: dict[str, Callable[[Dice], Part]] = {
    "resistor": resistor,
    "capacitor": capacitor,
    "inductor": inductor,
    "switch": switch,
    "ac-source": ac_source,
    "battery": battery,
    "voltage-source": voltage_source,
    "dependent-voltage-source": lambda dice: voltage_source(dice, "dependent-voltage-source"),
    "current-source": current_source,
    "dependent-current-source": lambda dice: current_source(dice, "dependent-current-source"),
    "diode": diode,
    "bjt": bjt,
    "fet": fet,
    "op-amp": op_amp,
    "ground": ground,
}
