import subprocess

import pytest

from fastsketch.domains.flowcharts import shapes, wu
from fastsketch.domains.shapes.recognition import GRAPH
from fastsketch.errors import InkError
from fastsketch.symbols.graph import CORRECTION, ENHANCEMENT, REPLACEMENT, Edge, ShapeGraph
from fastsketch.symbols.mining import mine
from tests.needs import need_program
from tests.symbols.drawings import shape
from training import shape_graph

SNIPPED = "single-snip-corner-rectangle"
MINED = mine(
    {label: shape(label) for label in ("rectangle", SNIPPED, "octagon", "circle", "cube", "5-point-star")}
)


@pytest.mark.parametrize("graph", [MINED, GRAPH])
def test_the_papers_three_examples(graph):
    assert graph.edges["rectangle", SNIPPED].modes == (CORRECTION,)
    assert graph.edges["octagon", "circle"].modes == (REPLACEMENT,)
    assert graph.edges["rectangle", "cube"].modes == (ENHANCEMENT,)
    assert ENHANCEMENT not in graph.edges["cube", "rectangle"].modes
    assert ("rectangle", "5-point-star") not in graph.edges


def test_a_snipped_rectangle_differs_only_at_its_snip():
    ((left, top, right, bottom),) = MINED.edges["rectangle", SNIPPED].areas
    assert 0.6 < left < 1 <= right
    assert top <= 0 < bottom < 0.45


def test_edges_are_added_and_removed_by_hand_on_a_copy():
    changed = MINED.with_edge("octagon", "circle", CORRECTION).without_edge("rectangle", "cube")
    assert changed.leaving("octagon")["circle"].modes == (REPLACEMENT, CORRECTION)
    assert "cube" not in changed.leaving("rectangle")
    assert "cube" in MINED.leaving("rectangle")


@pytest.mark.parametrize("edge", [("octagon", "blob", CORRECTION), ("octagon", "circle", "melting")])
def test_an_unknown_shape_or_mode_is_named(edge):
    with pytest.raises(InkError, match=r"blob|melting"):
        MINED.with_edge(*edge)


def test_a_graph_survives_its_json():
    assert ShapeGraph.from_json(MINED.to_json()) == MINED


def test_the_shipped_flowchart_graph_has_the_edges_that_the_command_builds():
    built = shape_graph.build(shapes.STENCIL, shape_graph.FLOWCHARTS_BY_HAND)
    # A near tie in the matching may fall either way on another processor.
    assert len(built.edges.keys() ^ wu.GRAPH.edges.keys()) <= 4
    assert wu.GRAPH.edges["process", "data"].modes == built.edges["process", "data"].modes


def test_labels_stay_text_in_the_picture():
    odd = '"]; x\\N <b>'
    graph = ShapeGraph((odd, "b"), {(odd, "b"): Edge((CORRECTION,))})
    drawn = subprocess.run(
        [need_program("dot"), "-Tsvg"], input=graph.to_dot(), capture_output=True, text=True
    )
    assert "&quot;]; x\\N &lt;b&gt;" in drawn.stdout
    assert drawn.stdout.count('class="node"') == 2
