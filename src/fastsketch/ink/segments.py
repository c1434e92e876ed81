"""Strokes as lines and arcs (Gennari 2005, section 4.1)."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Run, Runs, Stroke, joined, offsets_of
from fastsketch.kernels._segments import fit_segments
from fastsketch.kernels.batches import segment_points_batch

Floats = NDArray[np.float64]
_SUGGESTED, _FORCED, _FORBIDDEN = 1, 2, 3


class Settled(Protocol):
    """A `parse.stages.Decision`."""

    @property
    def kind(self) -> str: ...
    @property
    def ink(self) -> Runs: ...


@dataclass(frozen=True, slots=True)
class SegmentParams:
    """The thresholds of the feedback pass, after Stahovich 2004. None depends on the units of the ink."""

    feedback: bool = True
    """Add and remove segment points where the fit calls for it."""
    least_arc_deg: float = 36.0
    """What turns less is a line; degrees, above 0."""
    split_error: float = 0.02
    """Split a segment whose root mean square error exceeds this share of its length."""
    short_share: float = 0.2
    """Try to merge a segment that is shorter than this share of its neighbour."""
    merge_growth: float = 0.1
    """Merge if the error is at most this share more than the two errors together."""
    hook_share: float = 0.25
    """A small end of a stroke that is shorter than this share of its neighbour is a hook, and is merged."""
    detail: float = 0.0
    """The smallest detail that counts, as a share of a symbol's size, taken to be 1.4 times the median
    stroke's diagonal. At 0 each stroke is judged by its own size, so that no other stroke changes its fit.
    """


class Segments(NamedTuple):
    """A row for each segment, in drawing order. Neighbours in a stroke share their cut point."""

    runs: NDArray[np.intp]
    """(n, 3): stroke id, first point, one past the last."""
    lengths: Floats
    """Of the fitted line or arc."""
    ink_lengths: Floats
    sweeps: Floats
    """The angle of an arc in radians, positive clockwise; 0 for a line."""
    fitted: Floats
    """(n, 9, 2): evenly spaced points on the line or arc."""
    samples: Floats
    """(n, 9, 2): evenly spaced points on the ink."""

    def ink(self, indices: Iterable[int]) -> Runs:
        return joined(tuple(run) for run in self.runs[list(indices)].tolist())

    def within(self, ink: Iterable[Run]) -> NDArray[np.bool_]:
        """Tell which segments lie inside `ink`."""
        stroke, first, past = self.runs.T
        strokes, firsts, pasts = np.array([(-1, 0, 0), *joined(ink)]).T
        # Complex numbers sort by their real part first, so this is the last run to start by each segment.
        run = (strokes + 1j * firsts).searchsorted(stroke + 1j * first, "right") - 1
        return (strokes[run] == stroke) & (past <= pasts[run])


_DEFAULTS = SegmentParams()


def segment(
    strokes: Mapping[int, Stroke],
    decisions: Sequence[Settled] = (),
    params: SegmentParams = _DEFAULTS,
    size: float = 0.0,
) -> Segments:
    """Cut checked strokes into lines and arcs.

    A `split` decision cuts at its first point, and a `merge` makes each of its runs one segment; the later
    wins. The ink of any other decision is cut out exactly. `size` is that of a symbol, if it is known.
    """
    inked = {id: stroke for id, stroke in strokes.items() if len(stroke)}
    ink = list(inked.values())
    if len({stroke.shape[1] for stroke in ink}) > 1:
        ink = [stroke if stroke.shape[1] == 3 else np.pad(stroke, ((0, 0), (0, 1))) for stroke in ink]
    points = np.concatenate(ink) if ink else np.empty((0, 2))
    offsets = offsets_of(ink)
    pixel = params.detail and params.detail * (size or _symbol_size(points, offsets))
    cuts, bounds = segment_points_batch(points, offsets, pixel or None)
    marks = np.zeros(len(points), np.uint8)
    marks[cuts + offsets[:-1].repeat(bounds[1:] - bounds[:-1])] = _SUGGESTED
    if decisions:
        _obey(decisions, dict(zip(inked, np.split(marks, offsets[1:-1]), strict=False)))
    limits = math.radians(params.least_arc_deg), params.split_error, params.short_share, params.merge_growth
    segments = Segments(
        *fit_segments(points, offsets, marks, params.feedback, *limits, params.hook_share, pixel)
    )
    segments.runs[:, 0] = np.fromiter(inked, np.intp)[segments.runs[:, 0]]
    return segments


def fitted_polylines(
    strokes: Mapping[int, Stroke], decisions: Sequence[Settled] = ()
) -> dict[int, list[Stroke]]:
    """Return the lines and arcs of each stroke by its id, a polyline each."""
    segments = segment(strokes, decisions)
    lines: dict[int, list[Stroke]] = {id: [] for id in strokes}
    for id, sweep, points in zip(
        segments.runs[:, 0].tolist(), segments.sweeps.tolist(), segments.fitted, strict=True
    ):
        lines[id].append(_smooth_arc(points, sweep) if sweep else points[[0, -1]])
    return lines


def _smooth_arc(points: Floats, sweep: float) -> Stroke:
    start, second = complex(*points[0]), complex(*points[1])
    radius = (second - start) / (np.exp(1j * sweep / (len(points) - 1)) - 1)
    arc = start + radius * (np.exp(1j * np.linspace(0, sweep, int(abs(sweep) * 6) + 4)) - 1)
    return np.column_stack([arc.real, arc.imag])


def _symbol_size(points: Floats, offsets: NDArray[np.intp]) -> float:
    if not len(points):
        return 0.0
    xy, starts = points[:, :2], offsets[:-1]
    sides = np.maximum.reduceat(xy, starts) - np.minimum.reduceat(xy, starts)
    return 1.4 * float(np.sort(np.hypot(*sides.T))[len(sides) // 2])


def _obey(decisions: Sequence[Settled], marks: Mapping[int, NDArray[np.uint8]]) -> None:
    for decision in sorted(decisions, key=lambda decision: decision.kind not in ("split", "merge")):
        for stroke, first, past in decision.ink[:1] if decision.kind == "split" else decision.ink:
            if stroke not in marks or not len(run := marks[stroke][first:past]):
                continue
            if decision.kind == "merge":
                run[:] = _FORBIDDEN
            run[[0] if decision.kind == "split" else [0, -1]] = _FORCED
