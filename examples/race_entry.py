"""An entry for the kernel race: `python -m bench.race --enter examples/race_entry.py`.

Name a function after a kernel, and return what that kernel returns. The race checks the answers, then
times the function beside fastsketch and its peers.
"""

from types import SimpleNamespace

import numpy as np


def prepare_fit_line(xy: np.ndarray) -> tuple[np.ndarray]:
    """Optional, and not timed: put the arguments in the form that suits your kernel."""
    return (xy[:, 0] + 1j * xy[:, 1],)


def fit_line(points: np.ndarray) -> SimpleNamespace:
    mean = points.mean()
    offsets = points - mean
    angle = np.angle(offsets @ offsets) / 2  # squaring doubles each angle, so opposite points agree
    return SimpleNamespace(point=(mean.real, mean.imag), direction=(np.cos(angle), np.sin(angle)))
