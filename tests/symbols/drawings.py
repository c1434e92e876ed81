"""Small drawings for the tests of lone symbols."""

import numpy as np

from fastsketch.diagram import Geometry
from fastsketch.domains.shapes.stencil import STENCIL
from training.hand import Hand


def shape(label, center=(0, 0), size=None, angle=0.0, **parameters):
    size = size or tuple(100 * side for side in STENCIL.usual(label).size)
    return STENCIL[label].draw(Geometry(center, size, angle, parameters))


def by_hand(lines, seed=0, mess=0.6):
    rng = np.random.default_rng(seed)
    return Hand.random(rng, mess).draw(lines, rng)


def examples(labels, count, seed=0):
    return {label: [by_hand(shape(label), seed + k) for k in range(count)] for label in labels}


def line(*points):
    return np.array(points, float)


def word(x, y, height):
    """The printed word "lot", standing on the line y."""
    turn = np.linspace(0, 2 * np.pi, 20)
    letters = [
        line((0, -1), (0.02, -0.5), (0, 0)),
        np.column_stack([0.45 - 0.24 * np.sin(turn), -0.28 - 0.28 * np.cos(turn)]),
        line((0.95, -0.9), (0.94, -0.15), (1, -0.02), (1.15, -0.03)),
        line((0.78, -0.58), (1.15, -0.6)),
    ]
    return [letter * height + (x, y) for letter in letters]
