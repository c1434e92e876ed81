"""A Gaussian definition of each symbol over nine features, and naive Bayes (Gennari 2005, section 4.3)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fastsketch.ink.segments import Floats, Segments, segment
from fastsketch.ink.strokes import Stroke
from fastsketch.kernels._meetings import Meetings
from fastsketch.parse.gennari.params import GennariParams
from fastsketch.symbols.sampling import diagonal

FEATURES = (
    "strokes", "lines", "arcs", "L", "T", "X", "parallel pairs", "perpendicular pairs", "spread of ends",
)  # fmt: skip


def meetings_of(segments: Segments, params: GennariParams) -> Meetings:
    return Meetings(segments, params.tolerance, params.end_share, params.parallel_deg, params.collinear_deg)


def features_of(strokes: Sequence[Stroke], params: GennariParams) -> Floats:
    """Return the nine features of one symbol's ink."""
    segments = segment(dict(enumerate(strokes)), (), params.segments, diagonal(strokes))
    window = np.array([[0, len(segments.runs)]], np.intp)
    return meetings_of(segments, params).measure(window)[0, : len(FEATURES)]


class Definition(NamedTuple):
    weight: float
    """How many examples it stands for."""
    mean: Floats
    variance: Floats
    fewest_strokes: int
    most_segments: int

    @classmethod
    def of(cls, features: Floats) -> "Definition":
        sizes = int(features[:, 0].min()), int((features[:, 1] + features[:, 2]).max())
        return cls(len(features), features.mean(axis=0), features.var(axis=0), *sizes)

    def pooled(self, other: "Definition") -> "Definition":
        share, step = other.weight / (self.weight + other.weight), other.mean - self.mean
        return Definition(
            self.weight + other.weight,
            self.mean + share * step,
            (1 - share) * (self.variance + share * step**2) + share * other.variance,
            min(self.fewest_strokes, other.fewest_strokes),
            max(self.most_segments, other.most_segments),
        )


class Definitions:
    """The definitions of a domain's symbols. Learning returns new ones."""

    def __init__(self, by_label: Mapping[str, Definition] | None = None) -> None:
        self.by_label = dict(by_label or {})
        self.labels = tuple(self.by_label)
        known = self.by_label.values()
        self._means = np.array([d.mean for d in known]).reshape(-1, len(FEATURES))
        self._deviations = np.sqrt(np.array([d.variance for d in known]).reshape(-1, len(FEATURES)))
        self.fewest_strokes = np.array([d.fewest_strokes for d in known])
        self.most_segments = max((d.most_segments for d in known), default=0)

    def learn(self, examples: Iterable[tuple[str, Sequence[Stroke]]], params: GennariParams) -> "Definitions":
        """Return these definitions with more examples in their means and deviations."""
        rows: dict[str, list[Floats]] = {}
        for label, strokes in examples:
            rows.setdefault(label, []).append(features_of(strokes, params))
        by_label = dict(self.by_label)
        for label, features in rows.items():
            new = Definition.of(np.array(features))
            by_label[label] = by_label[label].pooled(new) if label in by_label else new
        return Definitions(by_label)

    def log_matches(self, features: Floats, params: GennariParams) -> Floats:
        """Return the log of Eq. 3 for each row and label. It is no posterior, and may exceed 0."""
        floors = [params.least_deviation] * (len(FEATURES) - 1) + [params.least_spread_deviation]
        deviations = np.maximum(self._deviations, floors)
        off = (features[:, None, : len(FEATURES)] - self._means) / deviations
        return -0.5 * np.einsum("mck,mck->mc", off, off) - np.log(deviations * np.sqrt(2 * np.pi)).sum(axis=1)

    def to_dict(self) -> dict[str, Any]:
        return {
            label: d._replace(mean=d.mean.round(4).tolist(), variance=d.variance.round(6).tolist())._asdict()
            for label, d in self.by_label.items()
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Definitions":
        arrays = {
            label: {**d, "mean": np.array(d["mean"]), "variance": np.array(d["variance"])}
            for label, d in data.items()
        }
        return cls({label: Definition(**fields) for label, fields in arrays.items()})
