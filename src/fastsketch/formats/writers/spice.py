"""A SPICE netlist that ngspice runs as it is. Its comments list the circuit's problems and guesses."""

from fastsketch.diagram import Diagram, Rules
from fastsketch.formats.writing import Writer


def write(diagram: Diagram, *, analysis: str = "op") -> str:
    from fastsketch.domains.circuits.analysis import plan
    from fastsketch.domains.circuits.elements import circuit_of
    from fastsketch.domains.circuits.netlist import Netlist

    circuit = circuit_of(diagram)
    return Netlist(circuit, plan(circuit, analysis)).text(problem.message for problem in diagram.problems)


def _is_electrical(domain: Rules) -> bool:
    from fastsketch.domains.circuits.parts import KINDS

    return any(kind.spice or (kind.pins and label in KINDS) for label, kind in domain.kinds.items())


WRITER = Writer("SPICE netlist", (".cir", ".spice", ".sp", ".net"), write, _is_electrical)
