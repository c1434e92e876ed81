"""Generate the ink that the app's examples draw: `python -m training.app_examples`."""

import json
from math import pi
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.diagram import Geometry
from fastsketch.domains.circuits.outlines import drawing
from fastsketch.domains.domain import resolve
from fastsketch.ink.strokes import Point, Stroke
from training.hand import Hand

FOLDER = Path(__file__).parents[1] / "src/fastsketch/pen/web/examples"
HAND = Hand(wobble=0.022, warp=0.02, overshoot=0.012, hooks=0, overtracing=0, lifts=0, disorder=0, tremor=0)
GRID = 34.0
"""Pixels in a step of the schematic's grid."""
PAUSE_MS = 250.0


def _arc(x: float, y: float, wide: float, high: float, start: float, end: float) -> list[Point]:
    """Angles are in degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(start, end, 14))
    return list(zip(x + wide * np.cos(angles), y - high * np.sin(angles), strict=True))


# Strokes of each letter, with the baseline at 0 and capitals reaching -1.
_BOWL = _arc(0.25, -0.3, 0.25, 0.3, 40, 380)
_LETTERS: dict[str, list[list[Point]]] = {
    "4": [[(0.12, -1), (0, -0.4), (0.62, -0.42)], [(0.46, -1), (0.45, 0)]],
    "2": [[*_arc(0.28, -0.72, 0.26, 0.28, 165, -35), (0, 0), (0.6, 0)]],
    "9": [[*_arc(0.27, -0.72, 0.27, 0.28, 20, 370), (0.55, -0.9), (0.48, 0)]],
    "0": [_arc(0.28, -0.5, 0.28, 0.5, 90, 455)],
    "V": [[(0, -1), (0.33, 0), (0.7, -1)]],
    ">": [[(0, -0.7), (0.5, -0.4), (0, -0.1)]],
    "a": [[*_BOWL, (0.5, -0.58), (0.53, 0)]],
    "d": [[*_BOWL, (0.52, -1.05), (0.53, 0)]],
    "e": [[(0.02, -0.28), *_arc(0.25, -0.3, 0.25, 0.3, 10, 320)]],
    "k": [[(0, -1.05), (0, 0)], [(0.45, -0.62), (0.03, -0.3), (0.5, 0)]],
    "n": [[(0, -0.6), (0, 0), *_arc(0.25, -0.33, 0.22, 0.27, 170, 0), (0.48, 0)]],
    "o": [_arc(0.25, -0.3, 0.25, 0.3, 90, 455)],
    "p": [[(0, -0.6), (0, 0.45)], _arc(0.24, -0.3, 0.25, 0.3, 160, -160)],
    "r": [[(0, -0.6), (0, 0), *_arc(0.26, -0.33, 0.23, 0.27, 170, 50)]],
    "s": [[*_arc(0.22, -0.45, 0.2, 0.15, 30, 260), *_arc(0.2, -0.15, 0.22, 0.15, 80, -155)]],
    "t": [[(0.18, -0.95), *_arc(0.31, -0.15, 0.13, 0.15, 180, 310)], [(0, -0.58), (0.42, -0.6)]],
    "y": [[(0, -0.6), (0.26, -0.03)], [(0.52, -0.6), (0.08, 0.45)]],
}


class Sheet:
    """Ink in pixels, as one careful hand draws it."""

    def __init__(self, domain: str, seed: int = 0) -> None:
        self.domain, self.rng = resolve(domain), np.random.default_rng(seed)
        self.strokes: list[Stroke] = []

    def shape(self, label: str, center: Point, size: Point, angle: float = 0.0) -> tuple[Point, ...]:
        """Draw a symbol, and return its pins."""
        lines, pins = self.domain.outline(label, Geometry(center, size, angle), None)
        self._add(HAND.draw(lines, self.rng))
        return pins

    def part(self, label: str, center: Point, angle: float = 0.0) -> tuple[Point, ...]:
        width, height = drawing(label).size
        return self.shape(label, center, (width * GRID, height * GRID), angle)

    def line(self, *points: ArrayLike, size: float = 110.0) -> None:
        self._add([HAND.trace(np.array(points, dtype=np.float64), self.rng, size)])

    def arrow(self, *points: Point) -> None:
        self.line(*points)
        tip = np.array(points[-1])
        back = (points[-2] - tip) * 14 / np.hypot(*(points[-2] - tip))
        aside = 0.65 * back[::-1] * (1, -1)
        self.line(tip + back + aside, tip, tip + back - aside, size=35)

    def write(self, text: str, center: Point, height: float = 24.0) -> None:
        lines, left = [], 0.0
        for letter in text:
            strokes = [np.add(line, (left, 0.45)) for line in _LETTERS.get(letter, [])]
            lines += strokes
            left = max((line[:, 0].max() for line in strokes), default=left + 0.25) + 0.22
        for line in lines:
            slanted = line - np.outer(line[:, 1], (0.1, 0)) - (left / 2 - 0.11, 0)
            self.line(*(slanted * height + center), size=1.6 * height)

    def _add(self, strokes: list[Stroke]) -> None:
        for stroke in strokes:
            began = self.strokes[-1][-1, 2] + PAUSE_MS if self.strokes else 0.0
            self.strokes.append(np.round(stroke + np.array([0, 0, began]), 1))


def divider(seed: int = 0) -> list[Stroke]:
    """9 V across 2 kΩ and 4 kΩ, which gives 6 V."""
    sheet = Sheet("circuits", seed)
    sheet.line((110, 224), (110, 100), (270, 100))
    _, right = sheet.part("resistor", (318, 100))
    sheet.line(right, (530, 100), (530, 202))
    _, bottom = sheet.part("resistor", (530, 250), pi / 2)
    sheet.line(bottom, (530, 400), (110, 400), (110, 276))
    sheet.part("battery", (110, 250), pi / 2)
    sheet.line((320, 400), (320, 445))
    sheet.part("ground", (320, 459), pi / 2)
    sheet.write("9V", (36, 250), 28)
    sheet.write("2k", (318, 52), 28)
    sheet.write("4k", (584, 250), 28)
    return sheet.strokes


def flowchart(seed: int = 0) -> list[Stroke]:
    sheet = Sheet("flowcharts", seed)
    sheet.shape("terminator", (200, 40), (150, 58))
    sheet.write("start", (200, 40))
    sheet.arrow((200, 72), (200, 132))
    sheet.shape("process", (200, 170), (170, 68))
    sheet.write("read n", (200, 170))
    sheet.arrow((200, 207), (200, 266))
    sheet.shape("decision", (200, 330), (200, 120))
    sheet.write("n > 0", (200, 330))
    sheet.arrow((303, 330), (420, 330), (420, 170), (290, 170))
    sheet.write("no", (356, 306))
    sheet.arrow((200, 393), (200, 466))
    sheet.write("yes", (240, 420))
    sheet.shape("terminator", (200, 500), (150, 58))
    sheet.write("stop", (200, 498))
    return sheet.strokes


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, ink in (("circuits", divider()), ("flowcharts", flowchart())):
        strokes = [dict(zip("xyt", stroke.T.tolist(), strict=True)) for stroke in ink]
        (FOLDER / f"{name}.json").write_text(json.dumps({"strokes": strokes}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
