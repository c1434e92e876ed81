import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsketch
from fastsketch.diagram import Geometry
from fastsketch.domains.circuits.gennari import paper_method, shipped_definitions
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.domains.domain import resolve
from fastsketch.ink.segments import segment
from fastsketch.parse.gennari import GennariParams
from fastsketch.parse.gennari.pruning import Evidence, Rivals, points
from fastsketch.parse.gennari.reading import WIRE, Reading
from fastsketch.parse.gennari.repairs import attach_loose_wires
from fastsketch.parse.settled import shares_ink
from fastsketch.parse.stages import Decision
from tests.gennari.ink import capacitor, chain, ground, line, locator, region, resistor
from tests.needs import need_corpus
from training import corpus

NO_REPAIRS = {"repair_wire_runs": False, "repair_loose_wires": False, "repair_connections": False}
MEASURES = {"strokes": 1, "lines": 0, "arcs": 4, "L": 3, "T": 0, "X": 0, "parallel": 0, "perpendicular": 0,
            "spread": 0.5, "length": 1, "widest": 3, "collinear": 0, "connected": 2}  # fmt: skip


def scored(match=1e-9, density=12, size=(4, 1), pins=2, fewest=1, **measures):
    """Score one window among rivals of area 4 and segment length 1, each give or take 1."""
    row = np.array([list((MEASURES | measures).values())], float)
    evidence = Evidence(np.array([[0, 2]]), np.array([density]), np.array([size]), row, np.log([[match]]))
    length = row[0, 9]
    rivals = Rivals((4, 1), (5, 4 + length, 8 + length**2), np.full(3, 20.0), np.full(3, np.log(0.3)))
    given = points(evidence, rivals, np.array([pins]), np.array([fewest]), GennariParams())
    return {rule: value.item() for rule, value in given.items() if value.item()}


def test_the_two_candidates_of_figure_7():
    assert scored(match=0.3, collinear=1) == {"match": 2, "collinear": 1, "strokes": 1}
    false_ground = scored(pins=1, strokes=4, fewest=3, lines=4, arcs=0, L=0, collinear=1)
    assert false_ground == {"collinear": 0.5, "strokes": 1, "connections": -1}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({"density": 20}, {"densest": 1}),
        ({"match": 0.004}, {}),
        ({"match": 0.006}, {"match": 1}),
        ({"match": 0.2}, {"match": 1}),
        ({"widest": np.radians(301)}, {"circle": 1}),
        ({"size": (4.1, 0.5)}, {"thin": -1}),
        ({"size": (5.5, 1)}, {"large": -1}),
        ({"size": (6.5, 1)}, {"large": -2}),
        ({"length": 2.5}, {"long": -1}),
        ({"length": 3.5}, {"long": -2}),
        ({"lines": 3, "arcs": 0, "L": 2}, {"bends": -1}),
        ({"lines": 3, "arcs": 0, "L": 2, "T": 1}, {}),
        ({"lines": 2, "arcs": 0, "L": 0}, {}),
        ({"density": np.pi**2}, {"sparse": -1}),
        ({"density": 6}, {"sparse": -2}),
        ({"connected": 0}, {"connections": -2}),
        ({"connected": 3}, {"connections": -1}),
    ],
)
def test_each_rule(case, expected):
    assert scored(fewest=2, **case) == expected


def found(strokes, *decisions, **options):
    groups = locator(**options)(region(strokes, *decisions))
    return [(g.label, [run[0] for run in g.ink]) for g in sorted(groups, key=lambda group: group.ink)]


CHAIN = [("resistor", [1]), ("capacitor", [3, 4]), ("inductor", [6]), ("ground", [8, 9, 10])]


def test_a_chain_of_symbols_is_parsed():
    assert found(chain(), every_window=True) == CHAIN
    assert [label for label, _ in found(chain())] == [label for label, _ in CHAIN]


def test_a_symbol_is_found_inside_one_stroke():
    stroke = np.concatenate([line((-14, 0), (0, 0)), resistor()[0][1:], line((6, 0), (20, 0))[1:]])
    (group,) = locator(every_window=True)(region([stroke]))
    assert (group.label, group.ink) == ("resistor", ((0, 10, 71),))
    assert np.allclose(sorted(group.pins), [(0, 0), (6, 0)])


def test_a_score_of_exactly_one_is_pruned():
    assert found(capacitor(), rules={"strokes"}, **NO_REPAIRS) == []
    assert found(capacitor(), rules={"strokes"}, threshold=0.99, **NO_REPAIRS) == [("capacitor", [0, 1])]


def test_a_long_run_of_wire_is_searched_with_a_lower_threshold():
    options = {"rules": {"strokes"}, "repair_loose_wires": False}
    assert found(resistor(), **options) == [("resistor", [0])]
    assert (
        found(resistor(), **options, long_run=7) == found(resistor(), **options, repair_wire_runs=False) == []
    )


def test_failing_that_lower_ranked_classes_are_tried():
    strokes = [line((-14, 0), (0, 0)), *capacitor()]
    options = {
        "rules": {"collinear", "connections"},
        "threshold": 0.2,
        "lowered_threshold": 0.2,
        "long_run": 3,
        "max_segments": 2,
        "every_window": True,
        "repair_loose_wires": False,
    }
    assert found(strokes, **options) == [("ground", [1, 2])]
    assert found(strokes, **options, ranks=1) == []


def test_a_loose_wire_joins_the_symbol_before_it_unless_the_score_falls():
    def after_repair(strokes):
        segments, parser = segment(dict(enumerate(strokes))), locator(rules={"match"}, every_window=True)
        reading = Reading(
            segments, np.zeros(3, bool), parser.definitions, np.array([2, 2, 2, 1]), parser.params
        )
        reading.accept(np.array([0]), 0, -1)
        assert reading.owners == [0, 0, WIRE]
        attach_loose_wires(reading)
        return reading.owners, parser.definitions.labels[reading.symbols[0].kind]

    assert after_repair(ground()) == ([0, 0, 0], "ground")
    assert after_repair([*capacitor(), line((9, 9), (19, 9))]) == ([0, 0, WIRE], "capacitor")


def test_a_loose_wire_is_lengthened_to_meet_its_symbol():
    strokes = [line((-14, 0), (-2, 0)), *capacitor(), line((2, 0), (14, 0), (14, 9))]
    options = {"every_window": True, "repair_connections": False, "rules": {"match"}}
    pins = [locator(repair_loose_wires=on, **options)(region(strokes))[0].pins for on in (False, True)]
    assert list(map(len, pins)) == [0, 2]


def test_a_wrong_connection_count_brings_the_next_class():
    strokes = [line((-14, 0), (0, 0)), *capacitor()]
    options = {
        "rules": {"collinear", "connections"},
        "threshold": -2,
        "max_segments": 2,
        "every_window": True,
    }
    wire = Decision("not-symbol", ((0, 0, 11),))
    assert found(strokes, wire, **options, repair_connections=False) == [("capacitor", [1, 2])]
    assert found(strokes, wire, **options) == [("ground", [1, 2])]


def test_or_else_one_segment_is_stretched_or_shortened():
    leads = [line((-14, 0), (0, 0)), *capacitor(), line((2, 0), (14, 0))]
    grazed = [*leads, line((-9, -3.6), (0.4, -3.6))]
    short = [leads[0], *capacitor(), line((2, 4.4), (14, 4.4))]
    for strokes in grazed, short:
        options = {"every_window": True, "repair_loose_wires": False, "rules": {"match"}}
        pins = [locator(**options, repair_connections=on)(region(strokes))[0].pins for on in (False, True)]
        assert list(map(len, pins)) == [0, 2]


def test_decisions_are_obeyed():
    strike, circle = Decision("not-symbol", ((1, 0, 61),)), Decision("symbol", ((3, 0, 11), (4, 0, 11)))
    formal = Decision("symbol", ((6, 0, 121),), "ground", None, Geometry((0, 0), (1, 1)))
    assert found(chain(), strike, circle, formal, every_window=True) == [CHAIN[1], ("ground", [6]), CHAIN[3]]
    assert locator()(region(chain(), formal))[0].geometry == formal.geometry


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_groups_of_any_ink_share_none(seed, count):
    rng = np.random.default_rng(seed)
    strokes = [rng.normal(size=(rng.integers(1, 30), 2)).cumsum(axis=0).round() for _ in range(count)]
    groups = paper_method()(region(strokes))
    assert not any(shares_ink(a.ink, b.ink) for k, a in enumerate(groups) for b in groups[:k])
    assert all(0 <= match.score <= 1 for group in groups for match in group.ranking)


def test_a_problem_that_no_repair_cures_is_described():
    strokes = [line((-14, 0), (0, 0)), *resistor(), line((6, 0), (20, 0))]
    diagram = fastsketch.interpret(strokes, resolve("circuits").using("gennari"))
    assert [symbol.label for symbol in diagram.symbols] == ["resistor"]
    assert "open-pin" in {problem.kind for problem in diagram.problems}


@pytest.mark.parametrize(
    "options",
    [{"depth": 1}, {"max_segments": 1}, {"max_segments": 2.5}, {"density_drop": 1}, {"fair_match": 0},
     {"tolerance": float("nan")}, {"tolerance": "wide"}, {"rules": "match"}, {"rules": {"luck"}}],
)  # fmt: skip
def test_a_bad_option_is_named(options):
    with pytest.raises(fastsketch.InkError, match=next(iter(options))):
        paper_method(**options)


def test_the_shipped_statistics_are_those_that_training_gives():
    need_corpus()
    from training.gennari import definitions_from

    rebuilt = definitions_from(corpus.load("circuits", "train"), paper_method().params)
    assert shipped_definitions().labels == tuple(KINDS)
    for label in "resistor", "ground":
        assert shipped_definitions().by_label[label].mean == pytest.approx(
            rebuilt.by_label[label].mean, abs=0.2
        )
