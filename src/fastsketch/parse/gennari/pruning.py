"""Points for and against each candidate (Gennari 2005, section 4.4)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.segments import Floats
from fastsketch.parse.gennari.params import GennariParams

Windows = NDArray[np.intp]
"""(m, 2): the first segment, and one past the last."""


class Evidence(NamedTuple):
    """What is known of some windows, a row each."""

    windows: Windows
    density: Floats
    size: Floats
    """The long and short sides of the oriented box."""
    measures: Floats
    """The nine features, then mean segment length, widest arc, collinear leads and connections."""
    matches: Floats
    """The log of the match with each class."""


class Rivals(NamedTuple):
    """What a window is compared with: all the candidates before pruning."""

    areas: tuple[float, float]
    """Mean and deviation."""
    lengths: tuple[int, float, float]
    """Of the candidates' mean segment lengths: count, sum, and sum of squares."""
    densest: Floats
    """For each segment, over the candidates that hold it."""
    best_match: Floats

    @classmethod
    def among(cls, candidates: Evidence, segments: int) -> "Rivals":
        areas, lengths = candidates.size.prod(axis=1), candidates.measures[:, 9]
        counts = candidates.windows[:, 1] - candidates.windows[:, 0]
        held = np.arange(counts.sum()) - (counts.cumsum() - candidates.windows[:, 1]).repeat(counts)
        densest, best_match = np.full((2, segments + 1), -np.inf)
        np.maximum.at(densest, held, candidates.density.repeat(counts))
        np.maximum.at(best_match, held, candidates.matches.max(axis=1).repeat(counts))
        return cls(
            (areas.mean(), areas.std()),
            (len(lengths), lengths.sum(), float(lengths @ lengths)),
            densest,
            best_match,
        )


def points(
    evidence: Evidence,
    rivals: Rivals,
    connections: NDArray[np.intp],
    fewest_strokes: NDArray[np.intp],
    params: GennariParams,
) -> dict[str, Floats]:
    """Return each rule's points for each window as each class; they broadcast to (windows, classes)."""
    strokes, lines, arcs, corners, tees, crossings, _, _, _, length, widest, collinear, connected = (
        evidence.measures.T[:, :, None]
    )
    density, (long, short) = evidence.density[:, None], evidence.size.T[:, :, None]
    bounds, matches = evidence.windows.ravel(), evidence.matches
    densest, best_match = (np.maximum.reduceat(best, bounds)[::2, None] for best in rivals[2:])
    count, total, squares = rivals.lengths
    others = (total - length) / max(count - 1, 1)
    others_deviation = np.sqrt(np.maximum((squares - length**2) / max(count - 1, 1) - others**2, 0))
    is_good = (matches > math.log(params.good_match)) & (matches >= best_match - 1e-9)
    return {
        "densest": 1.0 * (density >= densest * (1 - 1e-9)),
        "match": 1.0 * (matches > math.log(params.fair_match)) + is_good,
        "strokes": 1.0 * (strokes >= fewest_strokes),
        "circle": 1.0 * (widest >= math.radians(params.circle_deg)),
        # A symbol with one connection, such as a ground, has no second side.
        "collinear": np.where(connections == 1, 0.5, collinear),
        "thin": -1.0 * (long > params.thin_ratio * short),
        "large": -_deviations_over(long * short, *rivals.areas),
        "long": -_deviations_over(length, others, others_deviation) * (count > 2),
        "bends": -1.0 * ((lines + arcs <= 3) & (corners >= lines + arcs - 1) & (tees + crossings == 0)),
        "sparse": -1.0 * (density < params.low_density) - (density < params.lowest_density),
        "connections": -np.abs(connected - connections),
    }


def _deviations_over(value: Floats, mean: Floats | float, deviation: Floats | float) -> Floats:
    value = value * (1 - 1e-9)
    return 1.0 * (value > mean + deviation) + (value > mean + 2 * deviation)
