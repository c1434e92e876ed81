"""Generated points for the kernels' tests."""

import numpy as np
from hypothesis import strategies as st

SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
ZIGZAG = np.array([[0.0, 0], [1, 2], [2, -2], [3, 2], [4, -2], [5, 2], [6, 0]])


def arc(n, degrees=360, radius=1.0):
    angles = np.radians(np.linspace(0, degrees, n))
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def turned(xy, angle):
    return xy @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def sampled(corners, n):
    """Return n points at equal steps along a polyline."""
    corners = np.asarray(corners, float)
    travelled = np.concatenate([[0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
    return np.column_stack([np.interp(np.linspace(0, travelled[-1], n), travelled, c) for c in corners.T])


KINDS = {
    "cloud": lambda rng, n: rng.normal(size=(n, 2)),
    "walk": lambda rng, n: rng.normal(size=(n, 2)).cumsum(axis=0).cumsum(axis=0) / n,
    "grid": lambda rng, n: rng.integers(0, 4, (n, 2)).astype(float),
    "repeated": lambda rng, n: np.tile(rng.normal(size=2), (n, 1)),
    "two places": lambda rng, n: rng.normal(size=(2, 2))[rng.integers(0, 2, n)],
    "collinear": lambda rng, n: rng.normal(size=(n, 1)) * rng.normal(size=2),
    "upright": lambda rng, n: turned(rng.normal(size=(n, 1)) * [1, 0], np.pi / 2),
    "sliver": lambda rng, n: turned(rng.normal(size=(n, 2)) * [1, 10 ** rng.uniform(-13, -3)], rng.normal()),
    "ellipse": lambda rng, n: turned(arc(n, radius=3) * [1, rng.uniform(0.2, 1)], rng.normal()),
    "square": lambda rng, n: turned(sampled(SQUARE, n), rng.normal()),
}


def awkward_points(most=300, kinds=tuple(KINDS)):
    """Every kind of point set, from one point up, at the origin or near 1e7."""
    return st.builds(
        lambda kind, seed, n, shift: KINDS[kind](np.random.default_rng(seed), n) + shift,
        st.sampled_from(kinds),
        st.integers(0, 2**32),
        st.integers(1, 20) | st.integers(1, most),
        st.sampled_from([0.0, 1e7]),
    )


def rounding(xy):
    """How far rounding may move a length that is worked out from these points."""
    return 1e-9 * np.ptp(xy, axis=0).max() + 1e-14 * np.abs(xy).max()
