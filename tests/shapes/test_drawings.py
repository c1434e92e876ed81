import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from fastsketch import InkError, interpret
from fastsketch.domains.domain import resolve
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.parse.stages import Decision, Region
from fastsketch.symbols.edits import EditDetector
from fastsketch.symbols.sampling import evenly
from tests.symbols.drawings import by_hand, line, shape, word

SHAPES = resolve("shapes")


def arrow(x0, x1):
    return evenly([line((x0, 0), (x1, 0)), line((x1 - 14, -9), (x1, 0), (x1 - 14, 9))], 3)


def found(ink, domain=SHAPES):
    return sorted((symbol.label, [run[0] for run in symbol.ink]) for symbol in interpret(ink, domain).symbols)


def test_shapes_arrows_and_writing_make_a_graph():
    parts = [
        shape("rectangle", (0, 0), (140, 80)),
        shape("hexagon", (250, 0), (130, 100)),
        shape("can", (460, 0), (80, 110)),
    ]
    ink = [
        *by_hand(parts[0]),
        *word(-20, 15, 32),
        *by_hand(parts[1], 1),
        *arrow(72, 183),
        *by_hand(parts[2], 2),
        *arrow(317, 418),
    ]
    diagram = interpret(ink, "shapes")
    label = {symbol.id: symbol.label for symbol in diagram.symbols}
    assert sorted(label.values()) == ["can", "hexagon", "rectangle"]
    assert sorted((label[c.source], label[c.target]) for c in diagram.connectors) == [
        ("hexagon", "can"),
        ("rectangle", "hexagon"),
    ]
    assert [(label[text.owner], len(text.ink)) for text in diagram.text] == [("rectangle", 4)]


def test_each_stencil_shape_is_found_whole_in_a_drawing():
    missed = [
        label
        for label in STENCIL.outlines
        if [name for name, _ in found(by_hand(shape(label), 1, 0.4))] != [label]
    ]
    assert len(missed) <= 2, missed


@pytest.mark.parametrize("x", [-20, 85])
def test_the_o_of_a_word_inside_or_beside_a_shape_is_no_circle(x):
    assert found([*shape("rectangle", size=(140, 80)), *word(x, 15, 32)]) == [("rectangle", [0])]


def test_a_word_alone_holds_no_shape():
    assert found(word(0, 0, 30)) == []


@pytest.mark.parametrize("seed", range(12))
def test_a_box_in_any_strokes_order_and_direction_is_one_rectangle(seed):
    rng, (corners,) = np.random.default_rng(seed), shape("rectangle", size=(150, 70))
    cuts = [0, *sorted(rng.choice([1, 2, 3], seed % 4, replace=False)), 4]
    sides = [corners[a : b + 1][:: rng.choice([-1, 1])] for a, b in pairwise(cuts)]
    ink = [sides[k] + rng.normal(0, 1, sides[k].shape) for k in rng.permutation(len(sides))]
    assert found(ink) == [("rectangle", list(range(len(ink))))]


def test_a_shape_may_be_finished_much_later():
    (corners,) = shape("rectangle", size=(150, 70))
    others = [stroke for k in range(12) for stroke in shape("triangle", (130 + 70 * k, 0), (55, 55))]
    assert ("rectangle", [0, 13]) in found([corners[:3], *others, corners[2:]])


def test_ink_that_is_drawn_over_is_edited_unless_editing_is_off():
    ink = [*by_hand(shape("diamond", size=(100, 100)), 3, 0.3), *shape("triangle", (160, 0))]
    old = len(ink) - 1
    ink += shape("circle", size=(112, 112))
    assert found(ink) == [("circle", [*range(old), old + 1]), ("triangle", [old])]
    assert ("circle", [*range(old), old + 1]) not in found(ink, SHAPES.using("trained", editing=False))


def test_an_edit_may_be_edited_again():
    box, snips = shape("rectangle", (80, 50), (160, 100)), [line((128, 0), (160, 32)), line((0, 32), (32, 0))]
    assert found([*box, snips[0]]) == [("single-snip-corner-rectangle", [0, 1])]
    assert found([*box, snips[0], *word(60, 70, 30), snips[1]]) == [
        ("snip-same-side-corner-rectangle", [0, 1, 6])
    ]


def test_decisions_are_obeyed():
    strokes = dict(
        enumerate(evenly([*shape("circle"), *shape("triangle", (120, 0)), *shape("diamond", (240, 0))], 3))
    )
    runs = [((k, 0, len(stroke)),) for k, stroke in strokes.items()]
    findings = SHAPES.parse(
        Region(strokes, (Decision("symbol", runs[0], "octagon"), Decision("not-symbol", runs[1])))
    )
    assert {symbol.label: symbol.ink for symbol in findings.symbols} == {
        "octagon": runs[0],
        "diamond": runs[2],
    }


@pytest.mark.parametrize("options", [{}, {"editing": False}, {"selection": "greedy-backward"}])
def test_the_papers_method_finds_flowchart_shapes(options):
    ink = [*shape("rectangle", size=(140, 70)), *arrow(72, 170), *shape("diamond", (250, 0), (156, 90))]
    paper = resolve("flowcharts").using("wu", background=None, **options)
    assert found(ink, paper) == [("decision", [3]), ("process", [0])]


def test_the_papers_method_knows_the_stencil():
    assert found(by_hand(shape("cube"), mess=0.3), SHAPES.using("wu"))[0][0] == "cube"


def test_the_papers_method_takes_examples_as_plain_lists():
    examples = {label: [[stroke.tolist() for stroke in shape(label)]] for label in ("cube", "can")}
    assert found(shape("cube"), SHAPES.using("wu", examples=examples))[0][0] == "cube"


@pytest.mark.parametrize(
    ("examples", "cause"),
    [
        ({"heart": [[[(0, 0), (1, 1)]]]}, "no shape"),
        ({"can": []}, "at least one"),
        ({"can": [[[(0, 0), (1, np.nan)]]]}, "NaN"),
    ],
)
def test_the_papers_method_refuses_bad_examples(examples, cause):
    with pytest.raises(InkError, match=cause):
        SHAPES.using("wu", examples=examples)


def test_a_first_stroke_does_not_load_the_random_generators():
    program = (
        "import sys, numpy; before = set(sys.modules); import fastsketch;"
        "fastsketch.Sketch('shapes').add_stroke([(0, 0), (90, 0)]);"
        "assert 'numpy.random' not in set(sys.modules) - before"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_unknown_selection_is_named():
    with pytest.raises(InkError, match="no selection 'best'"):
        SHAPES.using("trained", selection="best")


@pytest.mark.parametrize(
    "ink", [[line((1, 1))], [line((0, 0), (0, 0))] * 5, [line((0, k), (9, k)) for k in range(30)]]
)
def test_dots_and_hatching_are_ordinary_ink(ink):
    assert found(ink) == []


def test_a_heap_of_circles_is_parsed_with_a_bounded_number_of_edit_tries(monkeypatch):
    tries, detect = [], EditDetector.__call__
    monkeypatch.setattr(EditDetector, "__call__", lambda *arguments: tries.append(1) or detect(*arguments))
    assert found([shape("circle", (k % 3, k % 2))[0] for k in range(60)])
    assert len(tries) <= 90
