"""The built-in domains on generated ink, through the public names."""

from itertools import pairwise
from math import pi

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsketch
from fastsketch.api import guess_domain
from fastsketch.diagram import Geometry
from fastsketch.domains.circuits.outlines import drawing, outline
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.domains.domain import resolve
from fastsketch.domains.flowcharts import locator as flowchart_locator
from training.app_examples import HAND, Sheet, divider, flowchart

DRAWINGS = {"circuits": divider(), "flowcharts": flowchart()}
VARIANTS = [(label, variant) for label, kind in KINDS.items() for variant in kind.variants or [None]]


def meaning(strokes, domain):
    diagram = fastsketch.interpret(strokes, domain)
    symbols = sorted(
        diagram.symbols, key=lambda s: (s.label, s.geometry.center[1] + 0.3 * s.geometry.center[0])
    )
    index, nets = {s.id: k for k, s in enumerate(symbols)}, {}
    for k, symbol in enumerate(symbols):
        for pin, net in enumerate(symbol.nets):
            nets.setdefault(net, []).append((k, pin * KINDS[symbol.label].is_polar))
    edges = sorted((index.get(c.source, -1), index.get(c.target, -1)) for c in diagram.connectors)
    return [s.label for s in symbols], sorted(nets.values()), edges


def test_the_divider():
    labels, nets, _ = meaning(divider(), "circuits")
    assert labels == ["battery", "ground", "resistor", "resistor"]
    assert nets == [[(0, 0), (2, 0)], [(0, 1), (1, 0), (3, 0)], [(2, 0), (3, 0)]]


def test_the_flowchart():
    labels, _, edges = meaning(flowchart(), "flowcharts")
    assert labels == ["decision", "process", "terminator", "terminator"]
    assert edges == [(0, 1), (0, 3), (1, 0), (2, 1)]


@pytest.mark.parametrize("domain", DRAWINGS)
def test_a_drawing_decides_its_own_domain(domain):
    assert guess_domain(DRAWINGS[domain]) == domain


@pytest.mark.parametrize("domain", DRAWINGS)
@given(scale=st.floats(-3, 3), shift=st.floats(-1e6, 1e6))
def test_scale_place_and_clock_do_not_matter(domain, scale, shift):
    moved = [stroke[:, :2] * 10**scale + shift for stroke in DRAWINGS[domain]]
    assert meaning(moved, domain) == meaning(DRAWINGS[domain], domain)


@pytest.mark.parametrize("domain", DRAWINGS)
def test_strokes_may_come_in_reverse_order(domain):
    assert meaning(DRAWINGS[domain][::-1], domain) == meaning(DRAWINGS[domain], domain)


@pytest.mark.parametrize(("label", "variant"), VARIANTS)
def test_each_part_is_read_with_its_pins_at_any_turn_and_mirrored(label, variant):
    right = 0
    for seed, (angle, mirror) in enumerate(
        (angle, m) for angle in (0, 0.8, pi / 2, pi, 4.7) for m in (1, -1)
    ):
        sheet = Sheet("circuits", seed)
        lines, places = outline(
            label, Geometry((0, 0), tuple(30 * side for side in drawing(label, variant).size)), variant
        )
        sheet.strokes, pins = HAND.draw(lines, sheet.rng), np.array(places)
        for pin in pins:
            outward = np.sign(pin) * (abs(pin) == abs(pin).max() if label != "op-amp" else (1, 0))
            sheet.line(pin, pin + 90 * outward)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * [[1], [mirror]]
        symbols = fastsketch.interpret([stroke[:, :2] @ turn for stroke in sheet.strokes], "circuits").symbols
        if [(s.label, s.variant) for s in symbols] == [(label, variant)]:
            nearest = np.linalg.norm(np.array(symbols[0].pins)[:, None] - pins @ turn, axis=2).argmin(axis=1)
            right += not KINDS[label].is_polar or nearest.tolist() == list(range(len(pins)))
    assert right >= 9


@pytest.mark.parametrize("lifts", [[3], [2, 5], [2, 4, 6]])
def test_a_resistor_may_be_drawn_in_several_strokes(lifts):
    zigzag = [(0, 0), *((5 + 10 * k, 13 * (-1) ** k) for k in range(6)), (60, 0)]
    sheet = Sheet("circuits")
    sheet.line((-80, 0), (0, 0))
    for first, last in pairwise([0, *lifts, 7]):
        sheet.line(*zigzag[first : last + 1])
    sheet.line((60, 0), (140, 0))
    assert [symbol.label for symbol in fastsketch.interpret(sheet.strokes, "circuits").symbols] == [
        "resistor"
    ]


@pytest.mark.parametrize(
    "label", ["process", "decision", "data", "terminator", "document", "database", "subprocess"]
)
def test_a_lone_shape_is_classified(label):
    sheet = Sheet("flowcharts")
    sheet.shape(label, (0, 0), (100, 110) if label == "database" else (180, 80))
    assert fastsketch.classify(sheet.strokes, "flowcharts")[0].label == label


def test_a_box_drawn_over_with_a_diamond_becomes_a_decision_and_keeps_its_arrows():
    sheet = Sheet("flowcharts")
    sheet.strokes = flowchart()
    sheet.shape("decision", (200, 170), (180, 84))
    diagram = fastsketch.interpret(sheet.strokes, "flowcharts")
    assert [s.label for s in diagram.symbols] == ["terminator", "decision", "decision", "terminator"]
    assert all(c.source and c.target for c in diagram.connectors)


scribbles = st.lists(st.lists(st.tuples(*[st.integers(-30, 30)] * 2), min_size=1, max_size=12), max_size=8)


@pytest.mark.parametrize("domain", DRAWINGS)
@given(strokes=scribbles)
def test_every_point_of_any_ink_is_accounted_for(domain, strokes):
    result = fastsketch.interpret(strokes, domain).to_dict()
    items = [item for key in ("symbols", "connectors", "wires", "text") for item in result[key]]
    runs = [run for item in items for run in item["ink"]] + result["leftover"]
    assert {(s, k) for s, a, b in runs for k in range(a, b)} == {
        (s, k) for s, stroke in enumerate(strokes) for k in range(len(stroke))
    }
    assert len({item["id"] for item in items}) == len(items)


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([[[0, 0], [np.nan, 1]]], "stroke 0, point 1 is NaN"),
        ([[[0, 0]], [1, 2]], "stroke 1 has shape"),
        ("ink", "not str"),
    ],
)
def test_bad_ink_is_refused_with_its_cause(strokes, cause):
    with pytest.raises(fastsketch.InkError, match=cause):
        fastsketch.interpret(strokes, "circuits")


@pytest.mark.parametrize("domain", DRAWINGS)
def test_vanishingly_small_ink_draws_without_nan(domain):
    assert "nan" not in fastsketch.interpret([[[0, 0], [1e-320, 1e-320]]], domain).export("svg")


@pytest.mark.parametrize("stroke", [[(0, 0), (1, 100)], [(0, 0), (0, 60), (140, 60)]])
def test_a_side_or_two_is_not_yet_a_box(stroke):
    assert fastsketch.classify([stroke], "flowcharts") == []


def test_a_dot_in_empty_space_adds_no_net():
    diagram = fastsketch.interpret([*divider(), [(300, 250)]], "circuits")
    assert len(diagram.wires) == 3
    assert (len(divider()), 0, 1) in diagram.leftover + sum((text.ink for text in diagram.text), ())


@pytest.mark.parametrize(
    ("was", "lines", "label"),
    [
        ("process", [[(142, 136), (115, 204)], [(285, 136), (258, 204)]], "data"),
        ("process", [[(132, 136), (132, 204)], [(268, 136), (268, 204)]], "subprocess"),
        ("data", [[(115, 136), (115, 204)], [(285, 136), (285, 204)]], "process"),
    ],
)
def test_two_more_strokes_edit_a_box(was, lines, label):
    sheet = Sheet("flowcharts")
    sheet.shape(was, (200, 170), (170, 68))
    sheet.arrow((200, 207), (200, 266))
    for line in lines:
        sheet.line(*line)
    assert [symbol.label for symbol in fastsketch.interpret(sheet.strokes, "flowcharts").symbols] == [label]


@pytest.mark.parametrize("domain", DRAWINGS)
def test_a_symbol_that_is_only_just_refused_is_reported(domain):
    whole = fastsketch.interpret(DRAWINGS[domain], domain)
    doubting = (resolve(domain).using("network", bias=-step / 4) for step in range(80))
    diagrams = (fastsketch.interpret(DRAWINGS[domain], stricter) for stricter in doubting)
    short = next(diagram for diagram in diagrams if len(diagram.symbols) < len(whole.symbols))
    lost = {symbol.label for symbol in whole.symbols if symbol.id not in {kept.id for kept in short.symbols}}
    assert lost & {p.alternatives[0] for p in short.problems if p.kind == "unexplained-ink"}


@pytest.mark.parametrize(("slant", "is_meant"), [(0, False), (0.08, False), (0.25, True), (-0.25, True)])
@pytest.mark.parametrize("tilt", [0, 0.04, -0.04])
def test_the_sides_of_a_wide_shape_are_measured_against_its_own_level(slant, is_meant, tilt):
    corners = np.array([60 * slant, 300 + 60 * slant, 300 + 60j, 60j, 60 * slant]) * np.exp(1j * tilt)
    strokes = [np.column_stack([corners.real, corners.imag])]
    assert (flowchart_locator._odds_of_a_slant(strokes) > 0) == is_meant
    assert flowchart_locator._odds_of_a_slant(strokes * 2) == 0
