"""Random ink and random distortions, to learn from."""

import numpy as np

from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.idm import turning


def scribble(rng: np.random.Generator) -> list[Stroke]:
    """Return a random walk, a tangle, some hatching or a wandering curve."""
    count, kind = int(rng.integers(5, 30)), rng.integers(4)
    if kind == 0:
        points = rng.normal(size=(count * 4, 2)).cumsum(axis=0)
    elif kind == 1:
        points = rng.random((count + 3, 2))
    elif kind == 2:
        points = np.column_stack([np.linspace(0, 1, count), np.arange(count) % 2 * rng.uniform(0.1, 1.5)])
        points += rng.normal(0, 0.04, points.shape)
    else:
        headings = (rng.normal(0, 0.3, count * 6) + rng.normal(0, 0.3)).cumsum()
        points = np.column_stack([np.cos(headings), np.sin(headings)]).cumsum(axis=0)
    return [points @ turning(rng.uniform(0, 2 * np.pi))]


def jolts(rng: np.random.Generator, count: int, amount: float) -> Stroke:
    """Return `count` matrices that stretch and shear a little."""
    return np.eye(2) + rng.normal(0, amount, (count, 2, 2))
