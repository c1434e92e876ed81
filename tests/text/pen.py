"""A plain printed hand, for tests that need writing and no corpus."""

import numpy as np

from training.text.glyphs import FORMS, traced

# In the notation of FORMS. The baseline is at 10 and capitals start at 0.
LETTERS = {
    "0": "~3,0 0,3 0,7 3,10 6,7 6,3 3,0",
    "1": "0,2 2,0 2,10",
    "2": "~0,2 3,0 6,2 4,6 0,10 1,10 6,10",
    "3": "~0,1 3,0 5,2 2,5 6,7 3,10 0,9",
    "4": "1,0 0,6 7,6|5,0 5,10",
    "5": "~1,0 0.5,4 1,4 5,5 5,9 0,10|1,0 6,0",
    "7": "0,0 6,0 2,10",
    ".": "0,9.8 0.3,10",
    "-": "0,5 5,5",
    "+": "0,5 6,5|3,2 3,8",
    "/": "5,-1 0,11",
    "=": "0,4 6,4|0,7 6,7",
    "<": "6,2 0,6 6,9",
    "A": "0,10 4,0 8,10|1,6 7,6",
    "F": "0,0 0,10|0,0 6,0|0,5 5,5",
    "H": "0,0 0,10|6,0 6,10|0,5 6,5",
    "R": "0,0 0,10|~0,0 4,0 6,2 4,5 0.5,5 2,6 6,10",
    "V": "0,0 4,10 8,0",
    "a": "~5,5 2,4 0,7 2,10 5,6 5,4.5 5,8 6,10",
    "c": "~5,5 2,4 0,7 2,10 5,9",
    "d": "~5,5 2,4 0,7 2,10 5,7|5,0 5,10",
    "e": "~0,7 4,6.5 4,4.5 1,4.5 0,8 2,10 5,9",
    "i": "0,4 0,10|0,1.5 0.2,1.7",
    "k": "0,0 0,10|5,4 0,7 5,10",
    "n": "~0,4 0,8 0,10 0.3,7 2.5,4 5,6 5,10",
    "o": "~3,4 0,6 0.5,9 3,10 5.5,8 5,5 3,4",
    "t": "~2,1 2,6 2.5,9.5 5,9.5|0,4 5,4",
    "Ω": FORMS["Ω"][0],
    "μ": "~0,14 0.7,9 1,4 1,8 3,10 5.5,8 6,4 6,8 7.5,10",
    "?": FORMS["?"][0],
}


def write(text, left=0.0, top=0.0):
    """Return the strokes of `text`, with capitals 10 tall."""
    strokes = []
    for row, line in enumerate(text.split("\n")):
        x = left
        for character in line:
            if character == " ":
                x += 8
                continue
            parts = list(map(traced, LETTERS[character].split("|")))
            points = np.concatenate(parts)
            strokes += [part + np.array([x - points[:, 0].min(), top + 18 * row]) for part in parts]
            x += np.ptp(points[:, 0]) + 2.5
    return strokes


def stacked(over, under, left=0.0, top=0.0):
    """Return a fraction of two digits, with its bar level with the middle of a line at `top`."""
    bar = np.array([(left, top + 5), (left + 10, top + 5)])
    return [*write(over, left + 2, top - 7), bar, *write(under, left + 2, top + 7)]
