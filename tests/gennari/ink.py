"""Clean drawings for the tests of the paper's parser."""

import numpy as np

from fastsketch.diagram import SymbolKind
from fastsketch.parse.gennari import Definitions, GennariLocator, GennariParams
from fastsketch.parse.stages import Region

KINDS = {
    "resistor": SymbolKind("resistor", ("a", "b")),
    "capacitor": SymbolKind("capacitor", ("a", "b")),
    "inductor": SymbolKind("inductor", ("a", "b")),
    "ground": SymbolKind("ground", ("ground",)),
}


def line(*corners):
    """Ten points to a side."""
    corners = np.array(corners, float)
    places = np.linspace(0, len(corners) - 1, 10 * (len(corners) - 1) + 1)
    return np.column_stack([np.interp(places, np.arange(len(corners)), column) for column in corners.T])


def arc(center, radius, start, end):
    angles = np.radians(np.linspace(start, end, 31))
    return np.add(center, radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def resistor():
    return [line((0, 0), (1, 2), (2, -2), (3, 2), (4, -2), (5, 2), (6, 0))]


def capacitor():
    return [line((0, -3), (0, 3)), line((2, -3), (2, 3))]


def inductor():
    return [np.concatenate([arc((1 + 2 * k, 0), 1, 180, 360)[bool(k) :] for k in range(4)])]


def ground():
    return [line((-3, 0), (3, 0)), line((-2, 1), (2, 1)), line((-1, 2), (1, 2))]


def moved(strokes, x, y=0):
    return [np.add(stroke, (x, y)) for stroke in strokes]


def region(strokes, *decisions):
    return Region(dict(enumerate(strokes)), decisions)


def locator(**options):
    examples = [(draw.__name__, draw()) for draw in (resistor, capacitor, inductor, ground)]
    return GennariLocator(Definitions(), KINDS, GennariParams().changed(**options)).learn(examples)


def chain():
    """Wire, resistor, wire, capacitor, wire, inductor, wire, and a wire down to a ground."""
    return [
        line((-12, 0), (0, 0)),
        *resistor(),
        line((6, 0), (20, 0)),
        *moved(capacitor(), 20),
        line((22, 0), (36, 0)),
        *moved(inductor(), 36),
        line((44, 0), (58, 0), (58, 14)),
        *moved(ground(), 58, 14),
    ]
