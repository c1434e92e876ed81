"""Each kernel over ragged arrays: item i is `points[offsets[i]:offsets[i + 1]]`."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.kernels import checks, dispatch
from fastsketch.kernels.results import Arcs, Boxes, Floats, Indices, Lines, ShapeMatch, Sweep

Part = TypeVar("Part")
MAX_THREADS = 1024
_geometry = dispatch.load("geometry")


def ragged(items: Iterable[ArrayLike]) -> tuple[Floats, Indices]:
    """Join strokes or segments into `points, offsets`. Time is kept if every item has it."""
    arrays = [_geometry.checked_points(item, f"item {i}") for i, item in enumerate(items)]
    offsets = np.cumsum([0, *map(len, arrays)], dtype=np.intp)
    width = min((array.shape[1] for array in arrays if len(array)), default=2)
    return np.concatenate([np.empty((0, width)), *(a[:, :width] for a in arrays if len(a))]), offsets


def fit_line_batch(points: ArrayLike, offsets: ArrayLike, *, threads: int = 1) -> Lines:
    """Run `fit_line` on each item."""
    rows = _fit_rows("line", points, offsets, threads)
    return Lines(rows[:, :2], rows[:, 2:4], rows[:, 4])


def fit_arc_batch(points: ArrayLike, offsets: ArrayLike, *, threads: int = 1) -> Arcs:
    """Run `fit_arc` on each item."""
    rows = _fit_rows("arc", points, offsets, threads)
    return Arcs(rows[:, :2], rows[:, 2], rows[:, 3])


def oriented_box_batch(points: ArrayLike, offsets: ArrayLike, *, threads: int = 1) -> Boxes:
    """Run `oriented_box` on each item."""
    rows = _fit_rows("box", points, offsets, threads)
    return Boxes(rows[:, :2], rows[:, 2:4], rows[:, 4], rows[:, 5])


def segment_points_batch(
    points: ArrayLike, offsets: ArrayLike, pixel: float | None = None, *, threads: int = 1
) -> tuple[Indices, Indices]:
    """Run `segment_points` on each item. Return `cuts, cut_offsets`; a cut counts from its item's start."""
    xyt, at = _geometry.checked_points(points, "points"), checks.as_offsets(offsets)
    parts = _share(lambda span: _geometry.cut_rows(xyt, at[span], pixel), at, threads)
    cuts, counts = zip(*parts, strict=True)
    return np.concatenate(cuts), np.concatenate([[0], *counts]).cumsum(dtype=np.intp)


def chamfer_batch(
    a_points: ArrayLike, a_offsets: ArrayLike, b_points: ArrayLike, b_offsets: ArrayLike, *, threads: int = 1
) -> Floats:
    """Run `chamfer` on item i of `a` and item i of `b`, for each i."""
    a, p, b, q = _paired(a_points, a_offsets, b_points, b_offsets)
    return np.concatenate(_share(lambda span: _geometry.chamfer_rows(a, p[span], b, q[span]), p, threads))


def match_shapes_batch(
    a_points: ArrayLike,
    a_offsets: ArrayLike,
    b_points: ArrayLike,
    b_offsets: ArrayLike,
    skip_cost: float = 0.25,
    *,
    threads: int = 1,
) -> list[ShapeMatch]:
    """Run `match_shapes` on item i of `a` and item i of `b`, for each i."""
    a, p, b, q = _paired(a_points, a_offsets, b_points, b_offsets)
    return _each(
        lambda i: _geometry.match_shapes(a[p[i] : p[i + 1]], b[q[i] : q[i + 1]], skip_cost), p, threads
    )


def sweep_candidates_batch(
    points: ArrayLike,
    offsets: ArrayLike,
    sketch_offsets: ArrayLike,
    max_segments: int = 14,
    *,
    drop: float = 0.2,
    all_windows: bool = False,
    threads: int = 1,
) -> list[Sweep]:
    """Run `sweep_candidates` on each sketch. Sketch i is segments `sketch_offsets[i]` up to the next."""
    xy, at = _geometry.checked_points(points, "points"), checks.as_offsets(offsets)
    starts = _geometry.checked_offsets(sketch_offsets, len(at) - 1, 0)

    def sweep(i: int) -> Sweep:
        segments = at[starts[i] : starts[i + 1] + 1]
        return _geometry.sweep_candidates(xy, segments, max_segments, drop=drop, all_windows=all_windows)

    return _each(sweep, starts, threads)


def _fit_rows(kind: str, points: ArrayLike, offsets: ArrayLike, threads: int) -> Floats:
    xy, at = _geometry.checked_points(points, "points"), checks.as_offsets(offsets)
    parts = _share(lambda span: _geometry.fit_rows(kind, xy, at[span]), at, threads)
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _paired(
    a_points: ArrayLike, a_offsets: ArrayLike, b_points: ArrayLike, b_offsets: ArrayLike
) -> tuple[Floats, Indices, Floats, Indices]:
    a, b = _geometry.checked_points(a_points, "a_points"), _geometry.checked_points(b_points, "b_points")
    p, q = _geometry.checked_offsets(a_offsets, len(a), 1), _geometry.checked_offsets(b_offsets, len(b), 1)
    checks.check_pairs(p, q)
    return a, p, b, q


def _each(work: Callable[[int], Part], offsets: Indices, threads: int) -> list[Part]:
    parts = _share(lambda span: [work(i) for i in range(span.start, span.stop - 1)], offsets, threads)
    return [result for part in parts for result in part]


def _share(work: Callable[[slice], Part], offsets: Indices, threads: int) -> list[Part]:
    """Give each thread a slice of `offsets` that holds about as many points as the others."""
    if checks.as_whole(threads, "threads", 1, MAX_THREADS) == 1 or len(offsets) <= 2:
        return [work(slice(0, len(offsets)))]
    from concurrent.futures import ThreadPoolExecutor  # 10 ms that the pen path must not pay

    shares = np.searchsorted(offsets, np.linspace(offsets[0], offsets[-1], threads + 1)[1:-1])
    edges = sorted({0, *np.minimum(shares, len(offsets) - 1).tolist(), len(offsets) - 1})
    first, *rest = (slice(start, last + 1) for start, last in pairwise(edges))
    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(work, rest)
        return [work(first), *others]
