"""Changing a line's ink as another hand or another pen might."""

import numba
import numpy as np
from numpy.typing import NDArray


@numba.njit(cache=True, fastmath=True)
def distort(
    xy: NDArray[np.float64], starts: NDArray[np.intp], strength: float, seed: int
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return new points and stroke starts: slanted, warped, resampled, and with some strokes joined."""
    np.random.seed(seed)  # noqa: NPY002 - numba has its own generator behind these names.
    normal, uniform = np.random.normal, np.random.uniform
    unit = max(3.5 * xy[:, 1].std(), 0.05 * xy[:, 0].std(), 1e-9)
    x, y = (xy[:, 0] - xy[:, 0].mean()) / unit, (xy[:, 1] - xy[:, 1].mean()) / unit
    for s in range(len(starts) - 1):
        part = slice(starts[s], starts[s + 1])
        x[part] += normal(0, 0.035 * strength)
        y[part] += normal(0, 0.03 * strength) + normal(0, 0.07 * strength) * (y[part] - y[part].mean())
    # Ascenders and descenders grow or shrink against the body of the line.
    y += normal(0, 0.2 * strength) * np.maximum(y - 0.15, 0) + normal(0, 0.2 * strength) * np.minimum(
        y + 0.15, 0
    )
    for _ in range(3):
        wave = uniform(1.0, 7.0)
        size = 0.16 * strength / wave
        x += normal(0, size) * np.sin(wave * x + normal(0, 2.5) * y + uniform(0, 7))
        y += normal(0, 0.6 * size) * np.sin(wave * x + normal(0, 2.5) * y + uniform(0, 7))
    y *= 1 + normal(0, 0.12 * strength) * np.sin(uniform(0.5, 3) * x + uniform(0, 7))
    x = np.exp(normal(0, 0.2 * strength)) * (x + normal(0, 0.24 * strength) * y)
    turn = normal(0, 0.06)
    x, y = x - turn * y, y + turn * x

    stride = np.random.randint(1, 4) if uniform(0, 1) < 0.3 else 1  # noqa: NPY002
    jitter = uniform(0, 0.012) if uniform(0, 1) < 0.2 else 0.0
    joins = uniform(0, 0.6) if uniform(0, 1) < 0.25 else 0.0
    points, cuts, n = np.empty((len(x) + len(starts), 2)), [0], 0
    for s in range(len(starts) - 1):
        first, last = starts[s], starts[s + 1] - 1
        is_near = n > 0 and np.hypot(x[first] - points[n - 1, 0], y[first] - points[n - 1, 1]) < 0.5
        is_long = abs(y[first] - y[(first + last) // 2]) > 0.15
        if n and not (is_near and is_long and uniform(0, 1) < joins):
            cuts.append(n)
        if last - first < 20 and uniform(0, 1) < 0.02:
            part = slice(first, last + 1)
            x[part], y[part] = x[part][::-1].copy(), y[part][::-1].copy()
        if last - first > 12 and uniform(0, 1) < 0.15:
            first, last = (
                first + int(uniform(0, 0.1) * (last - first)),
                last - int(uniform(0, 0.1) * (last - first)),
            )
        elif is_long and uniform(0, 1) < 0.06:
            points[n] = x[first] + normal(0, 0.07), y[first] + normal(0, 0.07)
            n += 1
        for i in range(first, last + 1):
            is_close = n > 0 and np.hypot(x[i] - points[n - 1, 0], y[i] - points[n - 1, 1]) < 0.08 * (
                stride - 1
            )
            if i in (first, last) or not is_close:
                points[n] = x[i] + jitter * uniform(-1, 1), y[i] + jitter * uniform(-1, 1)
                n += 1
    cuts.append(n)
    return points[:n], np.array(cuts)
