"""Reading a block of handwriting."""

from collections.abc import Iterable, Sequence

from numpy.typing import ArrayLike

from fastsketch.diagram import Match
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Stroke, as_ink
from fastsketch.text.decoding import Grammar, decode
from fastsketch.text.lines import split_lines
from fastsketch.text.network import network

MAX_STROKES = 2_000
"""Strokes in one block: about a page of prose."""


def read_text(strokes: Iterable[ArrayLike]) -> str:
    """Read a block of handwriting. Its lines are joined by newlines, and no ink gives an empty string."""
    found = readings(strokes, count=1)
    return found[0].label if found else ""


def readings(
    strokes: Iterable[ArrayLike],
    *,
    count: int = 5,
    alphabet: str | None = None,
    grammar: Grammar | None = None,
) -> list[Match]:
    """Return the likeliest readings of a block of handwriting, best first.

    Parameters
    ----------
    strokes : sequence of array_like of shape (n, 2) or (n, 3)
        In drawing order, at any scale, with y down. Time is ignored.
    count : int
        The most readings to return.
    alphabet : str, optional
        The only characters that may be read.
    grammar : callable, optional
        Takes a line of text and returns how likely it is, or whether it is allowed. It takes the place
        of the English word list.

    Returns
    -------
    list of Match
        A score is the chance that the reading is right. The list is empty if there is no ink, or if
        the grammar allows nothing that the ink could say.
    """
    if count < 1:
        raise InkError(f"count is {count}; it must be 1 or more")
    ink = [stroke for stroke in as_ink(strokes) if len(stroke)]
    if len(ink) > MAX_STROKES:
        raise InkError(f"the block has {len(ink):,} strokes; the limit for handwriting is {MAX_STROKES:,}")
    return read_block(ink, count, alphabet, grammar) if ink else []


def read_block(
    ink: Sequence[Stroke], count: int, alphabet: str | None = None, grammar: Grammar | None = None
) -> list[Match]:
    """Do the work of `readings` on checked strokes: one or more, none of them empty."""
    best = [Match("", 1.0)]
    for line in split_lines(ink):
        found = decode(network().frames([ink[index] for index in line]), alphabet, grammar)[:count]
        joined = (Match(f"{a.label}\n{b.label}".strip(), a.score * b.score) for a in best for b in found)
        best = sorted(joined, key=lambda match: -match.score)[:count]
    return best
