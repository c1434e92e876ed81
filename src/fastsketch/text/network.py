"""The reader's network: convolutions along the pen's path, two LSTM layers, and a label for each frame."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Stroke
from fastsketch.kernels import dispatch
from fastsketch.kernels._trace import trace
from fastsketch.kernels.networks import aligned, log_softmax
from fastsketch.text.alphabet import BLANK
from fastsketch.text.lines import packed

Frames = NDArray[np.float32]
"""A row for each frame along the ink: the log chance of each character, and last of none."""

WEIGHTS = Path(__file__).with_name("reader.npz")
CONVOLUTIONS = ((6, 2), (4, 2), (3, 1), (3, 1))
"""Window and stride. Those of stride 1 add to their input."""
POINTS_PER_FRAME = 4
MEMORY_LAYERS = 2


class Network:
    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._weights = {name: aligned(array) for name, array in arrays.items()}
        self._dense = dispatch.load("layers").dense
        self._recur = dispatch.load("memory").recur

    def frames(self, line: Sequence[Stroke], zoom: float = 1.0) -> Frames:
        """Score one line of strokes, none of them empty."""
        x = trace(*packed(line), zoom)
        length = padded_length(len(x))
        for index, (window, stride) in enumerate(CONVOLUTIONS):
            y = self._dense(_windows(x, length, window, stride), self._weights[f"convolution{index}"], True)
            x, length = y + x if stride == 1 else y, len(y)
        for index in range(MEMORY_LAYERS):
            x = self._recur(self._dense(x, self._weights[f"memory{index}"]), self._weights[f"state{index}"])
        return log_softmax(self._dense(x, self._weights["output"])[:, : BLANK + 1])


@cache
def network() -> Network:
    return Network(WEIGHTS)


def padded_length(points: int) -> int:
    """Round up to whole frames, with a spare one in which to name the last character."""
    return (points // POINTS_PER_FRAME + 2) * POINTS_PER_FRAME


def _windows(x: Frames, length: int, window: int, stride: int) -> Frames:
    pad, width = (window - stride) // 2, x.shape[1]
    padded = np.zeros((length + 2 * pad, width), np.float32)
    padded[pad : pad + len(x)] = x
    steps = (stride * width * padded.itemsize, padded.itemsize)
    return np.ndarray((length // stride, window * width), np.float32, padded.data, 0, steps).copy()
