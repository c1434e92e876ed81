"""From generated ink, through the recogniser, to numbers that have a closed form."""

import numpy as np
import pytest

from fastsketch import interpret, simulate
from tests.circuits.drawn import amplifiers, by_hand, two_in_series
from tests.needs import need_program

pytestmark = pytest.mark.parametrize("writer", range(3))


def simulated(formal, writer, **values):
    """Return the result, and the voltage where the second part drawn meets the third."""
    need_program("ngspice")
    diagram = interpret(by_hand(formal, writer), "circuits").with_values(**values)
    symbols = sorted(diagram.symbols, key=lambda symbol: min(symbol.ink))
    assert [symbol.label for symbol in symbols] == [symbol.label for symbol in formal.symbols]
    result = simulate(diagram)
    (middle,) = set(symbols[1].nets) & set(symbols[2].nets)
    return result, result.voltages[middle]


def test_divider(writer):
    _, middle = simulated(two_in_series("battery", "resistor", "resistor"), writer, V1=9, R1="1k", R2="2k")
    assert middle == pytest.approx(6)


def test_rc_step(writer):
    formal = two_in_series("voltage-source", "resistor", "capacitor")
    result, middle = simulated(formal, writer, V1=5, R1="1k", C1="1u")
    assert middle == pytest.approx(5 * (1 - np.exp(-result.time / 1e-3)), abs=0.01)


def test_rectifier(writer):
    result, middle = simulated(
        two_in_series("ac-source", "diode", "resistor"), writer, V1="10V 50Hz", R1="1k"
    )
    assert middle == pytest.approx(np.maximum(10 * np.sin(100 * np.pi * result.time) - 0.65, 0), abs=0.08)


def test_inverting_amplifier(writer):
    result, middle = simulated(amplifiers(), writer, V1=0.5, R1="1k", R2="10k", R3="1k")
    assert sorted(result.voltages.values()) == pytest.approx([-5, 0, 0, 0.5], abs=1e-3)
    assert middle == pytest.approx(0, abs=1e-4)
