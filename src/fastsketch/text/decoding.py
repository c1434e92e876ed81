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
UNFORESEEN = 0.005
"""The chance that the text is outside the alphabet, the grammar or English."""
NEGLIGIBLE = -11.0
"""A log chance that no prior could make up for."""
_CHARACTERS = dict(enumerate(ALPHABET))


def ink_chances(frames: Frames) -> dict[str, float]:
    """Return the chance of each likely text by the ink alone."""
    found = search(log_softmax(frames / np.float32(TEMPERATURE)), GRAMMAR_WIDTH)
    return {_written(labels): exp(chance) for labels, chance, _ in found if chance > NEGLIGIBLE}


def decode(frames: Frames, alphabet: str | None = None, grammar: Grammar | None = None) -> list[Match]:
    """Return the readings of one line, best first. With no grammar, English is the guide."""
    scores = log_softmax(frames / np.float32(TEMPERATURE))
    allowed = scores if alphabet is None else log_softmax(scores + _mask(alphabet))
    if grammar:
        texts = ((_spelt(labels), chance) for labels, chance, _ in search(allowed, GRAMMAR_WIDTH))
        found = [(text, chance, log(prior)) for text, chance in texts if (prior := grammar(text)) > 0]
    else:
        found = [
            (_spelt(labels), chance, prior) for labels, chance, prior in search(allowed, WIDTH, english())
        ]
    if not found:
        return []
    found.sort(key=lambda reading: -reading[1] - reading[2])
    _, best_chance, best_prior = found[0]
    merged: dict[str, Match] = {}
    for text, chance, prior in found:
        # With no grammar, readings that differ in case or spacing alone are one reading.
        key = text if grammar else text.lower().replace(" ", "")
        first = merged.get(key, Match(text, 0.0))
        merged[key] = Match(first.label, first.score + exp(chance + prior - best_chance - best_prior))
    # How much better the ink would fit if it could say anything at all.
    ruled_out = float((allowed - scores)[:, BLANK].sum())
    misfit = float(scores.max(axis=1).sum()) - best_chance + ruled_out
    total = sum(match.score for match in merged.values()) + UNFORESEEN * exp(min(misfit, 100))
    return sorted(
        (Match(text, share / total) for text, share in merged.values()), key=lambda match: -match.score
    )


@lru_cache(maxsize=32)
def _mask(alphabet: str) -> Frames:
    if unknown := sorted(set(alphabet) - set(ALPHABET)):
        raise InkError(f"the reader does not know {''.join(unknown)!r}; its characters are {ALPHABET!r}")
    mask = np.zeros(BLANK + 1, np.float32)
    mask[:BLANK] = [0 if character in alphabet else -80 for character in ALPHABET]
    return mask


def _written(labels: bytearray) -> str:
    return labels.decode("latin-1").translate(_CHARACTERS)


def _spelt(labels: bytearray) -> str:
    """Write the labels as text, with the two signs that pseudo-code spells out."""
    text = " ".join(_written(labels).split())
    if "√" in text:
        text = re.sub(r"√(?:\(|(\w*))", lambda root: "sqrt(" if root[1] is None else f"sqrt({root[1]})", text)
    return text.replace("Δ", "delta")
