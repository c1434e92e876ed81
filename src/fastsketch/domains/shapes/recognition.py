"""The recogniser, knowledge graph, edit detector and locators of the `shapes` domain."""

from dataclasses import replace
from typing import Any

from fastsketch.domains.deferred import deferred
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.parse.wu import WuLocator
from fastsketch.symbols.edits import EditDetector
from fastsketch.symbols.graph import ShapeGraph, read_graph
from fastsketch.symbols.trained import TrainedRecogniser

RECOGNISER = TrainedRecogniser("fastsketch.domains.shapes", "recogniser.npz")
GRAPH = read_graph("fastsketch.domains.shapes")
DETECTOR = EditDetector(RECOGNISER, GRAPH, STENCIL)
# Arrows and writing look the same here as in a flowchart.
BACKGROUND = deferred("fastsketch.domains.flowcharts.definition", "LOCATOR")
LOCATOR = WuLocator(RECOGNISER, STENCIL, DETECTOR, BACKGROUND)


def method(graph: ShapeGraph = GRAPH, **options: Any) -> WuLocator:
    """Return the default locator with another graph, or with other fields of `WuLocator`."""
    return replace(LOCATOR, detector=replace(DETECTOR, graph=graph), **options)


def paper_method(graph: ShapeGraph = GRAPH, **options: Any) -> WuLocator:
    from fastsketch.parse.wu.paper import paper_locator

    options.setdefault("background", BACKGROUND)
    return paper_locator(STENCIL, graph, **options)
