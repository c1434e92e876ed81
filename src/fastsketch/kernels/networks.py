"""What the networks that run on the compiled layers have in common."""

import numpy as np
from numpy.typing import NDArray

from fastsketch.kernels._pooling import log_totals


def aligned(layer: np.ndarray) -> NDArray[np.float32]:
    """Widen to float32 at the start of a cache line, so that no vector load straddles two."""
    room = np.empty(layer.size + 15, np.float32)
    copy = room[-room.__array_interface__["data"][0] // 4 % 16 :][: layer.size].reshape(layer.shape)
    copy[...] = layer
    return copy


def log_softmax(logits: np.ndarray) -> np.ndarray:
    return logits - log_totals(logits)
