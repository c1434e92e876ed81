"""Generated symbols to teach, and drawings that hold them."""

from functools import cache

import numpy as np

from fastsketch import Domain
from training.hand import Hand


def ring(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, 33)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


OUTLINES = {
    "lamp": [ring(0, 0, 30), [(-21, -21), (21, 21)], [(-21, 21), (21, -21)]],
    "valve": [[(-30, -22), (30, 22), (30, -22), (-30, 22), (-30, -22)]],
    "horn": [[(-30, -10), (-30, 10), (0, 10), (30, 30), (30, -30), (0, -10), (-30, -10)]],
}
PINS = {"lamp": {"a": (-30, 0), "b": (30, 0)}, "horn": {"in": (-30, 0), "out": (30, 0)}}
SPICE = {"lamp": "R{name} {a} {b} 12", "horn": "D{name} {in} {out} D"}


def draw(label, seed, at=(0, 0), turns=0):
    rng = np.random.default_rng(seed)
    strokes = Hand.random(rng, 0.7).draw([np.array(line, float) for line in OUTLINES[label]], rng)
    placed = ((stroke[:, 0] + 1j * stroke[:, 1]) * 1j**turns + complex(*at) for stroke in strokes)
    return [np.column_stack([path.real, path.imag]) for path in placed]


def wire(*corners):
    return Hand().trace(np.array(corners, float), np.random.default_rng(0), 30)[:, :2]


def examples(*labels):
    return {label: [draw(label, seed) for seed in range(5)] for label in labels or OUTLINES}


@cache
def taught():
    return Domain.learn("plant", examples(), pins=PINS, spice=SPICE).prepare()


@cache
def circuits_with_lamp():
    pins, spice = {"lamp": PINS["lamp"]}, {"lamp": SPICE["lamp"]}
    return Domain.learn("lit", examples("lamp"), base="circuits", pins=pins, spice=spice).prepare()


def loop():
    """A lamp, a valve and a horn that faces left, in a ring of wire."""
    return [
        *draw("lamp", 11),
        wire((30, 0), (170, 0)),
        *draw("valve", 12, (200, 0)),
        wire((230, 0), (330, 0), (330, 200), (130, 200)),
        *draw("horn", 13, (100, 200), turns=2),
        wire((70, 200), (-130, 200), (-130, 0), (-30, 0)),
    ]
