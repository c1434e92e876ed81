"""What is wrong with a circuit, or had to be guessed, in plain words that point at its ink."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from fastsketch.diagram import Diagram, Problem, Symbol
from fastsketch.domains.circuits.elements import DEFAULT_VALUE, Circuit, Element, circuit_of
from fastsketch.domains.circuits.names import GROUND, SUPPLY, net_labels
from fastsketch.domains.circuits.paths import Islands, loop_closers, unheld_nets, without_negative_feedback
from fastsketch.domains.circuits.quantities import format_quantity
from fastsketch.ink.strokes import Run, joined

FAULTS = (
    "floating-part",
    "floating-net",
    "shorted-source",
    "source-loop",
    "missing-control",
    "no-feedback",
    "no-model",
)
"""The kinds of problem with which a circuit has no solution that can be trusted."""
PROBLEM_KINDS = (*FAULTS, "open-pin", "undriven-net", "no-ground", "shorted-part", "guessed-value")
ELEMENT_UNITS = {"R": "Ω", "C": "F", "L": "H", "V": "V", "I": "A", "E": "", "G": ""}


def find_problems(diagram: Diagram) -> Iterator[Problem]:
    """Check a diagram whose nets and parts have been named."""
    circuit = circuit_of(diagram)
    if not circuit.elements:  # Such as logic gates, whose inputs and outputs are meant to end in the air.
        return
    loose = list(_loose_ends(diagram, circuit))
    yield from loose
    if circuit.reference != GROUND:
        yield _no_ground(circuit)
    yield from _floating(diagram, circuit, explained={problem.subject for problem in loose})
    yield from _shorts(circuit)
    for amp, is_positive in without_negative_feedback(circuit):
        cause = (
            "feeds back to its plus input, so its inputs may be swapped" if is_positive else "has no feedback"
        )
        yield _about(amp, "no-feedback", f"{amp.name} {cause}. An ideal op-amp needs negative feedback.")
    for symbol in circuit.unmodelled:
        yield Problem("no-model", f"{symbol.name} ({symbol.label}) has no SPICE line.", symbol.ink, symbol.id)
    for element in circuit.elements:
        yield from _missing_settings(element)


def listed(names: list[str], most: int = 6) -> str:
    """Join names as in a sentence."""
    names = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _about(element: Element, kind: str, message: str) -> Problem:
    return Problem(kind, message, element.ink, element.subject)


def _loose_ends(diagram: Diagram, circuit: Circuit) -> Iterator[Problem]:
    pins = Counter(net for symbol in diagram.symbols if symbol.label != "ground" for net in symbol.nets)
    labels = {label.wire.net: label.wire for label in net_labels(diagram)}
    ink: dict[str, list[Run]] = defaultdict(list)
    for wire in diagram.wires:
        ink[wire.net] += wire.ink
    for symbol in diagram.symbols:
        for pin, net in enumerate(symbol.nets):
            if symbol.label == "ground" and not pins[net]:
                yield Problem("open-pin", "This ground is not connected to anything.", symbol.ink, symbol.id)
            elif pins[net] == 1 and net != GROUND and net not in labels:
                message = (
                    f"The {_pin_name(diagram, symbol, pin)} of {symbol.name} is not connected to anything."
                )
                yield Problem("open-pin", message, joined([*symbol.ink, *ink[net]]), symbol.id)
    driven = {net for e in circuit.having("VIEG") for net in e.nets} | {
        e.nets[2] for e in circuit.having("U")
    }
    for net, wire in labels.items():
        is_input = SUPPLY.fullmatch(net) or (pins[net] == 1 and re.match(r"(?i)v(?!_?o)", net))
        if is_input and pins[net] and net not in driven:
            message = (
                f"Nothing drives {net}. If it is a supply or an input, give its voltage, as in {net}=5V."
            )
            yield Problem("undriven-net", message, wire.ink, wire.id)


def _pin_name(diagram: Diagram, symbol: Symbol, pin: int) -> str:
    kind = diagram.domain.kinds.get(symbol.label)
    if kind and pin < len(kind.pins) and kind.pins != ("a", "b"):
        return kind.pins[pin] + " end" * (kind.pins[pin] in ("plus", "minus"))
    if pin >= len(symbol.pins):
        return f"pin {pin + 1}"
    x, y = (at - middle for at, middle in zip(symbol.pins[pin], symbol.geometry.center, strict=True))
    if abs(x) > abs(y):
        return "right end" if x > 0 else "left end"
    return "lower end" if y > 0 else "upper end"


def _no_ground(circuit: Circuit) -> Problem:
    touching = [element for element in circuit.elements if circuit.reference in element.nets]
    element = next((element for element in touching if element.letter in "VI"), touching[0])
    where = f"the minus end of {element.name}" if element.letter == "V" else f"an end of {element.name}"
    message = f"There is no ground, so voltages are measured from {circuit.reference}, {where}."
    return _about(element, "no-ground", message)


def _floating(diagram: Diagram, circuit: Circuit, explained: set[str | None]) -> Iterator[Problem]:
    islands = Islands([e.nets for e in circuit.elements] + [symbol.nets for symbol in circuit.unmodelled])
    adrift = defaultdict(list)
    for element in circuit.elements:
        if (island := islands.of(element.nets[0])) != islands.of(circuit.reference):
            adrift[island].append(element)
    rest = "ground" if circuit.reference == GROUND else "the rest of the circuit"
    for group in adrift.values():
        message = f"{listed([e.name for e in group])} {'are' if group[1:] else 'is'} not connected to {rest}."
        yield Problem("floating-part", message, joined(run for e in group for run in e.ink), group[0].subject)
    unheld = {net for net in unheld_nets(circuit, through_capacitors=True) if islands.of(net) not in adrift}
    for element in circuit.elements if not circuit.unmodelled else ():
        for net in [net for net in element.nets if net in unheld and element.letter in "IGUM"]:
            unheld.discard(net)
            if element.subject not in explained:
                cause = (
                    "its current has no way round" if element.letter in "IG" else "nothing sets its voltage"
                )
                yield _about(element, "floating-net", f"{element.name} is on {net}, where {cause}.")


def _shorts(circuit: Circuit) -> Iterator[Problem]:
    closers = {e.subject: e for start in (True, False) for e in loop_closers(circuit, "VEU", start)}
    for element in circuit.elements:
        is_shorted = len(set(element.nets)) == 1
        if is_shorted and element.letter in "VEIG":
            yield _about(element, "shorted-source", f"Both ends of {element.name} are on the same wire.")
        elif is_shorted:
            yield _about(
                element, "shorted-part", f"{element.name} is shorted out by a wire, and does nothing."
            )
        elif element.subject in closers:
            what = f"The output of {element.name}" if element.letter == "U" else element.name
            message = (
                f"{what} is in a loop of voltage sources and wire alone, with nothing to limit the current."
            )
            yield _about(element, "source-loop", message)


def _missing_settings(element: Element) -> Iterator[Problem]:
    name, said = element.name, element.said
    if element.letter in "EG" and not (element.sensed_nets or element.sensed_part):
        cause = f"follows {said.control.written}, which is not known" if said.control else "follows nothing"
        message = f"{name} {cause}. Type its gain and control, as in 2*v(R1), 2*v(a,b) or 50*i(R1)."
        yield _about(element, "missing-control", message)
    elif element.letter in ELEMENT_UNITS and said.value is None:
        default = format_quantity(DEFAULT_VALUE, ELEMENT_UNITS[element.letter])
        yield _about(element, "guessed-value", f"{name} has no value, so it is taken as {default}.")
    if said.wave == "sine" and said.frequency is None:
        default = format_quantity(element.hertz, "Hz")
        yield _about(element, "guessed-value", f"{name} has no frequency, so it is taken as {default}.")
