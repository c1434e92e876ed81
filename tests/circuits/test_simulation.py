import subprocess

import numpy as np
import pytest

from fastsketch import InkError, simulate
from fastsketch.simulation import SimulationError, ngspice
from tests.circuits.drawn import amplifiers, circuit
from tests.circuits.test_reading import DIVIDER, doubted
from tests.needs import need_program

RC = ("battery a g: 5V", "resistor a b: 1k", "capacitor b g: 1u")


@pytest.fixture(autouse=True)
def _ngspice():
    need_program("ngspice")


def test_divider():
    result = simulate(circuit(*DIVIDER))
    assert result.voltages == pytest.approx({"n1": 9, "n2": 6, "0": 0})
    assert result.currents == pytest.approx({"V1": -3e-3, "R1": 3e-3, "R2": 3e-3})
    assert "v(n2)    6 V" in str(result)
    assert result.to_csv().startswith("v(n1),v(n2),i(V1),i(R1),i(R2)\n9.0,")


@pytest.mark.parametrize(("ohms", "farads"), [(1e3, 1e-6), (1, 1), (50, 1e-12), (1e7, 1e-3)])
def test_rc_step_runs_for_five_time_constants(ohms, farads):
    result = simulate(circuit(*RC).with_values(R1=ohms, C1=farads))
    assert result.time[-1] == pytest.approx(5 * ohms * farads)
    assert result.voltages["n2"] == pytest.approx(5 * (1 - np.exp(-result.time / ohms / farads)), abs=0.01)


def test_a_ringing_circuit_is_followed_closely():
    result = simulate(circuit("battery a g: 1", "resistor a b: 10", "inductor b c: 10m", "capacitor c g: 1u"))
    t, decay = result.time, 500
    rate = np.sqrt(1e8 - decay**2)
    exact = 1 - np.exp(-decay * t) * (np.cos(rate * t) + decay / rate * np.sin(rate * t))
    assert t[-1] == pytest.approx(0.01)
    assert result.voltages["n3"] == pytest.approx(exact, abs=0.01)


def test_rectifier():
    result = simulate(circuit("ac-source a g: 10V 50Hz", "diode a b", "resistor b g: 1k"))
    supply, output = result.voltages["n1"], result.voltages["n2"]
    assert supply == pytest.approx(10 * np.sin(100 * np.pi * result.time), abs=0.01)
    forward = supply > 1
    drop = 0.025865 * np.log(output[forward] / 1e3 / 1e-14)
    assert output[forward] + drop == pytest.approx(supply[forward], abs=0.01)
    assert np.abs(output[supply < 0]).max() < 1e-3


@pytest.mark.parametrize("ground", ["g", "x"])
@pytest.mark.parametrize("farads", ["100u", "4700u"])
def test_a_smoothed_bridge_rectifier_converges(ground, farads):
    bridge = ("diode a p", "diode b p", f"diode {ground} a", f"diode {ground} b")
    load = (f"resistor p {ground}: 1k", f"capacitor p {ground}: {farads}")
    result = simulate(circuit("ac-source a b: 12V 50Hz", *bridge, *load, p="plus", **{ground: "minus"}))
    output = result.voltages["plus"] - result.voltages.get("minus", 0)
    assert 9.4 < output[result.time > 0.03].min() < output.max() < 10.8


def test_inverting_amplifier():
    diagram = amplifiers().with_values(V1=0.5, R1="1k", R2="10k", R3="1k")
    assert simulate(diagram).voltages["n3"] == pytest.approx(-5, rel=1e-4)
    assert "E_U1 n3 0 0 n2 1000000" in diagram.export("spice")


def test_ac_sweep_of_a_low_pass():
    result = simulate(circuit(*RC), "ac")
    assert result.frequency[[0, -1]] == pytest.approx([1, 1e4])
    assert result.voltages["n2"] == pytest.approx(1 / (1 + 2j * np.pi * result.frequency * 1e-3))


def test_an_active_filter_with_both_kinds_of_feedback_is_simulated():
    ladder = ("resistor a b: 1k", "resistor b p: 1k", "capacitor b o: 2u", "capacitor p g: 1u")
    result = simulate(circuit(RC[0], *ladder, "op-amp p o o", o="out"), "ac")
    s = 2j * np.pi * result.frequency * 1e-3
    assert result.voltages["out"] == pytest.approx(1 / (1 + 2 * s + 2 * s**2), abs=1e-4)


def test_a_circuit_with_no_ground_says_what_it_is_measured_from():
    result = simulate(circuit("resistor a b: 1", "battery a c: 9", "resistor b c: 2"))
    assert (result.reference, result.voltages["n2"]) == ("n3", pytest.approx(6))
    assert "measured from n3, the minus end of V1" in str(result)


@pytest.mark.parametrize(
    ("line", "volts"),
    [
        ("dependent-voltage-source c g: 2*v(R1)", 6),
        ("dependent-voltage-source c g: 2v(n1,mid)", 6),
        ("dependent-voltage-source c g: 2Vmid", 12),
        ("dependent-voltage-source c g: 1k*i(R2)", 3),
        ("dependent-current-source g c: 2m v(mid)", 12),
        ("dependent-current-source g c: 3i(r1)", 9),
        ("current-source g c: 5mA", 5),
    ],
)
def test_sources_have_the_right_sign(line, volts):
    result = simulate(circuit(*DIVIDER, line, "resistor c g: 1k", b="mid", c="temper"))
    assert result.voltages["temper"] == pytest.approx(volts)


@pytest.mark.parametrize(
    ("line", "supply", "volts"),
    [
        ("bjt/npn a a e", 5, 4.3),
        ("bjt/pnp a a e: β=50", -5, -4.3),
        ("fet/n-mosfet a a e", 5, 3.41),
        ("fet/p-mosfet a a e", -5, -3.41),
        ("fet/n-jfet a g e", 5, 1),
        ("fet/p-jfet a g e", -5, -1),
    ],
)
def test_followers_of_each_transistor(line, supply, volts):
    result = simulate(circuit(f"battery a g: {supply}", line, "resistor e g: 1k"))
    assert result.voltages["n2"] == pytest.approx(volts, abs=0.15)


def test_supply_rails_drive_their_nets():
    result = simulate(circuit("resistor a b: 1k", "resistor b c: 3k", a="+12V", b="out", c="Vee=-4V"))
    assert result.voltages == pytest.approx({"+12V": 12, "out": 8, "Vee": -4, "0": 0})


def test_switches():
    lamp = ("battery a g: 9", "resistor b g: 1k")
    assert simulate(circuit(*lamp, "switch/open a b")).voltages["n2"] == 0
    both = circuit(*lamp, "switch/closed a b", "switch/open a b: closed")
    assert simulate(both).voltages["n2"] == pytest.approx(9)
    charging = simulate(circuit(RC[0], "switch/open a s: t=1ms", "resistor s b: 1k", RC[2]))
    exact = 5 * (1 - np.exp(-np.maximum(charging.time - 1e-3, 0) / 1e-3))
    assert charging.voltages["n3"] == pytest.approx(exact, abs=0.01)
    draining = simulate(circuit(RC[0], "switch/closed a b: t=0", "resistor b g: 1k", RC[2]))
    assert draining.voltages["n2"] == pytest.approx(5 * np.exp(-draining.time / 1e-3), abs=0.01)


def test_a_step_source_starts_from_zero():
    result = simulate(circuit(*RC).with_values(V1="5u(t)"))
    assert result.voltages["n2"] == pytest.approx(5 * (1 - np.exp(-result.time / 1e-3)), abs=0.01)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ((*DIVIDER, "resistor x y: 1", "resistor x y: 1"), "R3 and R4 are not connected to ground"),
        ((RC[0], "capacitor a b: 1u", "capacitor b g: 1u"), "only capacitors lead from n2"),
        (("current-source g a: 1", "capacitor a g: 1"), "only capacitors lead from n1"),
        ((RC[0], "inductor a g: 1"), "loop of inductors and voltage sources"),
        ((RC[0], "battery a g: 5"), "loop of voltage sources"),
        ((*DIVIDER, "resistor b x: 1"), "lower end of R3 is not connected"),
        ((*DIVIDER, "op-amp b g o", "resistor o b: 1"), "inputs may be swapped"),
        ((*DIVIDER, "op-amp o b o", "resistor o b: 1k"), "more positive feedback"),
        ((*RC, "op-amp p b o", "resistor o b: 1k", "resistor o p: 2k", "resistor p g: 1k"), "more positive"),
        ((*RC[:2], "op-amp g b o", "capacitor b o: 1u"), "would saturate"),
        ((RC[0], "switch a b", "resistor b c: 1", "switch c g"), "open switch"),
        (("current-source g a: 1m", "diode g a"), "forced through D1"),
        (("resistor a g: 1", "resistor a g: 1"), "no source"),
        ((*DIVIDER, "resistor b g: 4k7k"), "Cannot read"),
    ],
)
def test_what_ngspice_would_answer_wrongly_is_refused(lines, cause):
    with pytest.raises(SimulationError, match=cause):
        simulate(circuit(*lines), "op")


def test_circuits_with_no_operating_point_still_have_a_transient_and_a_sweep():
    ramp = simulate(circuit("current-source g a: 1m", "capacitor a g: 1u"), stop="2ms")
    assert ramp.voltages["n1"] == pytest.approx(1e3 * ramp.time, abs=1e-3)
    divider = simulate(circuit("ac-source a g: 4V", "capacitor a b: 1u", "capacitor b g: 3u"), "ac")
    assert divider.voltages["n2"] == pytest.approx(1)


def test_a_doubtful_value_is_not_simulated_unasked():
    with pytest.raises(SimulationError, match="10 or 70") as refusal:
        simulate(doubted())
    assert refusal.value.problems[0].alternatives == ("70",)
    assert "R1: 10 or 70?" in simulate(doubted(), accept_doubts=True).notes
    assert simulate(doubted().with_values(R1=90)).currents["R1"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"stop": "1000s"}, "too many cycles"),
        ({"stop": "5V"}, "not a time"),
        ({"stop": float("nan")}, "cannot read"),
        ({"analysis": "op", "stop": 1}, "goes with a transient"),
        ({"band": (10, 1)}, "lower frequency"),
        ({"source": "V9"}, "no source 'V9'"),
        ({"analysis": "noise"}, "no analysis"),
        ({"time_limit": 1e-4}, "did not finish"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(InkError, match=cause):
        simulate(circuit("ac-source a g: 1V 1kHz", "resistor a g: 1"), **options)


def test_a_singular_matrix_is_caught_even_though_ngspice_exits_0():
    with pytest.raises(SimulationError, match="singular matrix"):
        ngspice.run("title\nV1 a b 1\nR1 a b 1\nR2 c 0 1\n.op\n.end\n", 20)


def test_without_ngspice_it_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SimulationError, match="apt install ngspice"):
        simulate(circuit(*DIVIDER))


@pytest.mark.parametrize("analysis", ["op", "transient", "ac"])
def test_each_analysis_plots_and_its_exported_netlist_runs_alone(analysis, tmp_path):
    simulate(circuit(*RC), analysis).plot(tmp_path / "plot.svg")
    assert "n2" in (tmp_path / "plot.svg").read_text()
    circuit(*RC).save(tmp_path / "rc.cir", analysis=analysis)
    done = subprocess.run(["ngspice", "-b", "-n", "rc.cir"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "n2" in done.stdout) == (0, True)
