"""The two locators of candidate symbols (Gennari 2005, section 4.2)."""

import math

import numpy as np
from numpy.typing import NDArray

from fastsketch import kernels
from fastsketch.ink.segments import Segments
from fastsketch.kernels.results import Sweep
from fastsketch.parse.gennari.params import GennariParams


def difference_points(
    segments: Segments, joins: NDArray[np.intp], params: GennariParams
) -> NDArray[np.bool_]:
    """Mark the places before, between and after the segments where their character changes.

    An intersection belongs to a pair, so how a segment meets the one before it is compared with how that
    one met its own predecessor.
    """
    lengths, is_arc = segments.lengths, segments.sweeps != 0
    chords = segments.fitted[:, -1] - segments.fitted[:, 0]
    angles = np.arctan2(chords[:, 1], chords[:, 0])
    differences = (
        (is_arc[1:] != is_arc[:-1]).astype(int)
        + (
            np.maximum(lengths[1:], lengths[:-1])
            > params.length_ratio * np.minimum(lengths[1:], lengths[:-1])
        )
        + (np.abs(np.cos(angles[1:] - angles[:-1])) <= math.cos(math.radians(params.angle_deg)) + 1e-12)
        + (joins[1:] != joins[:-1])
    )
    return np.concatenate([[True], differences >= params.least_differences, [True]])


def locate(
    segments: Segments, joins: NDArray[np.intp], longest: int, params: GennariParams
) -> tuple[Sweep, NDArray[np.bool_]]:
    """Return every window of 2 to `longest` segments, and which of them a locator offers."""
    points = segments.fitted.reshape(-1, 2)
    offsets = np.arange(0, len(points) + 1, segments.fitted.shape[1])
    every = kernels.sweep_candidates(points, offsets, longest, all_windows=True)
    offered = np.full(len(every.windows), params.every_window)
    if params.difference_locator:
        offered |= difference_points(segments, joins, params)[every.windows].all(axis=1)
    if params.density_locator:
        dense = kernels.sweep_candidates(points, offsets, longest, drop=params.density_drop)
        key = np.array([len(offsets), 1])
        offered[np.searchsorted(every.windows @ key, dense.windows @ key)] = True
    return every, offered
