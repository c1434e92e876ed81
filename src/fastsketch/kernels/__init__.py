"""Compiled geometry kernels. Each loads on first use, since every compiled module lives under here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastsketch.kernels._geometry import (
        chamfer,
        fit_arc,
        fit_line,
        match_shapes,
        oriented_box,
        segment_points,
        sweep_candidates,
    )
    from fastsketch.kernels.batches import (
        chamfer_batch,
        fit_arc_batch,
        fit_line_batch,
        match_shapes_batch,
        oriented_box_batch,
        ragged,
        segment_points_batch,
        sweep_candidates_batch,
    )

__all__ = [
    "chamfer",
    "chamfer_batch",
    "fit_arc",
    "fit_arc_batch",
    "fit_line",
    "fit_line_batch",
    "match_shapes",
    "match_shapes_batch",
    "oriented_box",
    "oriented_box_batch",
    "ragged",
    "segment_points",
    "segment_points_batch",
    "sweep_candidates",
    "sweep_candidates_batch",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'fastsketch.kernels' has no attribute {name!r}")
    if name == "ragged" or name.endswith("_batch"):
        home = import_module("fastsketch.kernels.batches")
    else:
        home = import_module("fastsketch.kernels.dispatch").load("geometry")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
