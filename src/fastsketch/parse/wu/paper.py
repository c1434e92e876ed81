"""Wu 2014 as published: the two-stage recogniser, and edits along the graph's edges alone."""

from typing import Any

from fastsketch.parse.wu.locator import WuLocator
from fastsketch.symbols.edits import EditDetector
from fastsketch.symbols.graph import ShapeGraph
from fastsketch.symbols.scorer import Examples
from fastsketch.symbols.stencil import Stencil
from fastsketch.symbols.two_stage import TwoStageRecogniser

UNEXPLAINED = 0.12
"""The score of ink that is in no shape, which a group must beat."""
NO_EDIT = 0.04
"""f(none)."""
HAND_TO_FORMAL = 40.0
"""The usual IDM distance from a drawing to its formal shape."""


def paper_locator(
    stencil: Stencil,
    graph: ShapeGraph,
    examples: Examples | None = None,
    rotation: bool = False,
    **options: Any,
) -> WuLocator:
    """`examples` are drawings of the shapes, by default formal ones. `options` are fields of `WuLocator`."""
    recogniser = TwoStageRecogniser(examples or stencil.templates(16), graph, rotation=rotation)
    recogniser.threshold = UNEXPLAINED
    if not examples:
        recogniser.usual_distance = HAND_TO_FORMAL
    detector = EditDetector(recogniser, graph, stencil, NO_EDIT, off_graph=0.0, fit_weight=0.0)
    return WuLocator(recogniser, stencil, detector, **options)
