"""From a diagram to a result: refuse what cannot be trusted, run ngspice, and name what comes back."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Diagram
from fastsketch.domains.circuits.analysis import Analysis, plan
from fastsketch.domains.circuits.elements import Circuit, circuit_of
from fastsketch.domains.circuits.linear import has_net_positive_feedback
from fastsketch.domains.circuits.netlist import Netlist
from fastsketch.domains.circuits.problems import FAULTS, listed
from fastsketch.errors import InkError
from fastsketch.simulation import ngspice
from fastsketch.simulation.ngspice import SimulationError
from fastsketch.simulation.results import Simulation

DOUBTS = ("doubtful-value", "open-pin", "undriven-net")
"""Problems that more often mean a misread drawing than an intended one."""
MAX_NUMBERS = 20_000_000
_MOST_OP_AMP_VOLTS = 1000.0
_MOST_BLOCKED_VOLTS = 1e6


def simulate(
    diagram: Diagram,
    analysis: str = "auto",
    *,
    stop: float | str | None = None,
    band: tuple[float | str, float | str] | None = None,
    source: str | None = None,
    accept_doubts: bool = False,
    time_limit: float = 20.0,
) -> Simulation:
    """Simulate a circuit with ngspice.

    Parameters
    ----------
    analysis
        `op`, `transient`, `ac`, or `auto`: a transient if anything can change with time, else `op`.
    stop
        The end of a transient, in seconds or as `"5ms"`. By default, when the circuit has settled.
    band
        The ends of an AC sweep, in hertz. By default, two decades beyond the circuit's corners.
    source
        The source to sweep, if the circuit does not make that plain.
    accept_doubts
        Go ahead despite doubtful handwriting, open pins and undriven inputs; `notes` still lists them.
    time_limit
        Seconds after which ngspice is stopped.

    Raises
    ------
    SimulationError
        If the circuit has no answer that can be trusted, or ngspice is missing.
    """
    if not 0 < time_limit <= 86_400:
        raise InkError(f"the time limit is above 0 and at most a day, not {time_limit} s")
    if not isinstance(diagram, Diagram):
        raise InkError(
            f"simulate takes a Diagram, as from interpret or sketch.diagram, not {type(diagram).__name__}"
        )
    if band is not None and not (isinstance(band, tuple | list) and len(band) == 2):
        raise InkError(f"a band is two frequencies, as in (10, '1MHz'), not {band!r}")
    diagram = diagram.read()
    circuit = circuit_of(diagram)
    if not circuit.elements:
        raise SimulationError("the drawing has no circuit parts to simulate")
    refused = (*FAULTS, "bad-value", *(() if accept_doubts else DOUBTS))
    if blocking := [problem for problem in diagram.problems if problem.kind in refused]:
        more = f" There are {len(blocking) - 3} more problems." if len(blocking) > 4 else ""
        shown = blocking[:3] if more else blocking
        raise SimulationError(" ".join(problem.message for problem in shown) + more, blocking)
    if not circuit.having("VI"):
        raise SimulationError("The circuit has no source, so every voltage would be zero.")
    if has_net_positive_feedback(circuit):
        raise SimulationError(
            "An op-amp has more positive feedback than negative. A real one would latch or oscillate, "
            "and this ideal one cannot: check whether its inputs are swapped."
        )
    planned = plan(circuit, analysis, stop, band, source)
    if planned.fault:
        raise SimulationError(planned.fault)
    if planned.step and planned.stop / planned.step * len(circuit.elements) > MAX_NUMBERS:
        raise SimulationError(
            f"The result would hold over {MAX_NUMBERS:,} numbers; give an earlier stop time."
        )
    netlist = Netlist(circuit, planned)
    notes = [problem.message for problem in diagram.problems]
    if modelled := [element.name for element in circuit.having("DQJM")]:
        notes.append(f"A generic model stands for {listed(modelled)}.")
    text = netlist.text(notes)
    vectors = ngspice.run(text, time_limit)
    voltages, currents = _named(vectors, netlist)
    _check(circuit, planned, voltages, vectors)
    if planned.kind == "op":
        voltages, currents = ({k: float(v[0]) for k, v in named.items()} for named in (voltages, currents))
    frequency = vectors["frequency"].real if planned.kind == "ac" else None
    notes += planned.notes
    return Simulation(
        planned.kind,
        voltages,
        currents,
        vectors.get("time"),
        frequency,
        circuit.reference,
        tuple(notes),
        text,
    )


def _named(vectors: dict[str, NDArray[Any]], netlist: Netlist) -> tuple[dict[str, Any], dict[str, Any]]:
    zero = np.zeros_like(next(iter(vectors.values())))
    voltages = {net: zero if node == "0" else vectors[f"v({node})"] for net, node in netlist.nodes.items()}
    currents = {}
    for element in netlist.circuit.elements:
        if (branch := f"i({netlist.parts[element.subject].lower()})") in vectors:
            currents[element.name] = vectors[branch]
        elif element.letter == "R" and element.value:
            currents[element.name] = (voltages[element.nets[0]] - voltages[element.nets[1]]) / element.value
    return voltages, currents


def _check(circuit: Circuit, planned: Analysis, voltages: dict[str, Any], vectors: dict[str, Any]) -> None:
    if planned.kind == "transient" and vectors["time"][-1] < planned.stop * (1 - 1e-6):
        raise SimulationError("ngspice stopped before the end of the transient")
    # ngspice lets every junction and open switch leak, so it finds a voltage that forces any current through.
    for element in circuit.having("DQJMS") if planned.kind != "ac" else ():
        if np.ptp([voltages[net] for net in element.nets], axis=0).max() > _MOST_BLOCKED_VOLTS:
            raise SimulationError(f"A current is forced through {element.name}, which blocks it.")
    for amp in circuit.having("U") if planned.kind != "ac" else ():
        if np.abs(voltages[amp.nets[2]]).max() > _MOST_OP_AMP_VOLTS:
            raise SimulationError(
                f"The output of {amp.name} passes {_MOST_OP_AMP_VOLTS:g} V. A real op-amp would saturate, "
                "and this ideal one cannot: check its feedback and the values around it."
            )
