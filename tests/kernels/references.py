"""Slow, obvious versions of the kernels. The tests and the race check answers against them."""

import numpy as np
from scipy.linalg import eig
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, pdist


def line(xy):
    """Return the point, the direction and the rms."""
    centred = xy - xy.mean(axis=0)
    direction = np.linalg.eigh(centred.T @ centred)[1][:, 1]
    return xy.mean(axis=0), direction, np.sqrt(np.mean((centred @ [-direction[1], direction[0]]) ** 2))


def arc(xy):
    """Return the centre, the radius and the rms of the hyper fit, as a generalised eigenproblem."""
    centred = xy - xy.mean(axis=0)
    unit = np.sqrt(np.mean(np.sum(centred**2, axis=1)))
    x, y = centred.T / unit
    terms = np.column_stack([x * x + y * y, x, y, np.ones(len(xy))])
    constraint = np.array([[8.0, 0, 0, 2], [0, 1, 0, 0], [0, 0, 1, 0], [2, 0, 0, 0]])
    values, vectors = eig(terms.T @ terms / len(xy), constraint)
    a, b, c, d = vectors[:, np.argsort(values.real)[1]].real  # the first is negative
    center = xy.mean(axis=0) - unit * np.array([b, c]) / (2 * a)
    radius = unit * np.sqrt(b * b + c * c - 4 * a * d) / (2 * abs(a))
    return center, radius, np.sqrt(np.mean((np.hypot(*(xy - center).T) - radius) ** 2))


def hull(xy):
    """Andrew's monotone chain."""

    def half(points):
        chain = []
        for x, y in points:
            while len(chain) >= 2:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 0:
                    break
                chain.pop()
            chain.append((x, y))
        return chain[:-1]

    points = sorted(set(map(tuple, xy.tolist())))
    return np.array(half(points) + half(points[::-1]) or points)


def box_size(xy):
    """Return the long and short sides of the least box, trying every edge of the hull."""
    corners = hull(xy - xy[0])
    if len(corners) == 1:
        return 0.0, 0.0
    edges = np.roll(corners, -1, axis=0) - corners
    along = edges / np.hypot(*edges.T)[:, None]
    widths = np.ptp(corners @ along.T, axis=0)
    heights = np.ptp(corners @ (along[:, ::-1] * [-1, 1]).T, axis=0)
    best = np.argmin(widths * heights - 1e-12 * np.sum(edges**2, axis=1))
    return max(widths[best], heights[best]), min(widths[best], heights[best])


def chamfer(a, b):
    distances = cdist(a, b)
    return (distances.min(axis=0).mean() + distances.min(axis=1).mean()) / 2


def density(segments):
    xy = np.concatenate(segments)
    long, short = box_size(xy)
    return np.hypot(*np.diff(xy, axis=0).T).sum() ** 2 / (long * max(short, long / 20)) if long else 0.0


def one_way_sweep(density_of, n, k, drop):
    """Gennari's forward and backward steps. `density_of(first, past)` measures a window."""
    ends = {n}
    for first in range(n):
        for past in range(first + 2, min(first + k, n - 1) + 1):
            if density_of(first, past + 1) <= (1 - drop + 1e-9) * density_of(first, past):
                ends.add(past)
    windows = set()
    for past in ends:
        if 2 <= past <= k:
            windows.add((0, past))
        starts = [first for first in range(past - 2, max(past - k, 1) - 1, -1) if density_of(first, past)]
        ratios = [round(density_of(first - 1, past) / density_of(first, past), 8) for first in starts]
        if ratios and min(ratios) < 1:
            windows.add((starts[ratios.index(min(ratios))], past))
    return windows


def sweep(segments, k, drop=0.2):
    n = len(segments)
    table = {(a, b): density(segments[a:b]) for a in range(n) for b in range(a + 2, min(a + k + 1, n) + 1)}
    onward = one_way_sweep(lambda a, b: table[a, b], n, k, drop)
    backward = one_way_sweep(lambda a, b: table[n - b, n - a], n, k, drop)
    return sorted(onward | {(n - b, n - a) for a, b in backward})


def shape_contexts(xy):
    offsets = xy[None] - xy[:, None]
    distances = np.hypot(offsets[..., 0], offsets[..., 1])
    mean = pdist(xy).mean() if len(xy) > 1 else 0
    rings = np.digitize(distances, mean * (1 + 5e-10) * 2.0 ** np.arange(-3, 2))
    sectors = np.floor((np.degrees(np.arctan2(offsets[..., 1], offsets[..., 0])) - 7.5) / 30).astype(int) % 12
    bins = np.where(
        (rings < 5) & (distances > 1e-10 * np.hypot(*np.ptp(xy, axis=0))), rings * 12 + sectors, 60
    )
    counts = np.bincount((bins + 61 * np.arange(len(xy))[:, None]).ravel(), minlength=61 * len(xy))
    counts = counts.reshape(-1, 61)[:, :60]
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def pairing_costs(a, b):
    g, h = shape_contexts(a)[:, None], shape_contexts(b)[None]
    return 0.5 * np.sum((g - h) ** 2 / np.maximum(g + h, 1e-300), axis=2)


def least_cost(costs, skip_cost=0.25):
    """Pad the costs to a square with dummies, and return the mean cost per point of the larger shape."""
    n, m = costs.shape
    square = np.full((n + m, n + m), float(skip_cost))
    square[:n, :m] = costs
    return (square[linear_sum_assignment(square)].sum() - min(n, m) * skip_cost) / max(n, m)
