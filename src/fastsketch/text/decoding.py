"""From the network's frames to texts."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import exp, log

import numpy as np

from fastsketch.diagram import Match
from fastsketch.errors import InkError
from fastsketch.kernels._beam import search
from fastsketch.text.alphabet import ALPHABET, BLANK
from fastsketch.text.english import english
from fastsketch.text.network import Frames, log_softmax

Grammar = Callable[[str], float]
"""Says how likely a line of text is before the ink is seen: any weight, with 0 or False for never."""

WIDTH = 24
GRAMMAR_WIDTH = 96
"""A grammar sees only finished lines, so the search keeps more for it to choose from."""
TEMPERATURE = 1.3
"""Softens the network's chances, which are too sure of themselves on new writers."""
_CHARACTERS = dict(enumerate(ALPHABET))


def ink_chances(frames: Frames, alphabet: str | None = None) -> dict[str, float]:
    """Return the chance of each likely text by the ink alone."""
    chances: dict[str, float] = {}
    for labels, chance, _ in search(_softened(frames, alphabet), GRAMMAR_WIDTH):
        text = _spelt(labels)
        chances[text] = chances.get(text, 0) + exp(chance)
    return chances


def decode(frames: Frames, alphabet: str | None = None, grammar: Grammar | None = None) -> list[Match]:
    """Return the readings of one line, best first. With no grammar, English is the guide."""
    scores = _softened(frames, alphabet)
    found = search(scores, GRAMMAR_WIDTH) if grammar else search(scores, WIDTH, english())
    weighed = [(_spelt(labels), chance + prior) for labels, chance, prior in found]
    if grammar:
        weighed = [(text, chance + log(prior)) for text, chance in weighed if (prior := grammar(text)) > 0]
    weighed.sort(key=lambda reading: -reading[1])
    # With no grammar, readings that differ in case or spacing alone are one reading.
    merged: dict[str, Match] = {}
    total = 0.0
    for text, chance in weighed:
        key, share = text if grammar else text.lower().replace(" ", ""), exp(chance - weighed[0][1])
        first = merged.get(key, Match(text, 0.0))
        merged[key] = Match(first.label, first.score + share)
        total += share
    return sorted(
        (Match(text, share / total) for text, share in merged.values()), key=lambda match: -match.score
    )


def _softened(frames: Frames, alphabet: str | None) -> Frames:
    return log_softmax(frames / np.float32(TEMPERATURE) + (0 if alphabet is None else _mask(alphabet)))


@lru_cache(maxsize=32)
def _mask(alphabet: str) -> Frames:
    if unknown := sorted(set(alphabet) - set(ALPHABET)):
        raise InkError(f"the reader does not know {''.join(unknown)!r}; its characters are {ALPHABET!r}")
    mask = np.zeros(BLANK + 1, np.float32)
    mask[:BLANK] = [0 if character in alphabet else -80 for character in ALPHABET]
    return mask


def _spelt(labels: bytearray) -> str:
    """Write the labels as text, with the two signs that pseudo-code spells out."""
    text = " ".join(labels.decode("latin-1").translate(_CHARACTERS).split())
    if "√" in text:
        text = re.sub(r"√(?:\(|(\w*))", lambda root: "sqrt(" if root[1] is None else f"sqrt({root[1]})", text)
    return text.replace("Δ", "delta")
