"""Generate the ink files in examples/: `python -m training.examples`."""

import gzip
import json
from math import pi
from pathlib import Path

from fastsketch.ink.strokes import Stroke
from training.app_examples import Sheet, divider, flowchart

FOLDER = Path(__file__).parents[1] / "examples"


def rc_filter(seed: int = 0) -> list[Stroke]:
    sheet = Sheet("circuits", seed)
    plus, minus = sheet.part("voltage-source", (110, 250), pi / 2)
    sheet.line(plus, (110, 100), (270, 100))
    _, right = sheet.part("resistor", (318, 100))
    upper, lower = sheet.part("capacitor", (530, 250), pi / 2)
    sheet.line(right, (530, 100), upper)
    sheet.line(lower, (530, 400), (110, 400), minus)
    sheet.line((320, 400), (320, 445))
    sheet.part("ground", (320, 459), pi / 2)
    return sheet.strokes


def as_xopp(ink: list[Stroke]) -> bytes:
    points = (" ".join(f"{value:g}" for value in stroke[:, :2].flat) for stroke in ink)
    strokes = "".join(f'<stroke tool="pen" color="#000000ff" width="1.41">{xy}</stroke>\n' for xy in points)
    background = '<background type="solid" color="#ffffffff" style="plain"/>'
    page = f'<page width="595" height="842">{background}\n<layer>\n{strokes}</layer></page>'
    return gzip.compress(
        f'<?xml version="1.0"?>\n<xournal fileversion="4">{page}</xournal>\n'.encode(), mtime=0
    )


def main() -> None:
    for name, ink in (("divider", divider()), ("flowchart", flowchart())):
        strokes = [dict(zip("xyt", stroke.T.tolist(), strict=True)) for stroke in ink]
        (FOLDER / f"{name}.json").write_text(json.dumps({"strokes": strokes}, separators=(",", ":")) + "\n")
    (FOLDER / "rc.xopp").write_bytes(as_xopp(rc_filter()))


if __name__ == "__main__":
    main()
