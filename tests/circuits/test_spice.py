import re

import pytest

from fastsketch import InkError, simulate
from fastsketch.diagram import Geometry, SymbolKind
from fastsketch.domains.circuits.outlines import outline
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.domains.circuits.templates import check_template
from tests.circuits.drawn import circuit, domain_of, formal
from tests.needs import need_program

NASTY = [
    "1k\n.control\nshell ls\n.endc",
    "*# shell ls",
    '"]; x',
    "</text><script>",
    "\\input{a}",
    "a\u2028.lib b",
]


def test_values_are_plain_numbers_and_defaults_are_stated():
    netlist = circuit("battery a g: 3V3", "resistor a b: Z1=1M", "capacitor b g").export("spice")
    assert netlist.splitlines() == [
        "Circuit read by fastsketch",
        "* C1 has no value, so it is taken as 1 F.",
        "V1 n1 0 DC 3.3",
        "R_Z1 n1 n2 1000000",
        "C1 n2 0 1",
        ".op",
        ".end",
    ]


@pytest.mark.parametrize("text", NASTY)
def test_labels_stay_text(text):
    lines = circuit("battery a g: 1", f"resistor a g:{text}", a=text).export("spice").splitlines()
    assert [line for line in lines[1:] if not line.startswith("* ")] == [
        "V1 n1 0 DC 1",
        "R1 n1 0 1",
        ".op",
        ".end",
    ]


def test_names_that_spice_would_confuse_stay_apart():
    diagram = circuit("battery a g: 1", "resistor a b: Rα=1", "resistor b g: Rβ=1", a="A", b="a")
    lines = [line.lower().split() for line in diagram.export("spice").splitlines() if re.match("R", line)]
    assert len({line[0] for line in lines}) == len({line[1] for line in lines}) == 2


def with_a_lamp(spice, text=None):
    def draw(label, geometry: Geometry, variant):
        return outline("ac-source" if label == "lamp" else label, geometry, variant)

    domain = domain_of({**KINDS, "lamp": SymbolKind("lamp", ("in", "out"), spice=spice)}, draw)
    return formal([("battery", "a g", "6"), ("lamp", "a g", text, (9, 0)), ("ground", "g")], domain=domain)


@pytest.mark.parametrize(
    ("spice", "text", "amps"),
    [
        ("R{name} {in} {out} 1M", None, 6e-6),
        ("R{name} {0} {1} {value}", "4k", 1.5e-3),
        ("I {0} 0 DC 2", None, 2),
    ],
)
def test_a_taught_part_simulates_by_its_line(spice, text, amps):
    need_program("ngspice")
    assert simulate(with_a_lamp(spice, text)).currents["V1"] == pytest.approx(-amps)


def test_a_taught_part_with_no_line_is_not_left_out_silently():
    with pytest.raises(InkError, match=r"X1 \(lamp\) has no SPICE line"):
        simulate(with_a_lamp(None))


@pytest.mark.parametrize(
    "spice",
    [
        "", ".control", ".include a", "*# shell ls", "R{name} {a} {b} 1\n.control", "A{name} {a} {b} model",
        "R{name} {a} {c} 1", "R{name} {a} {b} 1 ; x", "R{name} {a} {b} {a.__class__}",
        "D{name} {a} {b} 1N4148", "R{name} {a} temper 1", "B{name} {a} {b} v=1",
    ],
)  # fmt: skip
def test_a_line_that_is_not_one_plain_element_is_refused(spice):
    with pytest.raises(InkError, match="SPICE line of 'lamp'"):
        check_template(SymbolKind("lamp", ("a", "b"), spice=spice))
