import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch import Domain, InkError, Sketch, classify, interpret, read_ink
from fastsketch.diagram import Geometry
from fastsketch.domains.domain import resolve
from fastsketch.ink.segments import segment
from fastsketch.ink.strokes import joined, whole
from fastsketch.parse.taught.finder import scene_of
from fastsketch.parse.taught.letters import letters
from fastsketch.parse.taught.network import _QUARTER_TURNS
from fastsketch.parse.taught.variation import as_points
from fastsketch.symbols.poses import PLACING
from tests.needs import need_corpus
from tests.teaching.ink import OUTLINES, PINS, circuits_with_lamp, draw, examples, loop, taught, wire
from training import corpus

HERE = Path(__file__).parent
DIVIDER = HERE.parents[1] / "examples" / "divider.json"


def labels(strokes, domain):
    return sorted(symbol.label for symbol in interpret(strokes, domain).symbols)


@pytest.mark.parametrize("recogniser", ["embedding", "two-stage"])
def test_lone_symbols_are_named_without_training_a_finder(recogniser):
    domain = Domain.learn("plant", examples(), recogniser=recogniser)
    assert [classify(draw(label, 20), domain)[0].label for label in OUTLINES] == list(OUTLINES)
    assert json.loads(domain.to_bytes())["finder"] is None


def test_a_label_that_was_not_taught_is_refused():
    with pytest.raises(InkError, match="has no symbol 'resistor'"):
        taught().usual("resistor")
    with pytest.raises(InkError, match="has no symbol 'resistor'"):
        taught().fit("resistor", draw("lamp", 0))


def test_a_connected_drawing_gives_symbols_nets_and_pin_order():
    lamp, valve, horn = sorted(interpret(loop(), taught()).read().symbols, key=lambda symbol: symbol.ink)
    assert (lamp.label, valve.label, horn.label) == ("lamp", "valve", "horn")
    assert set(lamp.nets) == {valve.nets[0], horn.nets[1]} and valve.nets[1] == horn.nets[0]
    assert len({*lamp.nets, *valve.nets}) == 3
    assert np.allclose(horn.pins, [(130, 200), (70, 200)], atol=10)


@pytest.mark.parametrize("pose", range(8))
def test_any_quarter_turn_mirror_scale_and_place(pose):
    strokes = [stroke @ PLACING[pose].T * 10.0 ** (pose - 3) + 1e5 for stroke in loop()]
    assert labels(strokes, taught()) == sorted(OUTLINES)


def test_writing_is_neither_symbol_nor_wire():
    word = [
        as_points(path * 22 + complex(-20 + 20 * k, -60))
        for k in range(3)
        for path in letters()[(0, 8, 18)[k]]
    ]
    diagram = interpret(loop() + word, taught())
    assert len(diagram.symbols) == 3
    assert {run[0] for text in diagram.text for run in text.ink} == set(
        range(len(loop()), len(loop() + word))
    )


def test_a_symbol_that_shares_a_stroke_with_its_wire():
    body = wire((-30, -22), (-30, 22), (30, -22), (30, 22), (-30, -22))
    (valve,) = interpret(
        [np.concatenate([wire((-160, -22), (-30, -22)), body]), wire((30, 0), (160, 0))], taught()
    ).symbols
    assert valve.label == "valve" and valve.geometry.size == pytest.approx((60, 44), abs=12)


def test_live_input_gives_the_same_and_gestures_are_obeyed():
    sketch = Sketch(taught(), learn=False)
    for stroke in loop():
        sketch.add_stroke(stroke)
    assert sketch.diagram.to_dict() == interpret(loop(), taught()).to_dict()
    ids = {symbol.label: symbol.id for symbol in sketch.diagram.symbols}
    sketch.reject(ids["lamp"])
    sketch.relabel(ids["valve"], "lamp")
    assert {symbol.id: symbol.label for symbol in sketch.diagram.symbols} == {
        ids["valve"]: "lamp",
        ids["horn"]: "horn",
    }
    assert Sketch.from_bytes(sketch.to_bytes()).diagram.to_dict() == sketch.diagram.to_dict()


def test_the_outline_fills_its_geometry_and_the_drawing_is_tidied():
    lines, pins = taught().outline("horn", Geometry((5, 7), (4, 2), np.pi / 2), None)
    assert np.ptp(np.concatenate(lines), axis=0) == pytest.approx((2, 4), rel=0.15)
    assert np.allclose(pins, [(5, 5), (5, 9)], atol=0.4)
    layout = interpret(loop(), taught()).tidy()
    assert len(layout.outlines) == 3 and len({net for net, _ in layout.wires}) == 3


def test_a_part_added_to_circuits_is_in_the_netlist_and_changes_nothing_else():
    divider = read_ink(DIVIDER)[0]
    assert interpret(divider, circuits_with_lamp()).symbols == interpret(divider, "circuits").symbols
    sketch = Sketch(circuits_with_lamp())
    for stroke in [
        *draw("lamp", 21),
        wire((30, 0), (120, 0), (120, 200), (30, 200)),
        wire((-30, 0), (-120, 0), (-120, 200), (-30, 200)),
    ]:
        sketch.add_stroke(stroke)
    sketch.place("battery", (0, 200), (60, 60))
    lamp = next(
        line.split() for line in sketch.diagram.export("spice").splitlines() if line.startswith("R1 ")
    )
    assert float(lamp[3]) == 12 and lamp[1] != lamp[2]
    assert classify(draw("lamp", 22), circuits_with_lamp())[0].label == "lamp"
    assert "lamp" not in resolve("circuits").kinds


def test_a_taught_domain_can_be_taught_more():
    more = Domain.learn("more", {"horn": [draw("horn", 9)], "bar": [[wire((0, 0), (9, 0))]]}, base=taught())
    assert list(more.kinds) == [*OUTLINES, "bar"] and more.kinds["horn"] == taught().kinds["horn"]
    assert len(more.lessons.lessons["horn"].examples) == 6


def test_the_papers_method_runs_on_taught_symbols():
    domain = taught().using("gennari", every_window=True, threshold=0)
    assert [group.label for group in domain.locator.rank(draw("valve", 0))][:1] == ["valve"]
    assert "valve" in labels(loop(), domain)


def test_a_saved_domain_answers_the_same(tmp_path):
    taught().save(tmp_path / "plant.json")
    for again in Domain.load(tmp_path / "plant.json"), pickle.loads(pickle.dumps(taught())):
        assert again.kinds == taught().kinds and again.to_bytes() == taught().to_bytes()
        assert interpret(loop(), again).to_dict() == interpret(loop(), taught()).to_dict()


def test_a_version_1_file_opens():
    domain = Domain.load(HERE / "version-1.domain.json")
    assert (
        domain.kinds["horn"].pins == ("in", "out") and classify(draw("horn", 30), domain)[0].label == "horn"
    )


def test_weights_of_another_release_are_dropped():
    content = json.loads(taught().to_bytes())
    content["finder"] = {"recipe": 0}
    assert json.loads(Domain.from_bytes(json.dumps(content).encode()).to_bytes())["finder"] is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda data: b"[" * 100_000, "not a fastsketch domain"),
        (lambda data: b'{"strokes": []}', "not a fastsketch domain"),
        (lambda data: data.replace(b'"version":1', b'"version":2'), "version 2.*update fastsketch"),
        (lambda data: data.replace(b'"symbols"', b'"cymbals"'), "lacks 'symbols'"),
        (lambda data: data.replace(b'"network":["', b'"network":["AAAAAAAA'), "damaged"),
        (lambda data: data.replace(b"{b} 12", b"{b} 12\\n.control"), "SPICE line"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, change, cause):
    (tmp_path / "bad.json").write_bytes(change(taught().to_bytes()))
    with pytest.raises(InkError, match=f"bad.json: .*{cause}"):
        Domain.load(tmp_path / "bad.json")


LAMP = examples("lamp")


@pytest.mark.parametrize(
    ("given_examples", "options", "cause"),
    [
        ({}, {}, "no examples"),
        ([draw("lamp", 0)], {}, "mapping"),
        ({"lamp": []}, {}, "at least one example"),
        ({"lamp": [[[(1, 1)]]]}, {}, "more than a dot"),
        ({"lamp": [[]]}, {}, "example 1 of 'lamp' holds no ink"),
        ({"lamp": draw("lamp", 0)}, {}, "a list of strokes"),
        ({"lamp": [[[(0, 0), (np.nan, 1)]]]}, {}, "example 1 of 'lamp'.*NaN"),
        ({"a\nb": LAMP["lamp"]}, {}, "one line"),
        ({"(line)": LAMP["lamp"]}, {}, "brackets"),
        (LAMP, {"pins": {"bulb": ["a"]}}, "'bulb', which has no examples"),
        (LAMP, {"pins": {"lamp": {"a": (900, 0)}}}, "far from"),
        (LAMP, {"pins": {"lamp": {"a": "left"}}}, "needs a place"),
        (LAMP, {"pins": {"lamp": ["a", "a"]}}, "same name"),
        (LAMP, {"spice": {"lamp": "R{name} {a} {b} 1"}}, "SPICE line"),
        (LAMP, {"pins": {"lamp": PINS["lamp"]}, "base": "flowcharts"}, "cannot have pins"),
        ({"diode": LAMP["lamp"]}, {"pins": {"diode": ["a"]}, "base": "circuits"}, "already has"),
        (LAMP, {"recogniser": "best"}, "no recogniser"),
    ],
)
def test_bad_lessons_are_refused(given_examples, options, cause):
    with pytest.raises(InkError, match=cause):
        Domain.learn("plant", given_examples, **options)


def test_what_cannot_be_saved_says_so():
    for domain in resolve("circuits"), Domain.learn("x", LAMP, base=resolve("circuits").using("gennari")):
        with pytest.raises(InkError, match="save"):
            domain.to_bytes()


def test_a_quarter_turn_of_the_ink_is_a_reordering_of_its_features():
    def described(strokes):
        segments = segment(dict(enumerate(strokes)))
        return scene_of(segments).describe(np.array([[0, np.count_nonzero(segments.runs[:, 0] == 0), 0, 0]]))[
            0
        ]

    strokes = [*draw("horn", 3)[:1], wire((30, 0), (90, 0))]
    turned = described([np.ascontiguousarray(stroke @ PLACING[3].T) for stroke in strokes])
    assert turned == pytest.approx(described(strokes)[_QUARTER_TURNS[:, 1]], abs=1e-3)


@given(st.integers(0, 10**6), st.integers(0, 10))
def test_any_ink_is_all_accounted_for(seed, count):
    rng = np.random.default_rng(seed)
    strokes = [
        rng.normal(0, 9, (rng.integers(1, 25), 2)).cumsum(axis=0).round() for _ in range(count)
    ] + draw("lamp", seed)
    for domain in taught(), circuits_with_lamp():
        diagram = interpret(strokes, domain)
        runs = [run for item in (*diagram.symbols, *diagram.wires, *diagram.text) for run in item.ink]
        assert joined([*runs, *diagram.leftover]) == whole(dict(enumerate(strokes)))


def test_logic_gates_from_five_real_examples():
    need_corpus()
    score, sketches = corpus.scorer(), corpus.load("logic-circuits", "train")
    domain = Domain.learn("gates", score.examples(sketches, 5, 3))
    judged = []
    for sketch in sketches[::3]:
        found = [
            {"label": s.label, "ink": s.ink} for s in interpret(corpus.strokes_of(sketch), domain).symbols
        ]
        judged.append(score.judge(sketch, {"symbols": found}))
    assert min(score.percentages(judged).values()) >= 80
