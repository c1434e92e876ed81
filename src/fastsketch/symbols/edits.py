"""Tell whether new ink edits a shape, and into what (Wu 2014, Correction/Editing Detection)."""

from typing import NamedTuple

from fastsketch.diagram import Geometry
from fastsketch.ink.strokes import Stroke


class Edit(NamedTuple):
    mode: str
    """`correction`, `replacement` or `enhancement`."""
    label: str
    score: float
    ink: list[Stroke]
    """What is left of the old ink, then the new ink: together they draw the new shape."""
    geometry: Geometry
