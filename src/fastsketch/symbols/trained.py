"""A recogniser that was trained ahead of time on a whole stencil, at any tilt."""

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.kernels import _contour
from fastsketch.symbols.idm import Batch, Features, group_features, pack
from fastsketch.symbols.network import Network, read_arrays
from fastsketch.symbols.scorer import Scorer, softmax_with_none


def levelled(batch: Batch, warps: ArrayLike | None = None) -> tuple[Features, Features]:
    """Return the network's input: images of each group with its edges turned level, and contour measures.

    The measures hold the turn and the aspect, which the images lose, and spectra of the radius and the edge
    directions, which count a star's points and a polygon's sides where 24 cells cannot.
    """
    measures, levellers = _contour.measures(*pack(*batch, warps))
    return group_features(*batch, warps=levellers, pooled=False), measures


class TrainedRecogniser(Scorer):
    def __init__(self, package: str, name: str) -> None:
        arrays = read_arrays(package, name)
        self.labels = tuple(arrays["labels"].tolist())
        self._network = Network(arrays)

    def scores(self, batch: Batch) -> Features:
        images, measures = levelled(batch)
        seen = np.concatenate([self._network.look(images), measures], axis=1)
        # Dots have no contour, and the network has never seen them.
        return softmax_with_none(self._network.answer(seen)) * measures.any(axis=1, keepdims=True)
