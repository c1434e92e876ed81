"""A stroke font, so that made-up drawings hold writing that a finder must learn to pass over."""

import numpy as np

from fastsketch.parse.taught.variation import Path

# A stroke is a list of xy digits on a grid 6 wide and 8 high. A point after `~` pulls the line toward it.
_GLYPHS = {
    "A": "08 30 68, 15 55",
    "A round": "08 ~00 30 ~60 68, 04 64",
    "B": "00 08, 00 ~50 52 ~54 14 ~64 66 ~68 08",
    "B joined": "00 08 00 ~50 52 ~54 14 ~64 66 ~68 08",
    "C": "61 ~40 30 ~00 04 ~08 38 ~58 67",
    "D": "00 08, 00 ~60 64 ~68 08",
    "E": "60 00 08 68, 04 44",
    "F": "00 08, 00 60, 04 44",
    "G": "51 ~00 05 ~08 38 ~68 65 35",
    "H": "00 08, 60 68, 04 64",
    "I": "30 38, 10 50, 18 58",
    "K": "00 08, 50 04 58",
    "L": "00 08 58",
    "M": "08 00 35 60 68",
    "N": "08 00 68 60",
    "O": "30 ~00 04 ~08 38 ~68 64 ~60 20",
    "P": "00 08, 00 ~60 62 ~64 04",
    "Q": "30 ~00 04 ~08 38 ~68 64 ~60 20, 35 68",
    "R": "08 00 ~50 52 ~54 04 58",
    "S": "50 ~00 02 ~03 34 ~65 66 ~68 08",
    "T": "00 60, 30 38",
    "U": "00 ~08 38 ~68 60",
    "V": "00 38 60",
    "W": "00 18 33 58 60",
    "X": "00 68, 60 08",
    "Y": "00 34 60, 34 38",
    "Z": "00 60 08 68",
    "a": "53 ~12 16 ~18 38 ~57 53 ~57 68",
    "b": "10 18, 15 ~54 56 ~58 18",
    "d": "55 ~14 16 ~18 57 50 58",
    "e": "16 ~55 43 ~12 16 ~18 57",
    "k": "10 18, 43 16 48",
    "n": "13 18 ~13 33 ~53 58",
    "y": "00 34, 60 18",
    "y round": "10 ~14 34 ~53 50 ~58 38 ~18 16",
    "1": "12 30 38",
    "2": "02 ~00 30 ~62 08 68",
    "3": "10 ~50 52 ~54 24 ~64 66 ~68 08",
    "4": "10 05 65, 50 58",
    "5": "50 10 13 ~63 65 ~68 08",
    "6": "50 ~01 06 ~08 38 ~68 66 ~63 05",
    "7": "00 60 28",
    "8": "51 ~20 11 ~13 34 ~66 57 ~38 17 ~05 34 ~52 51",
    "+": "04 64, 31 37",
    "=": "03 63, 06 66",
}
_STEPS = np.linspace(0, 1, 7)[1:]


def letters() -> list[list[Path]]:
    """Return the strokes of each letter, about the origin and one unit high."""
    return [[_path(stroke) for stroke in glyph.split(",")] for glyph in _GLYPHS.values()]


def _path(stroke: str) -> Path:
    parts: list[Path] = []
    pull = None
    for word in stroke.split():
        point = complex(int(word[-2]) - 3, int(word[-1]) - 4) / 8
        if word[0] == "~":
            pull = point
        elif not parts:
            parts.append(np.array([point]))
        else:
            start = parts[-1][-1]
            pull = (start + point) / 2 if pull is None else pull
            parts.append((1 - _STEPS) ** 2 * start + 2 * _STEPS * (1 - _STEPS) * pull + _STEPS**2 * point)
            pull = None
    return np.concatenate(parts)
