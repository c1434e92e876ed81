"""Wu 2014 as published: the two-stage recogniser, and edits along the graph's edges alone."""

from typing import Any

from fastsketch.errors import InkError
from fastsketch.ink.strokes import as_ink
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
    drawings = _checked(examples, stencil) if examples else stencil.templates(16)
    recogniser = TwoStageRecogniser(drawings, graph, rotation=rotation)
    recogniser.threshold = UNEXPLAINED
    if not examples:
        recogniser.usual_distance = HAND_TO_FORMAL
    detector = EditDetector(recogniser, graph, stencil, NO_EDIT, off_graph=0.0, fit_weight=0.0)
    return WuLocator(recogniser, stencil, detector, **options)


def _checked(examples: Examples, stencil: Stencil) -> Examples:
    checked = {
        label: [[stroke for stroke in as_ink(ink) if len(stroke)] for ink in inks]
        for label, inks in examples.items()
    }
    for label, inks in checked.items():
        if label not in stencil.outlines:
            raise InkError(f"the examples name {label!r}, which is no shape of this domain")
        if not (inks and all(inks)):
            raise InkError(f"{label!r} needs at least one example, and ink in each")
    return checked
