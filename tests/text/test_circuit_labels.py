from dataclasses import replace

import numpy as np
import pytest

from fastsketch.diagram import Diagram, Geometry, Symbol, Text, Wire
from fastsketch.domains.circuits.handwriting import read_labels
from fastsketch.domains.circuits.labels import LOOSE, NODE, roles
from fastsketch.domains.circuits.values import parse_value
from tests.text.pen import stacked, write

ZIGZAG = np.array([(0, 0), (6, 4), (-6, 10), (6, 16), (-6, 22), (0, 26)], float)


def circuit(parts, *writing, wires=(), marks=()):
    """Return upright parts, by label and x, with all the writing in one block. They span y from 0 to 26."""
    strokes = []

    def runs(ink):
        strokes.extend(np.asarray(stroke, float) for stroke in ink)
        return tuple(
            (index, 0, len(strokes[index])) for index in range(len(strokes) - len(ink), len(strokes))
        )

    place = Geometry((0, 0), (1, 1))
    symbols = [
        Symbol(f"s{i}", label, runs([ZIGZAG + np.array([x, 0])]), place) for i, (label, x) in enumerate(parts)
    ]
    lines = [Wire(f"w{i}", runs([line]), f"n{i}") for i, line in enumerate(wires)]
    ink = runs([stroke for label in writing for stroke in label])
    leftover = tuple(ink[index] for index in marks)
    text = Text("t", tuple(run for run in ink if run not in leftover))
    return Diagram(None, dict(enumerate(strokes)), tuple(symbols), (), tuple(lines), (text,), leftover)


def values(diagram):
    return [symbol.value for symbol in read_labels(diagram).symbols]


@pytest.mark.parametrize(
    ("label", "text", "value"),
    [
        ("resistor", "10k", 1e4),
        ("resistor", "4k7", 4700),
        ("resistor", "4.7 kΩ", 4700),
        ("resistor", ".5Ω", 0.5),
        ("resistor", "R1=3Ω", 3),
        ("inductor", "1/2H", 0.5),
        ("capacitor", "100n", 1e-7),
        ("capacitor", "2.2μF", 2.2e-6),
        ("voltage-source", "-3V", -3),
        ("current-source", "2A", 2),
    ],
)
def test_a_value_goes_to_its_part(label, text, value):
    assert values(circuit([(label, 0)], write(text, 10, 8))) == [pytest.approx(value)]


def test_a_stacked_fraction_is_one_value():
    assert values(circuit([("capacitor", 0)], stacked("1", "4", 10, 8), write("F", 23, 8))) == [0.25]


def test_a_name_above_a_value_is_a_label_of_its_own():
    read = read_labels(circuit([("resistor", 0)], write("R2\n47k", 10, 0)))
    assert (read.symbols[0].name, read.symbols[0].value, read.doubts) == ("R2", 47e3, ())
    assert [(text.text, text.owner) for text in read.text] == [("R2", "s0"), ("47k", "s0")]


def test_the_unit_outweighs_the_distance():
    assert values(circuit([("resistor", 0), ("inductor", 45)], write("3H", 10, 8))) == [None, 3]


def test_a_value_between_two_parts_goes_to_the_one_that_has_none():
    parts = [("resistor", 0), ("resistor", 50)]
    assert values(circuit(parts, write("2Ω", 11, 8), write("3Ω", -34, 8))) == [3, 2]


def test_a_value_that_could_be_either_parts_is_doubted():
    read = read_labels(
        circuit([("resistor", 0), ("resistor", 46), ("ground", 500), ("ground", 600)], write("2Ω", 11, 8))
    )
    assert [(doubt.kind, doubt.alternatives[0]) for doubt in read.doubts] == [("doubtful-value", "2Ω")]


@pytest.mark.parametrize("text", ["2A", "i1", "5V", "condition"])
def test_annotations_and_remarks_bind_to_nothing(text):
    read = read_labels(circuit([("resistor", 0)], write(text, 10, 8)))
    assert [(each.text, each.owner) for each in read.text] == [(text, None)]
    assert (read.symbols[0].name, read.symbols[0].value) == (None, None)


def test_a_decimal_point_that_was_taken_for_a_mark_is_won_back():
    read = read_labels(circuit([("resistor", 0)], write("2.7k", 10, 8), marks=[1]))
    assert (read.symbols[0].value, read.leftover) == (2700, ())


def test_a_digit_written_last_finds_its_place():
    digit, unit = write("3Ω", 10, 8)
    assert values(circuit([("resistor", 0)], [unit - (5, 0), digit])) == [3]


def test_only_a_supplys_name_is_given_twice():
    wires = [[(x, 0), (x + 60, 0)] for x in (0, 200)]
    for name, owners in (("+5V", ["w0", "w1"]), ("V2", ["w0", None])):
        read = read_labels(circuit([], write(name, 10, -14), write(name, 210, -14), wires=wires))
        assert [(text.text, text.owner) for text in read.text] == [(name, owner) for owner in owners]


def test_a_corrected_reading_finds_its_owner():
    written = circuit([("resistor", 0)], write("5V", 10, 8))
    (text,) = read_labels(written).text
    assert values(replace(written, typed={text.id: "5 k"})) == [5000]


def test_every_stroke_stays_in_exactly_one_label():
    rng = np.random.default_rng(0)
    scribbles = [rng.normal(size=(rng.integers(1, 5), 2)) * 4 + rng.uniform(0, 80, 2) for _ in range(60)]
    written = circuit([("resistor", 40)], scribbles, marks=range(0, 60, 5))
    read = read_labels(written)
    after = [run for text in read.text for run in text.ink]
    assert sorted([*after, *read.leftover]) == sorted(written.text[0].ink + written.leftover)
    assert all(text.text is not None and 0 <= text.score <= 1 for text in read.text)


def test_the_prior_knows_mega_from_milli_and_a_node_from_a_part():
    resistance = ("value", "resistor")
    assert roles("1MΩ")[resistance] > 10 * roles("1mΩ")[resistance]
    assert resistance not in roles("-3") and ("value", "capacitor") not in roles("1MF")
    assert NODE not in roles("0"), "a terminal's ring would ground its net"
    assert NODE in roles("Vo") and set(roles("iR")) == {("name", "current-source"), LOOSE}


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("resistor", "4,7kΩ 1M 1Meg 47R 4R7 10ohms 1kOhm rDS=500Ω"),
        ("current-source", "5mA 7sin4tA Iu(t)"),
        ("ac-source", "120Vrms 5V1kHz 6cos(3t) 4sinwt"),
        ("switch", "t=0 open"),
        ("diode", "1N4148"),
    ],
)
def test_the_prior_allows_what_the_value_grammar_reads(label, texts):
    for text in texts.split():
        assert roles(text)["value", label] > 0
        parse_value(text, label)
