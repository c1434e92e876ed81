from dataclasses import replace

import pytest

from fastsketch import InkError
from fastsketch.diagram import Problem, Text
from tests.circuits.drawn import amplifiers, circuit

DIVIDER = ("battery a g: 9V", "resistor a b: 1k", "resistor b g: 2k")


def kinds(diagram):
    return sorted(problem.kind for problem in diagram.problems)


def test_nets_and_parts_are_numbered_in_drawing_order_and_grounds_are_one():
    read = amplifiers().read()
    assert [(s.name, *s.nets) for s in read.symbols[:6]] == [
        ("V1", "n1", "0"),
        ("R1", "n1", "n2"),
        ("R2", "n2", "n3"),
        ("U1", "0", "n2", "n3"),
        ("R3", "n3", "0"),
        (None, "0"),
    ]
    assert {wire.net for wire in read.wires} == {"0", "n1", "n2", "n3"}


def test_numbering_goes_round_written_names():
    read = circuit("battery a g", "resistor a b", "resistor b c: r1=5", "resistor c g", c="N1").read()
    assert [s.name for s in read.symbols[:4]] == ["V1", "R2", "r1", "R3"]
    assert read.symbols[2].nets == ("n3", "N1")


def test_a_sound_circuit_has_no_problems():
    assert circuit(*DIVIDER).problems == ()


def test_an_unknown_value_stays_none_and_is_a_problem():
    diagram = circuit(*DIVIDER[:2], "resistor b g")
    assert diagram.to_dict()["symbols"][2]["value"] is None
    (problem,) = diagram.problems
    assert (problem.message, problem.ink) == (
        "R2 has no value, so it is taken as 1 Ω.",
        diagram.symbols[2].ink,
    )


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ((*DIVIDER, "resistor b x: 1"), ["open-pin"]),
        (("battery a b: 1", "resistor a b: 1"), ["no-ground"]),
        ((*DIVIDER, "resistor x y: 1", "resistor x y: 1"), ["floating-part"]),
        ((*DIVIDER, "battery b b: 1"), ["shorted-source"]),
        ((*DIVIDER, "capacitor b b: 1"), ["shorted-part"]),
        ((*DIVIDER, "battery a g: 5"), ["source-loop"]),
        ((*DIVIDER, "switch/closed a g"), ["source-loop"]),
        ((*DIVIDER, "current-source a x: 1", "current-source x g: 2"), ["floating-net"]),
        ((*DIVIDER, "dependent-current-source b g: 50iB"), ["missing-control"]),
        ((*DIVIDER, "dependent-current-source b g: 2v(R9)"), ["missing-control"]),
        ((*DIVIDER, "dependent-current-source b g: 2V1"), ["missing-control"]),
        ((*DIVIDER, "resistor b g: R=1", "resistor b g: R=2"), ["clashing-name"]),
        ((*DIVIDER, "resistor b g: 1,000"), ["bad-value", "guessed-value"]),
        ((*DIVIDER, "op-amp b g o", "resistor o b: 1"), ["no-feedback"]),
        ((*DIVIDER, "op-amp a b o", "resistor o g: 1"), ["no-feedback"]),
        ((*DIVIDER, "op-amp b o o"), []),
        ((*DIVIDER, "op-amp b m o", "bjt a o m", "resistor m g: 1k"), []),
        ((*DIVIDER, "op-amp c b o", "bjt c o g", "resistor a c: 1k"), []),
    ],
)
def test_each_fault_is_found_and_points_at_ink(lines, expected):
    diagram = circuit(*lines)
    assert kinds(diagram) == expected
    assert all(problem.ink and problem.subject for problem in diagram.problems)


def test_nets_with_one_name_are_one_net():
    read = circuit("battery a g: 9", "resistor b g: 1", a="VCC", b="Vcc").read()
    assert read.symbols[0].nets == read.symbols[1].nets == ("VCC", "0")
    assert read.problems == ()


def test_one_name_on_both_ends_of_a_part_does_not_short_it():
    read = circuit(*DIVIDER, a="V", b="V").read()
    assert len(set(read.symbols[1].nets)) == 2
    assert kinds(read) == ["clashing-name"]


def test_a_named_terminal_is_not_an_open_pin_but_an_input_needs_driving():
    assert kinds(circuit(*DIVIDER, "resistor b x: 1", x="Vout")) == []
    diagram = circuit("resistor a g: 1", a="Vcc")
    assert kinds(diagram) == ["undriven-net"]
    assert kinds(diagram.with_values(vcc=5)) == []


def test_a_voltage_written_as_working_neither_names_nor_drives_a_net():
    diagram = circuit(*DIVIDER)
    diagram = replace(diagram, text=(Text("t", ((0, 0, 1),), "w-b", "4V", 1.0),))
    assert diagram.read().symbols[2].nets == ("n2", "0")
    assert "DC 4" not in diagram.export("spice")


def test_values_are_set_by_name_and_leave_the_original_alone():
    diagram = circuit("battery a g", "resistor a g")
    changed = diagram.with_values(R1="4k7").with_values(v1=9)
    assert [symbol.value for symbol in changed.symbols[:2]] == [9, 4700]
    assert changed.problems == ()
    assert diagram.read().symbols[1].value is None
    with pytest.raises(InkError, match="nothing is named 'R7'; the names are V1, R1"):
        diagram.with_values(R7=1)
    with pytest.raises(InkError, match=r"R1: .* needs Ω"):
        diagram.with_values(R1="5V")


def doubted():
    diagram = circuit(DIVIDER[0], "resistor a g")
    resistor = replace(diagram.symbols[1], value=10.0, text="10")
    doubt = Problem("doubtful-value", "10 or 70?", resistor.ink, resistor.id, ("70",))
    symbols = (diagram.symbols[0], resistor, diagram.symbols[2])
    return replace(
        diagram, symbols=symbols, doubts=(doubt,), text=(Text("t", ((0, 0, 1),), "s1", "10", 0.4),)
    )


@pytest.mark.parametrize(
    ("typed", "value", "left"),
    [({"s1": "70"}, 70, []), ({"t": "70"}, 70, []), ({"s1": "RL"}, 10, ["doubtful-value"])],
)
def test_only_a_typed_value_settles_a_doubt(typed, value, left):
    diagram = doubted()
    read = replace(diagram, typed={**diagram.typed, **typed}).read()
    assert (read.symbols[1].value, kinds(read)) == (value, left)


def test_reading_twice_changes_nothing():
    read = circuit(*DIVIDER, "resistor b x: R1", "resistor b y: R1=2", "diode y g: 5", x="out").read()
    again = replace(read, is_read=False).read()
    assert (again.symbols, again.wires, set(again.doubts)) == (read.symbols, read.wires, set(read.doubts))


@pytest.mark.parametrize("missing", [None, float("nan"), float("inf"), True])
def test_a_missing_number_does_not_become_a_name(missing):
    with pytest.raises(InkError, match="not a number"):
        circuit(*DIVIDER).with_values(R1=missing)
