"""What the reader knows of English: a general word list, and letter trigrams for words outside it."""

from functools import cache
from pathlib import Path

import numpy as np

from fastsketch.kernels._beam import Language

TABLES = Path(__file__).with_name("english.npz")
STEP = 0.25
"""The tables hold negative log chances as bytes, in this unit."""
SETTINGS = {
    "unlisted": -2.0,  # The log chance that a word is not in the list.
    "sign": -4.0,  # The log chance of each character that is not a letter or a space.
    "weight": 0.5,  # How far these chances count against the ink's.
    "bonus": 2.5,  # Given back for each character, or the shortest reading would win.
}


@cache
def english() -> Language:
    with np.load(TABLES) as tables:
        children = np.cumsum(np.append(1, tables["child_counts"]), dtype=np.intc)
        through, ending, trigrams = (
            tables[name] * np.float32(-STEP) for name in ("through", "ending", "trigrams")
        )
        return Language(tables["letters"], children, through, ending, trigrams, **SETTINGS)
