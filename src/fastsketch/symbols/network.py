"""A small convolutional network over a symbol's feature images. `training.symbol_network` trains it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsketch.files import shipped
from fastsketch.kernels.dispatch import load
from fastsketch.symbols.idm import Features

CONVOLUTIONS = ((32, 4, 2), (64, 3, 2), (64, 3, 1), (96, 3, 2))
"""Output channels, kernel side and step of each."""
_native = load("convolution")


def read_arrays(package: str, name: str) -> dict[str, NDArray[Any]]:
    with np.load(shipped(package, name)) as arrays:
        return dict(arrays)


class Network:
    """Convolutions, then two dense layers that also take some extra numbers."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        def layer(name: str) -> tuple[Features, Features]:
            return arrays[f"{name}_weights"].astype(np.float32), arrays[f"{name}_bias"].astype(np.float32)

        self._convolutions = [(*layer(f"conv{k}"), step) for k, (_, _, step) in enumerate(CONVOLUTIONS)]
        self._hidden, self._output = layer("hidden"), layer("output")

    def look(self, images: Features) -> Features:
        """Run the convolutions on (n, 2880) images from `group_features(..., pooled=False)`."""
        return _native.run(images, self._convolutions)

    def answer(self, seen: Features) -> Features:
        """Run the dense layers on what `look` gave, followed by the extra numbers."""
        hidden = seen @ self._hidden[0]
        hidden += self._hidden[1]
        return np.maximum(hidden, 0, out=hidden) @ self._output[0] + self._output[1]
