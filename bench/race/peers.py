"""The other libraries' entries. Each gets its input in its own best form, made before the clock starts."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import cv2
import numpy as np
from circle_fit import hyperLSQ
from pykdtree.kdtree import KDTree
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.metrics._pairwise_fast import _chi2_kernel_fast

from fastsketch.ink.strokes import Stroke

cv2.setNumThreads(1)
MAX_SEGMENTS = 14
Arguments = tuple[Any, ...]


class Entry(NamedTuple):
    name: str
    run: Callable[..., Any]
    """What is timed."""
    prepare: Callable[..., Arguments] = lambda *arguments: arguments
    """Turns the arguments of fastsketch's kernel into those of `run`."""
    answer: Callable[[Any], Any] = lambda result: result
    """Turns the result into one that has the fields of fastsketch's."""


def single(xy: Stroke) -> np.ndarray:
    return np.ascontiguousarray(xy[:, :2], dtype=np.float32)


def whole(xy: Stroke) -> np.ndarray:
    """`cv2.minAreaRect` is quicker on integers, which ink on a pixel grid allows."""
    return xy.astype(np.int32) if (xy == xy.round()).all() else single(xy)


def chamfer_by_table(a: Stroke, b: Stroke) -> float:
    squared = cdist(a, b, "sqeuclidean")
    return (np.sqrt(squared.min(axis=0)).sum() / len(b) + np.sqrt(squared.min(axis=1)).sum() / len(a)) / 2


def chamfer_by_tree(a: Stroke, b: Stroke) -> float:
    return (KDTree(a).query(b)[0].sum() / len(b) + KDTree(b).query(a)[0].sum() / len(a)) / 2


def shape_contexts(xy: Stroke) -> np.ndarray:
    n, (dx, dy) = len(xy), (c[None] - c[:, None] for c in xy.T)
    distances = np.sqrt(dx * dx + dy * dy)
    rings = np.searchsorted(distances.sum() / (n * n - n) * 2.0 ** np.arange(-3, 2), distances)
    sectors = (np.arctan2(dy, dx) * (6 / np.pi) + 11.75).astype(np.intp) % 12
    bins = np.where(distances > 0, rings * 12 + sectors, 60) + 72 * np.arange(n)[:, None]
    counts = np.bincount(bins.ravel(), minlength=72 * n).reshape(n, 72)[:, :60]
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def match_shapes(a: Stroke, b: Stroke) -> SimpleNamespace:
    costs = np.empty((len(a), len(b)))
    _chi2_kernel_fast(shape_contexts(a), shape_contexts(b), costs)  # additive_chi2_kernel, less its checks
    costs = np.minimum(-0.5 * costs, 0.25)
    return SimpleNamespace(cost=costs[linear_sum_assignment(costs)].mean())


def every_window(points: Stroke, offsets: np.ndarray) -> Arguments:
    """Cut out the windows that the sweep measures, without the points that two segments share."""
    new = np.concatenate([[True], np.diff(points, axis=0).any(axis=1)])
    place, xy, n = new.cumsum() - 1, whole(points[new]), len(offsets) - 1
    spans = ((a, b) for a in range(n) for b in range(a + 2, min(a + MAX_SEGMENTS + 1, n) + 1))
    return ([xy[place[offsets[a]] : place[offsets[b] - 1] + 1] for a, b in spans],)


PEERS = {
    "fit_line": [
        Entry(
            "cv2.fitLine",
            cv2.fitLine,
            lambda xy: (single(xy), cv2.DIST_L2, 0, 0.01, 0.01),
            lambda line: SimpleNamespace(direction=line[:2, 0], point=line[2:, 0]),
        )
    ],
    "oriented_box": [
        Entry(
            "cv2.minAreaRect",
            cv2.minAreaRect,
            lambda xy: (whole(xy),),
            lambda box: SimpleNamespace(area=box[1][0] * box[1][1]),
        )
    ],
    "fit_arc": [Entry("circle_fit.hyperLSQ", hyperLSQ, answer=lambda fit: SimpleNamespace(center=fit[:2]))],
    "chamfer": [Entry("scipy cdist", chamfer_by_table), Entry("pykdtree", chamfer_by_tree)],
    "match_shapes": [Entry("NumPy, scikit-learn, scipy", match_shapes)],
    "segment_points": [
        Entry(
            "cv2.approxPolyDP",
            cv2.approxPolyDP,
            lambda xyt: (single(xyt), max(1.25, 0.005 * np.hypot(*np.ptp(xyt[:, :2], axis=0))), False),
            lambda polygon: SimpleNamespace(polygon=polygon[:, 0]),
        )
    ],
    "sweep_candidates": [
        Entry(
            "cv2.minAreaRect on every window",
            lambda windows: list(map(cv2.minAreaRect, windows)),
            every_window,
            lambda boxes: SimpleNamespace(areas=[width * height for _, (width, height), _ in boxes]),
        )
    ],
}
