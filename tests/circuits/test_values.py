from contextlib import suppress
from math import isfinite, pi, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsketch.domains.circuits.parts import KINDS
from fastsketch.domains.circuits.quantities import format_quantity
from fastsketch.domains.circuits.values import parse_value
from fastsketch.errors import InkError

R, C, L, V, AC = "resistor", "capacitor", "inductor", "voltage-source", "ac-source"
DEPENDENT = "dependent-voltage-source"


@pytest.mark.parametrize(
    ("text", "label", "name", "value"),
    [
        ("10k", R, None, 1e4), ("4k7", R, None, 4700), ("4,7 kΩ", R, None, 4700), (".5Ω", R, None, 0.5),
        ("1M", R, None, 1e6), ("1Meg", R, None, 1e6), ("1Mohm", R, None, 1e6), ("1m", R, None, 1e-3),
        ("4R7", R, None, 4.7), ("470R", R, None, 470), ("1k\u2126", R, None, 1e3), ("4.7e3", R, None, 4700),
        ("0,001", R, None, 1e-3), ("0", R, None, 0), ("3℧=1/3Ω", R, None, 1 / 3), ("½Ω", R, None, 0.5),
        ("R1=3Ω", R, "R1", 3), ("R₁ = 3 Ω", R, "R1", 3), ("R1\n4k7", R, "R1", 4700), ("Req", R, "Req", None),
        ("R47", R, "R47", None), ("1/2 H", L, None, 0.5), ("L1=3.3mH", L, "L1", 3.3e-3),
        ("100n", C, None, 1e-7), ("2.2μF", C, None, 2.2e-6), ("2.2\u00b5F", C, None, 2.2e-6),
        ("1uf", C, None, 1e-6), ("1F", C, None, 1), ("1fF", C, None, 1e-15), ("4n7", C, None, 4.7e-9),
        ("-3V", V, None, -3), ("\u22123 V", V, None, -3), ("3V3", V, None, 3.3), ("9 Vdc", V, None, 9),
        ("5mA", "current-source", None, 5e-3), ("Vu(t)", V, "V", None), ("5u(t)", V, None, 5),
        ("β=100", "bjt", None, 100), ("1N4148", "diode", None, None), ("D1", "diode", "D1", None),
        ("4k7", None, None, 4700), ("+16V", None, None, 16), ("Vcc=5V", None, "Vcc", 5),
    ],
)  # fmt: skip
def test_names_and_values(text, label, name, value):
    assert parse_value(text, label)[:2] == (name, value)


@pytest.mark.parametrize(
    ("text", "amplitude", "hertz", "phase"),
    [
        ("5V 1kHz", 5, 1e3, 0), ("5V,50Hz", 5, 50, 0), ("2.5 @ 1MHz", 2.5, 1e6, 0), ("60Hz", None, 60, 0),
        ("120Vrms 60Hz", 120 * sqrt(2), 60, 0), ("2Vpp", 1, None, 0), ("5∠30°", 5, None, 30),
        ("6cos3t", 6, 3 / (2 * pi), 90), ("7sin4t A", 7, 2 / pi, 0), ("4sinωt", 4, None, 0),
        ("sin t", 1, 1 / (2 * pi), 0), ("10 sin(2π50t - 30°) mV", 0.01, 50, -30),
        ("Vs=3*sin(2*pi*1k*t)", 3, 1e3, 0), ("2sin(2pi50t)", 2, 50, 0), ("1,5Hz", None, 1.5, 0),
    ],
)  # fmt: skip
def test_waves(text, amplitude, hertz, phase):
    found = parse_value(text, AC)
    assert (found.wave, found.value, found.frequency, found.phase) == pytest.approx(
        ("sine", amplitude, hertz, phase)
    )


@pytest.mark.parametrize(
    ("text", "gain", "kind", "of"),
    [
        ("2V1", 2, "v", ()), ("50iB", 50, "i", ()), ("-v(a)", -1, "v", ("a",)), ("vx", 1, "v", ()),
        ("E1 = 2m * v(a, b)", 2e-3, "v", ("a", "b")), ("1/2 i(R1)", 0.5, "i", ("R1",)),
    ],
)  # fmt: skip
def test_dependent_sources(text, gain, kind, of):
    found = parse_value(text, DEPENDENT)
    assert (found.value, *found.control[:2]) == (gain, kind, of)


def test_switches():
    assert parse_value("closed", "switch").closed
    assert parse_value("t=0", "switch").time == 0
    found = parse_value("S1=open t=2ms", "switch")
    assert (found.name, found.closed, found.time) == ("S1", False, 2e-3)


@pytest.mark.parametrize(
    ("text", "label", "cause"),
    [
        ("1,000", R, "1000 or 1.000"), ("1f", C, "femto or farad"), ("1MF", C, "mega, milli or micro"),
        ("5V", R, "needs Ω"), ("2A", V, "needs V"), ("-1k", R, "above zero"), ("0", C, "above zero"),
        ("1/0", R, "by zero"), ("10³", R, "1e3"), ("1½", R, "1.5"), ("1 1/2", R, "not a number"),
        ("1mil", R, "not a number"), ("1e999", R, "size"), ("2Ω=3Ω", R, "not equal"), ("", R, "missing"),
        ("Ω", R, "not a number"), ("4.7k7", R, "not a number"), ("12VAC", AC, "peak or RMS"),
        ("sin(t+30)", AC, "degrees or radians"), ("5V", "diode", "no value"), ("9" * 999, R, "characters"),
        ("1k\n.control", R, "not a number"), ("-Av", DEPENDENT, "gain"),
    ],
)  # fmt: skip
def test_unclear_text_is_refused_with_its_cause(text, label, cause):
    with pytest.raises(InkError, match=cause):
        parse_value(text, label)


@settings(derandomize=True, deadline=None)
@given(st.floats(1e-15, 1e14))
def test_a_formatted_value_reads_back(value):
    assert parse_value(format_quantity(value, "Ω", 12), R).value == pytest.approx(value, rel=1e-10)


PIECES = [*"0159.,/=+- ()*kMmfuVAΩvitπ°e٣\n", "sin", "Hz", "u(t)", "t=", "R1"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), st.sampled_from([None, *KINDS]))
def test_any_text_gives_a_finite_value_or_an_ink_error(text, label):
    with suppress(InkError):
        assert isfinite(parse_value(text, label).value or 0)
