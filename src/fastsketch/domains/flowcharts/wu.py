"""Wu 2014 on flowcharts: edits of formal shapes, and the paper's way of finding shapes."""

from typing import Any

from fastsketch.domains.deferred import deferred
from fastsketch.domains.flowcharts.shapes import EVERYDAY, STENCIL
from fastsketch.parse.stages import Locator
from fastsketch.symbols.edits import EditDetector
from fastsketch.symbols.fitted import FittingRecogniser
from fastsketch.symbols.graph import ShapeGraph, read_graph

GRAPH = read_graph("fastsketch.domains.flowcharts")
detect_edit = EditDetector(FittingRecogniser(STENCIL, EVERYDAY), GRAPH, STENCIL, fit_weight=0.0)


def paper_method(graph: ShapeGraph = GRAPH, **options: Any) -> Locator:
    """Take the options of `paper_locator`. The paper leaves out writing, so the network finds that."""
    from fastsketch.parse.wu.paper import paper_locator

    options.setdefault("background", deferred("fastsketch.domains.flowcharts.definition", "LOCATOR"))
    return paper_locator(STENCIL, graph, **options)
