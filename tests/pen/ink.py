"""Generated ink for the pen tests."""

import numpy as np

from fastsketch import read_ink
from fastsketch.pen.web.greeting import EXAMPLES


def example(domain):
    return read_ink(EXAMPLES / f"{domain}.json")[0]


def through(*corners, step=6.0):
    """A stroke through the corners, with a point about every `step`."""
    corners = np.array(corners, dtype=float)
    along = np.concatenate([[0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
    places = np.union1d(np.arange(0, along[-1], step), along)
    return np.column_stack([np.interp(places, along, axis) for axis in corners.T])


def box(x, y, width=160, height=70):
    return through((x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y))


def ring(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, 40)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])
