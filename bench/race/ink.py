"""The race's inputs: many different strokes of each size, so that no branch predictor can learn them."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice, pairwise

import numpy as np

from fastsketch import kernels
from fastsketch.ink.strokes import Stroke

Drawing = list[Stroke]


@cache
def generated_drawings(count: int = 60) -> list[Drawing]:
    """Wires with zigzags, circles and boxes, by generated hands on a pixel grid."""
    from training.hand import Hand

    rng = np.random.default_rng(0)
    zigzag = np.array([0, 1, 1.1 + 0.25j, 1.3 - 0.25j, 1.5 + 0.25j, 1.7 - 0.25j, 1.9 + 0.25j, 2, 3])
    circle = 0.5 - 0.5 * np.exp(1j * np.linspace(0, 2 * np.pi, 25))
    figures = [
        zigzag,
        circle,
        np.array([0, 1, 1 + 0.5j, 0.5j, 0]),
        np.array([0, 2]),
        np.array([0, 2, 2 + 2j]),
    ]
    drawings = []
    for _ in range(count):
        hand, pen, clock, strokes = Hand.random(rng), 0j, 0.0, []
        for _ in range(50):
            chosen = rng.integers(len(figures), size=rng.choice([1, 1, 1, 4]))
            path = np.array([pen])
            for figure in chosen:
                path = np.append(path, path[-1] + 60 * figures[figure][1:] * 1j ** rng.integers(4))
            stroke = hand.trace(np.column_stack([path.real, path.imag]), rng, 60)
            strokes.append(np.round(stroke + np.array([0, 0, clock])))
            pen, clock = path[-1], strokes[-1][-1, 2] + 300
        drawings.append(strokes)
    return drawings


def real_drawings() -> list[Drawing]:
    from training import corpus

    return [corpus.strokes_of(sketch) for sketch in corpus.load("circuits", "train")]


def strokes(drawings: list[Drawing], n: int, count: int) -> list[Stroke]:
    """Return strokes of n points: the start of each that is long enough, then whole drawings joined up."""
    single = [stroke[:n] for drawing in drawings for stroke in drawing if len(stroke) >= n]
    joined = np.concatenate([stroke for drawing in drawings for stroke in drawing])
    starts = np.linspace(0, len(joined) - n, max(count - len(single), 0)).astype(int)
    return [stroke.copy() for stroke in single[:count] + [joined[start : start + n] for start in starts]]


def outlines(drawings: list[Drawing], n: int, count: int) -> Iterator[tuple[Stroke, Stroke]]:
    """Pairs of shapes as the shape graph compares them: one stroke and a warped copy, evenly sampled."""
    rng = np.random.default_rng(0)
    for stroke in islice((s[:, :2] for drawing in drawings for s in drawing if len(s) >= 80), count):
        travelled = np.concatenate([[0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])
        a, b = (
            np.column_stack([np.interp(np.linspace(0, end, n), travelled, c) for c in stroke.T])
            for end in (travelled[-1], 0.9 * travelled[-1])
        )
        yield a, b @ (np.eye(2) + rng.normal(0, 0.1, (2, 2)))


def sketches(drawings: list[Drawing], n: int, count: int) -> Iterator[tuple[Stroke, np.ndarray]]:
    """Runs of n fitted segments, as `points, offsets`: a line's two ends, or seven points of an arc."""
    segments = []
    for stroke in (stroke for drawing in drawings for stroke in drawing):
        for first, last in pairwise(kernels.segment_points(stroke)):
            ink = stroke[first : last + 1, :2]
            straight = kernels.fit_line(ink).rms <= 0.04 * np.hypot(*np.ptp(ink, axis=0))
            segments.append(ink[np.linspace(0, len(ink) - 1, 2 if straight else 7).round().astype(int)])
        if len(segments) >= n * count:
            break
    endless = cycle(segments)
    for _ in range(count):
        yield kernels.ragged(islice(endless, n))
