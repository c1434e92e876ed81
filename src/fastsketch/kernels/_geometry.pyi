"""The typed face of `csrc/simd/geometry.pyx`, at whichever instruction set `dispatch.load` picks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch.kernels.results import ShapeMatch, Sweep

class Line:
    @property
    def point(self) -> NDArray[np.float64]:
        """The mean of the points."""
    @property
    def direction(self) -> NDArray[np.float64]:
        """A unit vector that points from the first point's side to the last's."""
    @property
    def rms(self) -> float:
        """Root mean square distance from the points to the line."""

class Arc:
    @property
    def center(self) -> NDArray[np.float64]:
        """The circle's centre; for straight ink, the mean of the points."""
    @property
    def radius(self) -> float:
        """Infinite for straight ink; 0 for a dot."""
    @property
    def rms(self) -> float:
        """Root mean square distance from the points to the circle, or to the line if straight."""

class Box:
    @property
    def center(self) -> NDArray[np.float64]: ...
    @property
    def size(self) -> NDArray[np.float64]:
        """The long side, then the short side."""
    @property
    def angle(self) -> float:
        """Of the long side, in radians from the x axis toward the y axis; above -pi/2, up to pi/2."""
    @property
    def area(self) -> float: ...

def fit_line(xy: ArrayLike) -> Line:
    """Fit a line to (n, 2) points by total least squares."""

def fit_arc(xy: ArrayLike) -> Arc:
    """Fit a circle to (n, 2) points by the hyper fit of Al-Sharadqah and Chernov."""

def oriented_box(xy: ArrayLike) -> Box:
    """Find the rectangle of least area that holds (n, 2) points."""

def chamfer(a: ArrayLike, b: ArrayLike) -> float:
    """Return the mean of the two directed mean nearest-point distances, in the points' units."""

def segment_points(xyt: ArrayLike, pixel: float | None = None) -> NDArray[np.intp]:
    """Return the rising indices at which to cut a stroke, both ends included (Gennari 2005, 4.1).

    Cuts fall at corners, pauses, changes in the sign of curvature, and where a line runs into an arc.
    `xyt` is (n, 2) or (n, 3). `pixel` is the size of the smallest detail that counts, in the ink's
    units: about 1/50 of a symbol. By default it comes from the stroke's own size and jitter.
    One point gives [0], and no points give [].
    """

def sweep_candidates(
    points: ArrayLike,
    offsets: ArrayLike,
    max_segments: int = 14,
    *,
    drop: float = 0.2,
    all_windows: bool = False,
) -> Sweep:
    """Find the runs of 2 to `max_segments` segments that may be symbols (Gennari 2005, 4.2.1).

    Segment i is the polyline `points[offsets[i]:offsets[i + 1]]` (see `ragged`): a line's two ends,
    a sampled arc, or raw ink. Segments come in drawing order, and the jump from each to the next is
    hidden ink. `drop` is the fall in density that marks a symbol's edge. `all_windows` keeps every run.
    """

def match_shapes(a: ArrayLike, b: ArrayLike, skip_cost: float = 0.25) -> ShapeMatch:
    """Pair the points of two shapes by their shape contexts, with the least total cost.

    Points stay unpaired where pairing would cost `skip_cost` or more. Position and size do not
    matter; rotation does. Sample both shapes evenly first.
    """
