"""Single characters to compose lines from: real ones, and generated ones where there is little real ink."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.interpolate import make_interp_spline

from fastsketch.ink.strokes import Stroke
from training.text.samples import Sample

# Each form is its strokes, split by "|", as x,y points with y down. A stroke that starts with "~" is a curve.
FORMS = {
    "<": ["8,0 0,5 8,10", "8,0 0,5|0,5 8,10", "~9,0 3,3 0,5 3,7 9,10"],
    ">": ["0,0 8,5 0,10", "0,0 8,5|8,5 0,10", "~0,0 6,3 9,5 6,7 0,10"],
    "≤": ["8,0 0,4 8,7|0,10 8,10", "8,0 0,4 8,8|0,7 7,11"],
    "≥": ["0,0 8,4 0,7|0,10 8,10", "0,0 8,4 0,8|8,7 1,11"],
    "≠": ["0,3 9,3|0,7 9,7|7,-2 2,12"],
    "←": ["14,4 0,4|4,0 0,4 4,8", "4,0 0,4 4,8|0,4 14,4"],
    "[": ["4,0 0,0 0,12 4,12", "0,0 4,0|0,0 0,12 4,12", "0,0 0,12 4,12|0,0 4,0"],
    "]": ["0,0 4,0 4,12 0,12", "0,0 4,0 4,12|0,12 4,12"],
    "{": ["~5,0 3,1 3,5 0,7 3,9 3,13 5,14"],
    "}": ["~0,0 2,1 2,5 5,7 2,9 2,13 0,14"],
    "*": [
        "1,1 9,9|9,1 1,9|5,0 5,10",
        "9,1 1,9|1,1 9,9|0,5 10,5",
        "0,5 10,5|8,0 2,10|2,0 8,10",
        "0,5 10,5|5,0 5,10|1,1 9,9|9,1 1,9",
        "1,1 9,9|9,1 1,9|5,0 5,10|0,5 10,5",
        "5,0 5,10|1,2 9,8|9,2 1,8",
    ],
    "?": [
        "~0,2 3,0 6,2 3,6 3,9|3,12 3.2,12.2",
        "~0,1 4,0 6,3 2,6 2,8 4,8|3,12 3.2,12",
        "~1,3 0,1 4,0 6,3 3,6 3,9|~3,11 2,12 3,13 4,12 3,11",
    ],
    "!": ["0,0 0,8|0,12 0.2,12.2"],
    ":": ["0,0 0.4,0.4|0,8 0.4,8.4"],
    ";": ["2,0 2.4,0.4|~2,7 2,9 0,12"],
    "%": [
        "~2,0 0,2 2,4 4,2 2,0|9,0 1,12|~8,8 6,10 8,12 10,10 8,8",
        "9,0 1,12|~2,1 0,2 2,4 3,2 2,1|~8,8 7,10 8,11 10,10 8,8",
    ],
    "^": ["0,8 4,0 8,8"],
    "_": ["0,0 10,0"],
    "'": ["1,0 0,8"],
    '"': ["1,0 0,8|6,0 5,8"],
    "&": ["~9,12 4,6 2,2 4,0 6,2 0,9 3,12 9,7", "~9,7 3,12 0,9 6,2 4,0 2,2 4,6 9,12"],
    "|": ["0,0 0,14"],
    "Δ": [
        "5,0 0,10 10,10 5,0",
        "0,10 5,0 10,10 0,10",
        "5,0 0,10|5,0 10,10|0,10 10,10",
        "5,0 0,10 5,0 10,10 0,10",
    ],
    "√": ["0,6 2,12 4,0 12,0", "0,8 1,6 3,12 5,0 13,0"],
    "Ω": [
        "~-3,10 2,10 3.5,9.7 1,5 5,0 9,5 6.5,9.7 8,10 13,10",
        "~-4,10 1,10 2.5,9 2,4 5,0 8,4 7.5,9 9,10 14,10",
        "~0,10 3,10 4,9 2,4 6,0 9,3 7,9 8,10 11,10",
        "~-2,10 1,10 2,8 3,2 5,0 7,3 7,9 9,10 13,9",
        "~-2,10 3,10 4,9 1,4 4,0 9,2 6,8 6,10 14,10",
        "~3,10 1,5 5,0 9,5 7,10|-2,10 3,10|7,10 12,10",
        "~-2,10 3,10 3.5,9.5 1,4 5,0 9,4 7,10|7,10 13,10",
        "~13,10 8,10 6.5,9.7 9,5 5,0 1,5 3.5,9.7 2,10 -3,10",
        "-3,10 2,10 2,1 8,0 8,10 13,10",
        "~-4,10 0,10 3,8 4,2 5,0 6,3 7,9 10,10 14,10",
        "~0,10 4,9 2,5 3,1 7,0 9,4 6,9 7,10 12,9",
        "~-1,10 2,9.5 1,4 4,0 8,1 9,6 8,9.5 11,10",
    ],
    "μ": [
        "~0,14 1,7 2,0 2,5 4,8 7,5 8,0 8,6 10,8",
        "2,0 0,14|~2,3 2,7 5,8 7,5 8,0 8,6 10,8",
        "~-2,13 0,10 2,0 2,6 4,8 7,4 7.5,0 8,7 11,7",
    ],
    "π": ["3,0 2,8|~7,0 7,6 9,8|0,0 10,0"],
    # Plain forms that quick writers use more than people who copy out an alphabet do.
    "1": ["0,0 0,10"],
    "4": ["0,0 0,5 6,5|5,0 5,10", "~0,0 1,4 5,4|6,0 4,10", "~1,0 0,4 2,5 5,3 5,0 5,4 5,10"],
}


class Glyph(NamedTuple):
    strokes: list[Stroke]
    """With the top left corner at the origin and the longer side 1."""
    width: float
    height: float


def as_glyph(strokes: list[Stroke]) -> Glyph:
    points = np.concatenate(strokes)
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    side = size.max() or 1.0
    kept = [np.linspace(0, len(stroke) - 1, min(len(stroke), 36)).round().astype(int) for stroke in strokes]
    return Glyph([(s[k] - low) / side for s, k in zip(strokes, kept, strict=True)], *(size / side).tolist())


def traced(part: str, shake: Callable[[Stroke], Stroke] = np.asarray) -> Stroke:
    """Return the points of one stroke of a form, through its knots as `shake` moves them."""
    knots = shake(np.array([point.split(",") for point in part.lstrip("~").split()], float))
    curve = make_interp_spline(np.arange(len(knots)), knots, k=2 if part[0] == "~" else 1)
    return curve(np.linspace(0, len(knots) - 1, 4 * len(knots) - 3))


def generated(form: str, rng: np.random.Generator) -> Glyph:
    def shake(knots: Stroke) -> Stroke:
        return knots + rng.normal(0, rng.uniform(0.01, 0.06) * np.ptp(knots, axis=0).max(), knots.shape)

    strokes = []
    stretch = np.array([rng.lognormal(0, 0.2), 1])
    for part in form.split("|"):
        points = traced(part, shake)
        points[1:-1] += rng.uniform(0, 0.3) * np.diff(points, 2, axis=0)
        strokes.append((points + rng.normal(0, 0.3, 2)) * stretch)
    return as_glyph(strokes)


class GlyphBank:
    def __init__(self, samples: Iterable[Sample], words: list[Sample], rng: np.random.Generator) -> None:
        self.words = words
        self.by_character: dict[str, list[Glyph]] = defaultdict(list)
        self.by_writer: dict[tuple[str, str], list[Glyph]] = defaultdict(list)
        self.writers = []
        for sample in samples:
            glyph = as_glyph(sample.lines[0])
            if len(glyph.strokes) <= 4:
                self.by_character[sample.text].append(glyph)
                self.by_writer[sample.writer, sample.text].append(glyph)
                self.writers.append(sample.writer)
        for character, forms in FORMS.items():
            count = {"1": 120, "4": 45, "Ω": 400}.get(character, 200)
            self.by_character[character] += [generated(forms[i % len(forms)], rng) for i in range(count)]

    def pick(self, character: str, writer: str, random: Random) -> Glyph:
        own = self.by_writer.get((writer, character)) if random.random() < 0.7 else None
        return random.choice(own or self.by_character[character])
