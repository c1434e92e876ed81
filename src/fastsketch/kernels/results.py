"""The kernels' results that are made of arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Sweep(NamedTuple):
    """Candidate symbols, sorted by first segment and then by length."""

    windows: Indices
    """Shape (m, 2): the first segment, and one past the last."""
    density: Floats
    """Shape (m,): ink length squared, hidden ink included, over the area of the oriented box.

    The box's short side counts as at least 1/20 of its long side. A dot has density 0.
    """
    size: Floats
    """Shape (m, 2): the true long and short sides of the oriented box."""


class ShapeMatch(NamedTuple):
    """Which points of shape `a` answer to which of shape `b`."""

    cost: float
    """Mean chi-squared cost per point of the larger shape; an unpaired point costs `skip_cost`."""
    pairs: Indices
    """Shape (k, 2): an index into `a`, rising, and one into `b`."""
    distances: Floats
    """Shape (k,): how far apart each pair is once both shapes have a centred box of diagonal 1."""
    missing: tuple[float, float]
    """The shares of `a` and of `b` that are left unpaired."""


class Lines(NamedTuple):
    """The fields of `fit_line`, with a row for each item."""

    point: Floats
    direction: Floats
    rms: Floats


class Arcs(NamedTuple):
    """The fields of `fit_arc`, with a row for each item."""

    center: Floats
    radius: Floats
    rms: Floats


class Boxes(NamedTuple):
    """The fields of `oriented_box`, with a row for each item."""

    center: Floats
    size: Floats
    angle: Floats
    area: Floats


def describe(result: object, fields: tuple[str, ...]) -> str:
    """Return the `repr` of a compiled result."""
    values = (f"{name}={np.asarray(getattr(result, name)).tolist()}" for name in fields)
    return f"{type(result).__name__}({', '.join(values)})"
