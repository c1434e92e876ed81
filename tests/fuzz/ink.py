"""Valid ink that no hand would draw, and ink that is not valid."""

import numpy as np

from fastsketch.ink.limits import MAX_COORDINATE
from tests.kernels.shapes import KINDS, SQUARE, ZIGZAG, arc, sampled

FIGURES = [
    SQUARE,
    SQUARE[:2],
    SQUARE[:3],
    ZIGZAG / 4,
    arc(20),
    arc(4),
    arc(40, 3000) * np.arange(40)[:, None],
]
LENGTHS = [0, 1, 1, 2, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 33, 64, 65, 200, 700]
SCALES = [5e-324, 1e-300, 1e-160, 1e-40, 1e-20, 1e-9, 1e-3, 1e4, 1e9, 1e12]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def points(rng):
    n = pick(rng, LENGTHS)
    if n and rng.random() < 0.5:
        xy = sampled(pick(rng, FIGURES), n)
    else:
        xy = pick(rng, list(KINDS.values()))(rng, n)
    xy = xy * 40 + 40 * rng.integers(-2, 3, 2)
    xy = np.round(xy) if rng.random() < 0.3 else xy
    if n and rng.random() < 0.1:
        xy[rng.integers(n)] *= pick(rng, SCALES) / 100
    return xy.repeat(rng.integers(1, 4, n), axis=0) if rng.random() < 0.2 else xy


def moved(rng, strokes):
    scale = pick(rng, SCALES) if rng.random() < 0.3 else 1
    shift = pick(rng, [0, 0, 0, 1e7, -1e14])
    return [xy * scale + shift for xy in strokes]


def timed(rng, xy):
    n = len(xy)
    clocks = [None, 8.0 * np.arange(n), np.zeros(n), rng.normal(0, 1e12, n), np.arange(n) // 5 * 1e-300]
    clock = pick(rng, clocks)
    return xy if clock is None else np.column_stack([xy, clock])


def page(rng):
    strokes = [points(rng) for _ in range(pick(rng, [0, 1, 1, 2, 3, 5, 9, 20]))]
    if strokes and rng.random() < 0.2:
        strokes += [strokes[0]] * pick(rng, [1, 2, 30])
    if strokes and rng.random() < 0.2:
        strokes[-1] = strokes[-1] * pick(rng, SCALES) / 100
    return [timed(rng, xy.clip(-MAX_COORDINATE, MAX_COORDINATE)) for xy in moved(rng, strokes)]


def maybe_spoilt(rng, array):
    """Return the array, or now and then one with a bad value, type or shape."""
    if rng.random() < 0.85 or not array.size:
        return array
    spoilt = array.astype(float)
    spoilt.flat[rng.integers(array.size)] = pick(rng, [np.nan, np.inf, -1e308, 9e29, -1, 2.0**62])
    whole = np.nan_to_num(spoilt).clip(-(2.0**62), 2.0**62).astype(np.int64)
    return pick(rng, [spoilt, spoilt, whole, array[::-1], array.T, array.ravel(), array[None], None, "ink"])
