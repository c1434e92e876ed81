"""Reading the blocks of writing in a diagram, each only once however often the page changes."""

from collections.abc import Sequence
from functools import partial

from fastsketch.diagram import Diagram, Match
from fastsketch.ink.memory import remembering
from fastsketch.ink.strokes import Runs, Stroke, cut
from fastsketch.text.reader import MAX_STROKES, read_block

READINGS = 5
REMEMBERED = 8192
"""Blocks: more than the fullest page has, since a page that overflows the cache gains nothing from it."""


by_ink = partial(remembering, most=REMEMBERED)


def ink_of(diagram: Diagram, runs: Runs) -> list[Stroke]:
    """Return the points of the runs that have any, in drawing order."""
    return [stroke for stroke in cut(diagram.strokes, sorted(runs)) if len(stroke)]


@by_ink
def block_readings(ink: Sequence[Stroke]) -> list[Match]:
    """Return a block's readings, best first. Ink that says nothing gives one, empty and with no score."""
    found = read_block(ink, READINGS) if 0 < len(ink) <= MAX_STROKES else []
    return [match for match in found if match.label] or [Match("", 0.0)]
