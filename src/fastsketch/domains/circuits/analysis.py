"""Choosing an analysis and its range, and telling when a circuit has no answer to it."""

from math import ceil, floor, inf, log10, pi
from typing import NamedTuple

from fastsketch.diagram import find_name
from fastsketch.domains.circuits.elements import Circuit
from fastsketch.domains.circuits.linear import poles
from fastsketch.domains.circuits.paths import loop_closers, unheld_nets
from fastsketch.domains.circuits.problems import ELEMENT_UNITS, listed
from fastsketch.domains.circuits.quantities import format_quantity, normalised, parse_quantity
from fastsketch.errors import InkError

ANALYSES = ("auto", "op", "transient", "ac")
MAX_STEPS = 200_000
_STEPS_A_CYCLE = 200
_FEWEST_STEPS_A_CYCLE = 40


class Analysis(NamedTuple):
    kind: str
    """`op`, `transient` or `ac`."""
    stop: float = 0.0
    step: float = 0.0
    from_rest: bool = False
    band: tuple[float, float] = (0.0, 0.0)
    inputs: tuple[tuple[str, float, float], ...] = ()
    """For `ac`: the id, amplitude and phase of each source that is swept."""
    needs_bias: bool = True
    notes: tuple[str, ...] = ()
    fault: str | None = None
    """Why the circuit has no answer to this analysis."""


def plan(
    circuit: Circuit,
    kind: str = "auto",
    stop: float | str | None = None,
    band: tuple[float | str, float | str] | None = None,
    source: str | None = None,
) -> Analysis:
    """Fill in what the caller left open. `auto` is a transient if anything in the circuit can change."""
    if kind not in ANALYSES:
        raise InkError(f"there is no analysis {kind!r}; choose from {', '.join(ANALYSES)}")
    is_driven = any(element.said.wave or element.said.time is not None for element in circuit.elements)
    if kind == "auto":
        is_changing = is_driven or circuit.having("CL") or stop is not None
        kind = "ac" if band or source else "transient" if is_changing else "op"
    if (stop is not None and kind != "transient") or ((band or source) and kind != "ac"):
        raise InkError("a stop time goes with a transient, and a band or a source with an AC sweep")
    if kind == "transient":
        return _transient(circuit, None if stop is None else _setting(stop, "s"), is_driven)
    if kind == "ac":
        return _sweep(circuit, band, source)
    waves = [element.name for element in circuit.elements if element.said.wave == "sine"]
    notes = (f"The operating point leaves out the wave of {listed(waves)}.",) if waves else ()
    return Analysis("op", notes=notes, fault=_no_operating_point(circuit))


def _setting(given: float | str, unit: str) -> float:
    try:
        value, written = parse_quantity(normalised(str(given)))
    except InkError as error:
        raise InkError(f"cannot read {given!r}: {error}") from None
    if value <= 0 or written not in ("", unit):
        raise InkError(f"{given!r} is not a {'time' if unit == 's' else 'frequency'} above zero")
    return value


def _unsettled(circuit: Circuit, at_start: bool = False) -> str | None:
    if nets := unheld_nets(circuit, through_capacitors=True, at_start=at_start):
        return f"Nothing sets the voltage of {listed(nets)}: look for an open switch or a missing wire."
    return None


def _no_operating_point(circuit: Circuit, at_start: bool = False) -> str | None:
    if unsettled := _unsettled(circuit, at_start):
        return unsettled
    if nets := unheld_nets(circuit, through_capacitors=False, at_start=at_start):
        cause = f"only capacitors lead from {listed(nets)} to ground"
    elif closers := loop_closers(circuit, "VEUL", at_start):
        cause = f"{closers[0].name} is in a loop of inductors and voltage sources, with no resistance"
    else:
        return None
    return f"There is no operating point, because {cause}. A transient shows what happens."


def _transient(circuit: Circuit, stop: float | None, is_driven: bool) -> Analysis:
    natural = poles(circuit)
    ringing = [2 * pi / abs(pole.imag) for pole in natural if abs(pole.imag) > abs(pole.real)]
    periods = [1 / element.hertz for element in circuit.elements if element.said.wave == "sine"]
    fastest = min(periods + ringing, default=inf)
    if stop is None:
        # Five time constants, but no more than twenty cycles of what rings or is driven.
        span = max((5 / max(abs(p.real), abs(p.imag) / (8 * pi)) for p in natural), default=0.0)
        if periods:
            span = min(max(span, 5 * max(periods)), 20 * max(periods))
        last_switch = max((element.said.time or 0.0 for element in circuit.elements), default=0.0)
        stop = _round_up(last_switch + (span or last_switch or 1e-3))
        stop = min(stop, fastest * MAX_STEPS / _STEPS_A_CYCLE + last_switch)
    fault = _unsettled(circuit) or _unsettled(circuit, at_start=True)
    if stop / fastest * _FEWEST_STEPS_A_CYCLE > MAX_STEPS:
        limit = format_quantity(fastest * MAX_STEPS / _FEWEST_STEPS_A_CYCLE, "s", 2)
        fault = (
            f"{format_quantity(stop, 's')} holds too many cycles to follow; the limit here is about {limit}."
        )
    step = max(min(stop / 1000, fastest / _STEPS_A_CYCLE), stop / MAX_STEPS)
    # From the operating point, a circuit on steady sources would show flat lines.
    from_rest = bool(len(natural)) and (not is_driven or bool(_no_operating_point(circuit, at_start=True)))
    start = "at rest, with no charge and no current" if from_rest else "from the operating point at t=0"
    notes = (f"The transient starts {start}.",) if len(natural) else ()
    return Analysis("transient", stop, step, from_rest, notes=notes, fault=fault)


def _round_up(value: float) -> float:
    unit = 10.0 ** (floor(log10(value)) - 1)
    return float(f"{ceil(value / unit - 1e-6) * unit:.2g}")


def _sweep(circuit: Circuit, band: tuple[float | str, float | str] | None, source: str | None) -> Analysis:
    sources = {element.name: element for element in circuit.having("VI")}
    swept = [element for element in sources.values() if element.said.wave == "sine"]
    if source is not None or (not swept and len(sources) == 1):
        if (name := find_name(source or next(iter(sources)), sources)) is None:
            raise InkError(f"there is no source {source!r}; choose from {', '.join(sources)}")
        swept = [sources[name]]
    inputs = tuple((e.subject, e.value if e.said.wave == "sine" else 1.0, e.said.phase) for e in swept)
    if band:
        low, high = (_setting(edge, "Hz") for edge in band)
        if high < 1.1 * low:
            raise InkError("a band runs from a lower frequency to one at least a tenth higher")
    else:
        corners = [abs(pole) / (2 * pi) for pole in poles(circuit)] + [e.said.frequency for e in swept]
        decades = [log10(hertz) for hertz in corners if hertz] or [3]
        low, high = 10.0 ** (round(min(decades)) - 2), 10.0 ** (round(max(decades)) + 2)
    needs_bias = bool(circuit.having("DQJM"))
    fault = _no_operating_point(circuit) if needs_bias else _unsettled(circuit)
    if not swept:
        fault = f"Name the source to sweep: one of {', '.join(sources)}."
    notes = tuple(
        f"{element.name} is swept at {format_quantity(amplitude, ELEMENT_UNITS[element.letter])}."
        for element, (_, amplitude, _) in zip(swept, inputs, strict=True)
    )
    return Analysis("ac", band=(low, high), inputs=inputs, needs_bias=needs_bias, notes=notes, fault=fault)
