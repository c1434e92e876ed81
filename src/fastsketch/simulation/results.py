"""What a simulation gives: numbers by the drawing's own names, as a table or a plot."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsketch.domains.circuits.quantities import format_quantity
from fastsketch.errors import InkError, import_extra
from fastsketch.files import StrPath, write_atomically

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, eq=False)
class Simulation:
    analysis: str
    """`op`, `transient` or `ac`. Its voltages and currents are floats, real arrays or complex arrays."""
    voltages: Mapping[str, Any]
    """By net name, measured from `reference`."""
    currents: Mapping[str, Any]
    """By part name, for resistors, inductors, voltage sources and op-amp outputs.

    A current is positive into a source's plus end or an op-amp's output, and rightwards or downwards
    through other parts.
    """
    time: NDArray[np.float64] | None
    """Seconds, in uneven steps, for a transient."""
    frequency: NDArray[np.float64] | None
    """Hertz, for an AC sweep."""
    reference: str
    notes: tuple[str, ...]
    """All that was assumed. Show them with the numbers."""
    netlist: str = field(repr=False)

    def __str__(self) -> str:
        rows = self._rows()
        if self.time is not None:
            title = f"Transient to {format_quantity(self.time[-1], 's')}"
            table = [["", "at the end", "least", "most"]]
            for name, unit, values in rows:
                peak = np.abs(values).max()
                table.append(
                    [name, *(_shown(x, unit, peak) for x in (values[-1], values.min(), values.max()))]
                )
        elif self.frequency is not None:
            marks = np.linspace(0, len(self.frequency) - 1, 5).round().astype(int)
            title, table = (
                "AC sweep",
                [["", *(format_quantity(hertz, "Hz") for hertz in self.frequency[marks])]],
            )
            table += [[name, *(_phasor(v[i], unit) for i in marks)] for name, unit, v in rows]
        else:
            title, table = "Operating point", [[name, _shown(value, unit)] for name, unit, value in rows]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table]
        return "\n".join([title, *lines, *(f"Note: {note}" for note in self.notes)])

    def to_csv(self) -> str:
        """Return every number, with a column for each net and part; an AC sweep has two for each."""
        axes = {"time": self.time, "frequency": self.frequency}
        columns = {name: values for name, values in axes.items() if values is not None}
        for name, _, values in self._rows():
            if self.analysis == "ac":
                columns |= {f"abs {name}": np.abs(values), f"degrees {name}": np.angle(values, deg=True)}
            else:
                columns[name] = values
        csv.writer(text := StringIO(), lineterminator="\n").writerows(
            [list(columns), *np.column_stack(list(columns.values())).tolist()]
        )
        return text.getvalue()

    def plot(self, path: StrPath) -> None:
        """Save a plot of the voltages as PNG, SVG or PDF, going by the suffix."""
        write_atomically(path, self.picture(Path(path).suffix))

    def picture(self, suffix: str = ".png") -> bytes:
        if suffix.lower() not in PLOT_SUFFIXES:
            raise InkError(f"a plot is saved as one of {' '.join(PLOT_SUFFIXES)}, not as {suffix!r}")
        self.figure().savefig(
            picture := BytesIO(), format=suffix.lower()[1:], metadata={"Creator": "fastsketch"}
        )
        return picture.getvalue()

    def figure(self) -> Any:
        """Return a matplotlib figure of the voltages."""
        figure = import_extra("matplotlib.figure", "plot").Figure(figsize=(7, 4.5), dpi=130)
        engineering = import_extra("matplotlib.ticker", "plot").EngFormatter
        traces = self._traces()
        if self.frequency is not None:
            top, bottom = figure.subplots(2, sharex=True)
            for net, values in traces.items():
                top.semilogx(self.frequency, 20 * np.log10(np.abs(values) + 1e-15), label=f"v({net})")
                bottom.semilogx(self.frequency, np.degrees(np.unwrap(np.angle(values))))
            top.set(ylabel="amplitude (dB re 1 V)")
            bottom.set(xlabel="frequency", ylabel="phase (°)")
            bottom.xaxis.set_major_formatter(engineering("Hz"))
        else:
            top = figure.subplots()
            top.yaxis.set_major_formatter(engineering("V"))
            if self.time is None:
                bars = top.bar(list(traces), list(traces.values()))
                top.bar_label(bars, [_shown(value, "V") for value in traces.values()])
            else:
                for net, values in traces.items():
                    top.plot(self.time, values, label=f"v({net})")
                top.set(xlabel="time", xlim=(0, self.time[-1]))
                top.xaxis.set_major_formatter(engineering("s"))
        if self.analysis != "op" and 0 < len(traces) <= 16:
            top.legend(loc="best")
        for axes in figure.axes:
            axes.grid(alpha=0.3)
            axes.set_axisbelow(True)
        figure.subplots_adjust(left=0.13, right=0.95, top=0.96, bottom=0.12)
        return figure

    def _rows(self) -> list[tuple[str, str, Any]]:
        voltages = [(f"v({net})", "V", values) for net, values in self._traces().items()]
        return voltages + [(f"i({name})", "A", values) for name, values in self.currents.items()]

    def _traces(self) -> dict[str, Any]:
        return {net: values for net, values in self.voltages.items() if net != self.reference}


def _shown(value: float, unit: str, peak: float = 0.0) -> str:
    is_noise = abs(value) < max(1e-14, 1e-7 * peak)
    return format_quantity(0.0 if is_noise else value, unit)


def _phasor(value: complex, unit: str) -> str:
    return f"{_shown(abs(value), unit)} ∠{round(np.angle(value, deg=True))}°"
