"""One example of a symbol, redrawn as many hands might draw it. Points are complex numbers."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Point, Stroke

Path = NDArray[np.complex128]
SPACING = 1 / 20
"""Between points, for a symbol of size 1."""
SIDES = (-1 + 0j, 1 + 0j, -1j, 1j)
PORTS = (0.0, -0.2, 0.2, -0.32, 0.32)
"""Where along a side a wire may arrive, as shares of that side from its middle."""
_BATCH = 48


class Example(NamedTuple):
    strokes: Sequence[Stroke]
    pins: Sequence[Point] = ()


class Drawn(NamedTuple):
    """A symbol about the origin, of size about 1."""

    strokes: list[Path]
    ports: list[complex]
    """The outermost ink at each of `PORTS`, for each of `SIDES`."""
    pins: list[complex]


def evenly(path: Path, spacing: float, most: int = 160) -> Path:
    along = np.concatenate([[0.0], np.abs(path[1:] - path[:-1]).cumsum()])
    steps = min(int(along[-1] / spacing) + 4, most)
    return np.interp(np.arange(steps + 1) * (along[-1] / steps), along, path)


def as_path(stroke: Stroke) -> Path:
    return stroke[:, 0] + 1j * stroke[:, 1]


def as_points(path: Path) -> Stroke:
    return np.ascontiguousarray(path).view(np.float64).reshape(-1, 2)


def _center_and_sides(points: Path) -> tuple[complex, complex]:
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, high - low


def redrawings(paths: Sequence[Path], pins: Sequence[Point], rng: np.random.Generator) -> Iterator[Drawn]:
    """Yield the symbol without end: stretched, bent, and with its strokes moved against each other."""
    center, sides = _center_and_sides(np.concatenate(paths))
    size = max(sides.real, sides.imag) or 1.0
    paths = [evenly((path - center) / size, SPACING) for path in paths]
    ink, sides = np.concatenate(paths), sides / size
    ports = [_outermost(ink, side, port, sides) for side in SIDES for port in PORTS]
    points = np.concatenate([ink, [(complex(*pin) - center) / size for pin in pins]])
    spans = list(pairwise(accumulate(map(len, paths), initial=0)))
    while True:
        for row in _bent(_loosened(points, spans, rng), sides, rng):
            yield Drawn([row[a:b] for a, b in spans], row[ports].tolist(), row[len(ink) :].tolist())


def _outermost(ink: Path, side: complex, port: float, sides: complex) -> int:
    turned, across = ink / side, sides.imag if side.real else sides.real
    return int(np.argmax(turned.real - 12 * np.maximum(np.abs(turned.imag - port * across) - SPACING / 2, 0)))


def _normal(rng: np.random.Generator, *shape: int) -> Path:
    return rng.standard_normal((*shape, 2)).view(np.complex128)[..., 0]


def _loosened(points: Path, spans: list[tuple[int, int]], rng: np.random.Generator) -> Path:
    """Move, resize and bow each stroke on its own. Small strokes vary most in size."""
    rows = np.tile(points, (_BATCH, 1))
    for first, past in spans:
        stroke = points[first:past]
        center, sides = _center_and_sides(stroke)
        size = abs(sides)
        grow = np.exp(rng.normal(0, 0.05 + 0.25 * max(1 - size / 0.7, 0), (_BATCH, 1)))
        turn = np.exp(1j * rng.normal(0, 0.04, (_BATCH, 1)))
        # A small part that grows moves outward, as it must to stay clear of the rest.
        shift = 0.018 * _normal(rng, _BATCH, 1) + (grow - 1) * 0.35 * size * center / (abs(center) + 0.2)
        along = np.linspace(0, 1, past - first)
        ripples = [height * np.sin(halves * np.pi * along) for halves, height in ((1, 1), (2, 0.6), (4, 0.5))]
        waves = np.stack([*ripples, 1.5 * along**8, 1.5 * (1 - along) ** 8])
        bow = 0.025 * size * _normal(rng, _BATCH, len(waves)) @ waves
        rows[:, first:past] = center + shift + (stroke - center) * grow * turn + bow
    return rows


def _bent(rows: Path, sides: complex, rng: np.random.Generator) -> Path:
    wide, high = max(sides.real, 0.3) / 2, max(sides.imag, 0.3) / 2
    u, v = rows.real / wide, rows.imag / high
    x, y = u.copy(), v.copy()
    for term, to_x, to_y in (
        (v, 0.08, 0), (u, 0, 0.08), (u * u, 0.1, 0.04), (v * v, 0.04, 0.1), (u * v, 0.07, 0.07),
    ):  # fmt: skip
        x += rng.normal(0, to_x, (_BATCH, 1)) * term
        y += rng.normal(0, to_y, (_BATCH, 1)) * term
    aspect = np.exp(rng.normal(0, 0.13, (_BATCH, 1)))
    return (x * (wide * aspect) + 1j * y * (high / aspect)) * np.exp(1j * rng.normal(0, 0.06, (_BATCH, 1)))
