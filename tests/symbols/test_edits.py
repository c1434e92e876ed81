from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from fastsketch import kernels
from fastsketch.diagram import Geometry
from fastsketch.domains.flowcharts import shapes as flowcharts
from fastsketch.domains.flowcharts.wu import detect_edit
from fastsketch.domains.shapes.recognition import DETECTOR, GRAPH
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.symbols.edits import replacement_factor
from fastsketch.symbols.sampling import evenly
from tests.symbols.drawings import by_hand, line, shape, word
from training.edits import NONE, events

BOX = shape("rectangle", (80, 50), (160, 100))
SNIP = [line((128, 0), (160, 32))]
CUBE_SIDES = [line((0, 0), (35, -30), (195, -30), (160, 0)), line((195, -30), (195, 70), (160, 100))]
ARROW = [line((80, -90), (80, 0)), line((70, -15), (80, 0), (90, -15))]


def test_chamfer_factor_of_a_square_and_its_inscribed_circle():
    turn = np.linspace(0, 2 * np.pi, 800)
    square, circle = (
        evenly(shape("square", size=(2, 2)), 0.01)[0],
        np.column_stack([np.cos(turn), np.sin(turn)]),
    )
    assert kernels.chamfer(square, circle) / 8**0.5 == pytest.approx(0.0438, abs=5e-4)
    assert replacement_factor(square, circle) == pytest.approx(0.825, abs=2e-3)
    assert replacement_factor(square, square) == 1


def test_a_replacement_scores_by_equation_2_and_needs_its_edge():
    old, new = shape("octagon", size=(100, 100)), shape("circle", size=(108, 108))
    published = replace(DETECTOR, off_graph=0.0, fit_weight=0.0)
    edit = published("octagon", old, new, old_score=0.8)
    factor = replacement_factor(evenly(old, 2)[0], evenly(new, 2)[0])
    assert (edit.mode, edit.label) == ("replacement", "circle")
    assert edit.score == pytest.approx(DETECTOR.scorer(new)[0].score * 0.8 * factor, abs=0.02)
    assert replace(published, graph=GRAPH.without_edge("octagon", "circle"))("octagon", old, new) is None


@pytest.mark.parametrize(
    ("new", "mode", "label"),
    [
        (SNIP, "correction", "single-snip-corner-rectangle"),
        ([line((0, 100), (45, 0)), line((115, 100), (160, 0))], "correction", "parallelogram"),
        (by_hand(shape("ellipse", (80, 50), (170, 105))), "replacement", "ellipse"),
        (by_hand(shape("diamond", (80, 50), (170, 105))), "replacement", "diamond"),
        (CUBE_SIDES, "enhancement", "cube"),
    ],
)
@pytest.mark.parametrize("scale", [0.01, 100])
def test_edits_of_a_formal_rectangle(new, mode, label, scale):
    edit = DETECTOR("rectangle", [scale * stroke for stroke in BOX], [scale * stroke for stroke in new])
    assert (edit.mode, edit.label) == (mode, label)


def test_a_correction_keeps_the_box_and_drops_the_corner():
    edit = DETECTOR("rectangle", BOX, SNIP)
    assert edit.geometry.center == pytest.approx((80, 50), abs=1)
    assert edit.geometry.size == pytest.approx((160, 100), abs=1.5)
    assert edit.geometry.parameters["snip"] == pytest.approx(0.32, abs=0.03)
    assert np.hypot(*(np.concatenate(edit.ink) - (160, 0)).T).min() > 15


@pytest.mark.parametrize(("detect", "label"), [(DETECTOR, "rectangle"), (detect_edit, "process")])
@pytest.mark.parametrize(
    "new",
    [
        ARROW,
        ARROW[:1],
        ARROW[1:],
        word(50, 70, 45),
        word(50, 70, 45)[:1],
        word(50, 70, 45)[1:2],
        shape("circle", (200, 50), (80, 80)),
        [line((80, 50))],
        [np.empty((0, 2))],
    ],
)
def test_arrows_words_and_neighbours_are_no_edit(detect, label, new):
    assert detect(label, BOX, new) is None


@pytest.mark.parametrize(
    ("was", "new", "label"),
    [
        ("process", [line((0, 100), (45, 0)), line((115, 100), (160, 0))], "data"),
        ("process", [line((20, 0), (20, 100)), line((140, 0), (140, 100))], "subprocess"),
        ("data", [line((40, 0), (40, 100)), line((120, 0), (120, 100))], "process"),
        ("decision", by_hand(shape("circle", (80, 50), (125, 125))), "connection"),
    ],
)
def test_edits_of_formal_flowchart_shapes(was, new, label):
    old, _ = flowcharts.outline(was, Geometry((80, 50), (160, 100)), None)
    assert detect_edit(was, old, new).label == label


def test_generated_edits_get_the_right_shape():
    right = []
    for event in islice(events(STENCIL, GRAPH, [word(0, 0, 1)], np.random.default_rng(3)), 160):
        edit = DETECTOR(event.was, event.old, event.new)
        right.append(edit is None if event.mode == NONE else edit is not None and edit.label == event.label)
    assert np.mean(right) > 0.92
