"""A simulation as the page shows it: voltages on the wires, and curves to plot. This runs in a worker."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Diagram
from fastsketch.domains.circuits.quantities import format_quantity
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Stroke
from fastsketch.pen.scene import hue_of, lines_of
from fastsketch.pen.web.protocol import Watch, encode
from fastsketch.simulation import Simulation, simulate

TIME_LIMIT = 10.0
"""Seconds that ngspice may run."""
MOST_TRACES = 8
_COLUMNS = 300
_NOISE_VOLTS = 1e-9
_FLOOR_DB = -200.0


def readouts(diagram: Diagram, watch: Watch) -> bytes:
    answer: dict[str, Any] = {"type": "simulation", "analysis": watch.analysis}
    read = diagram.read()
    try:
        result = simulate(read, watch.analysis or "auto", time_limit=TIME_LIMIT)
    except InkError as error:
        return encode(answer | {"error": str(error)})
    nets = sorted(result.voltages.keys() - {result.reference}, key=lambda net: (len(net), net))
    hues = {net: hue_of(rank + 1) for rank, net in enumerate(nets)}
    listed = {problem.message for problem in read.problems}
    answer["notes"] = [note for note in result.notes if note not in listed]
    if listed:
        answer["notes"].append("These numbers rest on the guesses in the list of things to check.")
    answer["ran"] = result.analysis
    if watch.view == "tidy":
        wires = [(net, np.array(line)) for net, line in read.tidy(watch.style).wires]
    else:
        wires = [(wire.net, line) for wire in read.wires for line in lines_of(read, wire.ink)]
    answer["readouts"] = [
        {"net": net, "hue": hue, "at": _middle_of(read, wires, net), "text": _voltage(result, net)}
        for net, hue in hues.items()
    ]
    if result.analysis != "op" and hues:
        answer["curves"] = _curves(result, dict(list(hues.items())[:MOST_TRACES]))
        if len(hues) > MOST_TRACES:
            answer["notes"].append(f"The plot shows the first {MOST_TRACES} of {len(hues)} nodes.")
    return encode(answer)


def _voltage(result: Simulation, net: str) -> str:
    if result.analysis != "op":
        return ""
    volts = result.voltages[net]
    return format_quantity(volts if abs(volts) > _NOISE_VOLTS else 0.0, "V")


def _middle_of(read: Diagram, wires: list[tuple[str, Stroke]], net: str) -> Any:
    """Return the middle of the net's longest piece of wire, or one of its pins if it has no wire."""
    lines = [line for on, line in wires if on == net]
    if not lines:
        pins = (pin for s in read.symbols for pin, on in zip(s.pins, s.nets, strict=False) if on == net)
        return next(pins, None)
    alongs = [np.concatenate([[0.0], np.hypot(*np.diff(line, axis=0).T).cumsum()]) for line in lines]
    line, along = max(zip(lines, alongs, strict=True), key=lambda pair: pair[1][-1])
    return [np.interp(along[-1] / 2, along, axis) for axis in line.T]


def _curves(result: Simulation, hues: dict[str, int]) -> dict[str, Any]:
    x = result.time if result.frequency is None else result.frequency
    assert x is not None
    ys = [result.voltages[net] for net in hues]
    axes = {"title": "Voltage over time", "xUnit": "s", "yUnit": "V", "logarithmic": False}
    if result.frequency is not None:
        ys = [20 * np.log10(np.maximum(np.abs(y), 10 ** (_FLOOR_DB / 20))) for y in ys]
        axes = {"title": "Amplitude over frequency", "xUnit": "Hz", "yUnit": "dB", "logarithmic": True}
    kept = extremes(ys)
    traces = [{"net": net, "hue": hue, "y": y[kept]} for (net, hue), y in zip(hues.items(), ys, strict=True)]
    return axes | {"x": x[kept], "traces": traces}


def extremes(traces: list[NDArray[np.float64]]) -> list[int]:
    """Thin traces out for a plot. Each column keeps its highest and lowest sample, so no peak is lost."""
    count = len(traces[0])
    kept = {0, count - 1}
    for column in np.array_split(np.arange(count), min(count, _COLUMNS)):
        for trace in traces:
            kept |= {int(column[trace[column].argmin()]), int(column[trace[column].argmax()])}
    return sorted(kept)
