"""Name one lone symbol with a parser of whole diagrams."""

from collections.abc import Callable, Sequence

from fastsketch.diagram import Match
from fastsketch.ink.strokes import Stroke
from fastsketch.parse.stages import Findings, Region


def classify_by(parse: Callable[[Region], Findings], strokes: Sequence[Stroke]) -> list[Match]:
    """Rank the labels of the symbol that holds most of the ink, so that leads and writing do no harm."""
    symbols = parse(Region(dict(enumerate(strokes)))).symbols
    if not symbols:
        return []
    symbol = max(symbols, key=lambda symbol: sum(past - first for _, first, past in symbol.ink))
    return [Match(symbol.label, symbol.score), *symbol.alternatives]
