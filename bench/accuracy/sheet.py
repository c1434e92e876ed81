"""A contact sheet of failures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from bench.accuracy.blame import Fault
from training.corpus import Json, strokes_of

_COLUMNS = 4


def save_sheet(failures: Sequence[tuple[Json, Json, list[Fault]]], path: Path) -> None:
    """Draw what was found: symbols in black, each net or connector in a colour, pins numbered."""
    rows = -(-len(failures) // _COLUMNS)
    figure = Figure((4 * _COLUMNS, 3.4 * rows))
    for place, (truth, found, charged) in enumerate(failures):
        axes = figure.add_axes(
            (place % _COLUMNS / _COLUMNS, 1 - (place // _COLUMNS + 1) / rows, 0.98 / _COLUMNS, 0.88 / rows)
        )
        strokes, names = strokes_of(truth), {symbol["id"]: k for k, symbol in enumerate(found["symbols"])}
        items = [({"ink": found["leftover"]}, "gold"), *((text, "silver") for text in found["text"])]
        items += [
            (line, colormaps["tab10"](k % 10)) for k, line in enumerate(found["wires"] + found["connectors"])
        ]
        for item, colour in items + [(symbol, "black") for symbol in found["symbols"]]:
            for stroke, first, past in item["ink"]:
                axes.plot(*strokes[stroke][first:past, :2].T, color=colour, linewidth=0.9)
        for k, symbol in enumerate(found["symbols"]):
            corner = np.add(
                symbol["geometry"]["center"], np.multiply(symbol["geometry"]["size"], (0.3, -0.5))
            )
            axes.text(*corner, f"{k} {symbol['label'][:4]} {symbol['score']:.1f}", size=7, color="red")
            for number, pin in enumerate(symbol["pins"]):
                axes.plot(*pin, ".", color=("red", "blue", "green")[number], markersize=4)
        for line in found["connectors"]:
            axes.text(
                *line["route"][-1],
                f"{names.get(line['source'])}>{names.get(line['target'])}",
                size=7,
                color="blue",
            )
        axes.set_title(
            f"{truth['id']}\n" + "; ".join(f"{f.stage}: {f.what}" for f in charged)[:75], size=8, pad=0
        )
        axes.set(aspect="equal")
        axes.invert_yaxis()
        axes.axis("off")
    figure.savefig(path, dpi=90)
