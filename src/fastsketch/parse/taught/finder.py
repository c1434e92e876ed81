"""Find taught symbols among wires and writing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.segments import Floats, Segments, segment
from fastsketch.ink.strokes import Stroke
from fastsketch.kernels._taught import FEATURES, GLANCE_FEATURES, Scene
from fastsketch.parse.selection import select
from fastsketch.parse.taught.network import Network, Table

RECIPE = 1
"""Goes up whenever the features change, so that saved weights are trained again from their examples."""
_MOST_SEGMENTS, _MOST_STROKES = 96, 24
_CHUNK = 2048
_MOST_PICTURED = 30_000
"""Candidates in one region; a drawing has about 15 for each symbol."""
_SIZE_SLACK = 0.3
"""How much the log of a symbol's size varies on one page."""


class Bounds(NamedTuple):
    """What a candidate must be like."""

    most_segments: int
    most_strokes: int
    thinnest: float
    """The short side of its box over the long side."""
    least: float
    """Of its length over its diagonal."""
    most: float

    @classmethod
    def around(cls, examples: Sequence[Sequence[Stroke]]) -> "Bounds":
        rows = []
        for strokes in examples:
            segments = segment(dict(enumerate(strokes)))
            short, long = sorted(np.ptp(segments.samples, axis=(0, 1)) + 1e-300)
            winding = segments.ink_lengths.sum() / np.hypot(short, long)
            rows.append((len(segments.runs), len(strokes), short / long, winding))
        low, high = np.min(rows, axis=0).tolist(), np.max(rows, axis=0).tolist()
        counts = min(int(1.3 * high[0]) + 4, _MOST_SEGMENTS), min(int(high[1]) + 2, _MOST_STROKES)
        return cls(*counts, 0.55 * low[2], 0.8 * low[3], 1.5 * high[3])


class Found(NamedTuple):
    segments: list[int]
    chances: Table


def scene_of(segments: Segments, reach: int = 400) -> Scene:
    """Strokes drawn more than `reach` apart are not looked at together."""
    return Scene(segments.samples, segments.ink_lengths, segments.sweeps != 0, segments.runs[:, 0], reach)


def totals(values: NDArray[Any], candidates: NDArray[np.intp]) -> NDArray[Any]:
    """Sum a value of each segment over each candidate."""
    before = np.concatenate([[0], values.cumsum()])[candidates]
    return before[:, 1] - before[:, 0] + before[:, 3] - before[:, 2]


def members_of(candidates: NDArray[np.intp]) -> list[list[int]]:
    return [sorted([*range(a, b), *range(c, d)]) for a, b, c, d in candidates.tolist()]


@dataclass(frozen=True, eq=False)
class Finder:
    bounds: Bounds
    sizes: Floats
    """The usual size of each class, over that of the median class."""
    sieve: Network
    """Says from a glance which candidates are worth a picture: those that it gives more than `mesh`."""
    mesh: float
    network: Network

    def find(self, segments: Segments, settled: NDArray[np.bool_], threshold: float) -> list[Found]:
        """Return symbols that share no segment, and hold none that is `settled`."""
        scene = scene_of(segments)
        candidates = scene.candidates(*self.bounds)
        candidates = candidates[totals(settled, candidates) == 0]
        promise = self.sieve.chances(scene.glance(candidates))[:, 0]
        mesh = np.sort(promise)[-_MOST_PICTURED] if len(promise) > _MOST_PICTURED else 0
        candidates = candidates[promise > max(self.mesh, mesh)]
        chunks = (candidates[start : start + _CHUNK] for start in range(0, len(candidates) + 1, _CHUNK))
        chances = np.concatenate([self.network.chances(scene.describe(chunk)) for chunk in chunks])
        likely = np.flatnonzero(chances.sum(axis=1) > threshold / 2)
        members, chances = members_of(candidates[likely]), chances[likely]
        bulk = totals(segments.ink_lengths, candidates[likely]) ** 0.6

        def choose() -> list[int]:
            sureness = chances.sum(axis=1)
            return select(members, (sureness > threshold) * sureness**2 * bulk / bulk.max(initial=1e-300))

        chosen = choose()
        if len(chosen) >= 4:
            chances = self._weighed_by_size(chances, np.log(scene.diagonals(candidates[likely])), chosen)
            chosen = choose()
        return [Found(members[k], chances[k]) for k in chosen]

    def _weighed_by_size(self, chances: Table, sizes: Floats, chosen: list[int]) -> Table:
        """Doubt what is out of scale with the other symbols on the page: most often it is a letter."""
        scales = sizes[:, None] - np.log(self.sizes)
        own = scales[chosen, chances[chosen].argmax(axis=1)]
        order = np.argsort(own)
        votes = (chances[chosen].sum(axis=1) * np.exp(sizes[chosen] - sizes.max()))[order].cumsum()
        off = (scales - own[order][np.searchsorted(votes, votes[-1] / 2)]) / _SIZE_SLACK
        # A user may teach all symbols at one size, so the doubt has a cap.
        weighed = chances * np.exp(0.5 - np.minimum(np.where(off < 0, off, off / 1.5) ** 2 / 2, 5))
        nothing = np.maximum(1 - chances.sum(axis=1, keepdims=True), 1e-6)
        return weighed / (weighed.sum(axis=1, keepdims=True) + nothing)

    def to_dict(self) -> dict[str, Any]:
        numbers = {"bounds": self.bounds, "sizes": self.sizes.tolist(), "mesh": self.mesh}
        return {"recipe": RECIPE, **numbers, "sieve": self.sieve.to_text(), "network": self.network.to_text()}

    @classmethod
    def from_dict(cls, data: dict[str, Any], classes: int) -> "Finder | None":
        """Return None for weights that another release made."""
        if data["recipe"] != RECIPE:
            return None
        segments, strokes, *limits = data["bounds"]
        bounds = Bounds(
            min(int(segments), _MOST_SEGMENTS), min(int(strokes), _MOST_STROKES), *map(float, limits)
        )
        sizes = np.array(data["sizes"], np.float64).reshape(classes)
        if not (min(bounds) >= 0 and np.isfinite(sizes).all() and sizes.min() > 0):
            raise ValueError("its sizes are not positive")
        sieve = Network.from_text(data["sieve"], GLANCE_FEATURES, 1)
        return cls(
            bounds, sizes, sieve, float(data["mesh"]), Network.from_text(data["network"], FEATURES, classes)
        )
