"""The formal circuit symbols, without their leads.

Each is drawn about the origin in steps of the schematic's grid, with y down, and has its pins on grid
lines at the edge of its box. The x axis runs from the first pin to the second; for a ground, from its pin
into its bars; for a transistor or op-amp, from its input side, with the first pin on the -y side.
"""

from collections.abc import Callable
from functools import cache
from math import cos, pi, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.diagram import Geometry
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Point, Stroke

STYLES = ("us", "iec")
_RADIUS = 1.2


class Drawing(NamedTuple):
    lines: list[Stroke]
    pins: tuple[Point, ...]
    size: Point


def outline(
    label: str, geometry: Geometry, variant: str | None = None, style: str = "us"
) -> tuple[list[Stroke], tuple[Point, ...]]:
    """Return the polylines and pins of a symbol that fills `geometry`.

    `geometry.parameters["flip_y"] = 1` turns it over, so that the first pin is on the +y side.
    """
    lines, pins, size = drawing(label, variant, style)
    stretch = np.divide(geometry.size, size) * (1, -1 if geometry.parameters.get("flip_y") else 1)
    along, across = cos(geometry.angle), sin(geometry.angle)
    matrix = stretch[:, None] * [[along, across], [-across, along]]
    placed = (pins @ matrix + geometry.center).tolist()
    lines = [line @ matrix + geometry.center for line in lines]
    if label in ("ac-source", "op-amp") or (label.endswith("voltage-source") and style != "iec"):
        lines[-1] = _levelled(lines[-1])
    return lines, tuple((x, y) for x, y in placed)


def usual(label: str) -> Geometry:
    """Return a label's size and angle in a stencil: a ground points down, and a source stands upright."""
    wide, high = drawing(label).size
    is_upright = label in ("ground", "battery") or label.endswith("source")
    return Geometry((0.0, 0.0), (wide / 5, high / 5), pi / 2 if is_upright else 0.0)


def _levelled(mark: Stroke) -> Stroke:
    """A minus sign or a wave stays level on the page, whichever way its symbol faces."""
    wide, high = np.abs(mark[-1] - mark[0])
    middle = (mark[0] + mark[-1]) / 2
    return mark if wide >= high else (mark - middle)[:, ::-1] * (1, -1) + middle


@cache
def drawing(label: str, variant: str | None = None, style: str = "us") -> Drawing:
    """Return a symbol at its natural size, in grid steps."""
    if label not in _DRAWERS:
        raise InkError(f"there is no circuit symbol {label!r}; choose from {', '.join(_DRAWERS)}")
    draw, size, pins = _DRAWERS[label]
    usual = KINDS[label].variants[0] if KINDS[label].variants else ""
    lines = [np.array(line, dtype=np.float64) for line in draw(variant or usual, style == "iec")]
    return Drawing(lines, pins or ((-size[0] / 2, 0.0), (size[0] / 2, 0.0)), size)


def _arc(x: float, y: float, radius: float, start: float = 0.0, turn: float = 2 * pi) -> Stroke:
    angles = start + np.linspace(0, turn, 1 + round(20 * abs(turn) / pi))
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def _bar(x: float, reach: float) -> ArrayLike:
    return [(x, -reach), (x, reach)]


def _plus(x: float, y: float, reach: float = 0.25) -> list[ArrayLike]:
    return [[(x - reach, y), (x + reach, y)], [(x, y - reach), (x, y + reach)]]


def _head(tail: Point, tip: Point, length: float = 0.45) -> ArrayLike:
    back = complex(*tail) - complex(*tip)
    barbs = [complex(*tip) + back / abs(back) * length * np.exp(turn) for turn in (0.45j, -0.45j)]
    return [(barbs[0].real, barbs[0].imag), tip, (barbs[1].real, barbs[1].imag)]


def _resistor(variant: str, iec: bool) -> list[ArrayLike]:
    if iec or variant == "box":
        return [[(-1.4, -0.5), (1.4, -0.5), (1.4, 0.5), (-1.4, 0.5), (-1.4, -0.5)]]
    peaks = [(1.4 * (2 * peak - 5) / 6, 0.5 if peak % 2 else -0.5) for peak in range(6)]
    return [[(-1.4, 0), *peaks, (1.4, 0)]]


def _inductor(variant: str, iec: bool) -> list[ArrayLike]:
    if iec:
        return [np.concatenate([_arc(x, 0, 0.35, pi, pi) for x in (-1.05, -0.35, 0.35, 1.05)])]
    turn = np.linspace(0, 7 * pi, 113)
    x = 0.09 * turn - 0.3 * np.cos(turn)
    y = -np.sin(turn) * np.where(np.sin(turn) > 0, 0.5, 0.35)
    return [np.column_stack([np.interp(x, (x[0], x[-1]), (-1.4, 1.4)), y])]


def _switch(variant: str, iec: bool) -> list[ArrayLike]:
    lift = -0.2 if variant == "closed" else -0.8
    if iec:
        return [[(-1.2, 0), (-0.9, 0), (0.9, lift)], [(1.2, 0), (0.7, 0), (0.7, -0.2)]]
    return [_arc(-1.03, 0, 0.17), [(-0.87, -0.05), (1.03, lift)], _arc(1.03, 0, 0.17)]


def _ac_source(variant: str, iec: bool) -> list[ArrayLike]:
    y = np.linspace(-0.7, 0.7, 25)
    return [_arc(0, 0, _RADIUS), np.column_stack([-0.35 * np.sin(y / 0.7 * pi), y])]


def _source(diamond: bool, current: bool) -> Callable[[str, bool], list[ArrayLike]]:
    def draw(variant: str, iec: bool) -> list[ArrayLike]:
        r = _RADIUS
        body: ArrayLike = [(-r, 0), (0, -r), (r, 0), (0, r), (-r, 0)] if diamond else _arc(0, 0, r)
        if iec and current:
            return [body, _bar(0, r), _head((0, 0), (r + 0.6, 0), 0.4)]
        if iec:
            return [body, [(-r, 0), (r, 0)], *_plus(-r - 0.2, 0.7, 0.2)]
        if current:
            return [body, [(-0.65, 0), (0.65, 0)], _head((0, 0), (0.65, 0))]
        return [body, *_plus(-0.48, 0), _bar(0.52, 0.25)]

    return draw


def _bjt(variant: str, iec: bool) -> list[ArrayLike]:
    root, end = (-0.3, 0.35), (1.0, 1.2)
    arrow = _head(end, (0.05, 0.58)) if variant == "pnp" else _head(root, (0.85, 1.1))
    return [[(-1, 0), (-0.3, 0)], _bar(-0.3, 0.9), [(-0.3, -0.35), (1, -1.2)], [root, end], arrow]


def _fet(variant: str, iec: bool) -> list[ArrayLike]:
    n_channel = variant.startswith("n")
    legs: list[ArrayLike] = [[(0, side * 0.65), (1, side * 0.65), (1, side * 1.2)] for side in (-1, 1)]
    if variant.endswith("jfet"):
        arrow = _head((-1, 0), (-0.05, 0)) if n_channel else _head((0, 0), (-0.75, 0))
        return [[(-1, 0), (0, 0)], _bar(0, 1), *legs, arrow]
    arrow = _head((0, 0.65), (0.85, 0.65)) if n_channel else _head((1, 0.65), (0.15, 0.65))
    return [[(-1, 0), (-0.35, 0)], _bar(-0.35, 0.7), _bar(0, 1), *legs, arrow]


def _op_amp(variant: str, iec: bool) -> list[ArrayLike]:
    return [[(-2, -2), (2, 0), (-2, 2), (-2, -2)], *_plus(-1.4, -1), [(-1.65, 1), (-1.15, 1)]]


_ROUND = (2 * _RADIUS, 2 * _RADIUS)
_TRANSISTOR_PINS = ((1.0, -1.2), (-1.0, 0.0), (1.0, 1.2))
# Label: its drawer, its size, and its pins unless they are the two ends of its x axis.
_DRAWERS: dict[str, tuple[Callable[[str, bool], list[ArrayLike]], Point, tuple[Point, ...]]] = {
    "resistor": (_resistor, (2.8, 1.0), ()),
    "capacitor": (lambda *_: [_bar(-0.3, 1), _bar(0.3, 1)], (0.6, 2.0), ()),
    "inductor": (_inductor, (2.8, 1.0), ()),
    "switch": (_switch, (2.4, 1.6), ()),
    "ac-source": (_ac_source, _ROUND, ()),
    "battery": (
        lambda *_: [_bar(-0.75, 1.1), _bar(-0.25, 0.5), _bar(0.25, 1.1), _bar(0.75, 0.5)],
        (1.5, 2.2),
        (),
    ),
    "voltage-source": (_source(diamond=False, current=False), _ROUND, ()),
    "dependent-voltage-source": (_source(diamond=True, current=False), _ROUND, ()),
    "current-source": (_source(diamond=False, current=True), _ROUND, ()),
    "dependent-current-source": (_source(diamond=True, current=True), _ROUND, ()),
    "diode": (
        lambda *_: [[(-0.7, -0.8), (0.7, 0), (-0.7, 0.8), (-0.7, -0.8)], _bar(0.7, 0.8)],
        (1.4, 1.6),
        (),
    ),
    "bjt": (_bjt, (2.0, 2.4), _TRANSISTOR_PINS),
    "fet": (_fet, (2.0, 2.4), _TRANSISTOR_PINS),
    "op-amp": (_op_amp, (4.0, 4.0), ((-2.0, -1.0), (-2.0, 1.0), (2.0, 0.0))),
    "ground": (lambda *_: [_bar(-0.4, 0.9), _bar(0, 0.55), _bar(0.4, 0.2)], (0.8, 1.8), ((-0.4, 0.0),)),
}
