"""Score what each end of a connector may join, from geometry alone. `training.connectors` makes the model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import offsets_of
from fastsketch.ink.trace import Indices
from fastsketch.kernels import _ends
from fastsketch.kernels.dispatch import load
from fastsketch.kernels.networks import aligned
from fastsketch.parse.connectors.lines import Lines
from fastsketch.parse.connectors.routes import Route
from fastsketch.parse.proximity import nearest_stretches

NOTHING, FIRST_CONNECTOR = 0, 3
"""An end's slots: nothing, the two nearest shapes, then the three nearest connectors."""
TAIL, HEAD, SAME = range(3)
"""What an end may do: leave the item in a slot, arrive at it, or go on as part of the same connector."""
_REACH, _STRETCHES = 4.5, 16
_native = load("layers")


class Ends(NamedTuple):
    """Arrays by connector, end and slot."""

    features: NDArray[np.float32]
    groups: Indices
    """-1 where a slot holds nothing."""

    @property
    def is_empty(self) -> NDArray[np.bool_]:
        empty = self.groups < 0
        empty[..., NOTHING] = False
        return empty


def describe_ends(lines: Lines, routes: Mapping[int, Route]) -> Ends:
    item_of = {group: item for item, group in enumerate(dict.fromkeys([*routes, *lines.owners]))}
    by_time = sorted(range(len(lines.runs)), key=lines.runs.__getitem__)
    strokes = [(item_of[lines.owners[k]], *lines.spans[k], rank) for rank, k in enumerate(by_time)]
    shafts = [route.line for route in routes.values()]
    tips = [tip for shaft in shafts for tip in (shaft[0], shaft[-1])]
    stretches, nearest, _ = nearest_stretches(lines.traced, [row[1:3] for row in strokes], tips, _STRETCHES)
    features, items = _ends.describe(
        lines.traced.path,
        np.array(strokes, np.intp),
        stretches,
        nearest,
        np.array([point for shaft in shafts for point in shaft]),
        offsets_of(shafts),
        np.array([ink for route in routes.values() for ink in (route.tail_ink, route.head_ink)]),
        len(item_of),
        _REACH,
    )
    return Ends(features, np.array([*item_of, -1])[items])


@dataclass(frozen=True)
class EndScorer:
    path: Path

    @cached_property
    def _layers(self) -> dict[str, NDArray[np.float32]]:
        with np.load(self.path) as arrays:
            return {name: aligned(arrays[name]) for name in arrays}

    def __call__(self, ends: Ends) -> NDArray[np.float32]:
        """Return logits by connector, end, slot and role. A slot is judged beside all its rivals."""
        dense, layers, (count, _, slots, width) = _native.dense, self._layers, ends.features.shape
        states = dense(dense(ends.features.reshape(-1, width), layers["first"], True), layers["second"], True)
        rivals = states.reshape(count, 2, slots, -1).max(axis=2)
        context = dense(
            np.concatenate([rivals, rivals[:, ::-1]], axis=2).reshape(2 * count, -1), layers["context"]
        )
        states = np.maximum(dense(states, layers["third"]) + context.repeat(slots, axis=0), 0)
        logits = dense(states, layers["roles"]).reshape(count, 2, slots, -1)[..., : SAME + 1]
        return np.where(ends.is_empty[..., None], np.float32(-40), logits)
