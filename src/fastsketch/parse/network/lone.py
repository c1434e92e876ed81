"""Name one lone symbol with a network that was trained on whole diagrams."""

from collections.abc import Sequence

from fastsketch.diagram import Match
from fastsketch.ink.strokes import Stroke
from fastsketch.parse.findings import is_symbol
from fastsketch.parse.stages import Locator, Region


def classify_by(locator: Locator, strokes: Sequence[Stroke]) -> list[Match]:
    """Rank the labels of the symbol that holds most of the ink, so that leads and writing do no harm."""
    symbols = [group for group in locator(Region(dict(enumerate(strokes)))) if is_symbol(group)]
    if not symbols:
        return []
    return list(max(symbols, key=lambda group: sum(past - first for _, first, past in group.ink)).ranking)
