"""The one-call entry points."""

from collections import Counter
from collections.abc import Iterable

from numpy.typing import ArrayLike

from fastsketch.diagram import Diagram, Match
from fastsketch.domains.domain import Domain, resolve
from fastsketch.ink.strokes import as_ink
from fastsketch.parse.page import Page

_STROKES_TO_GUESS_FROM = 600


def interpret(strokes: Iterable[ArrayLike], domain: Domain | str) -> Diagram:
    """Find the symbols in a whole drawing, and how they are joined."""
    return Page(resolve(domain), as_ink(strokes)).diagram()


def classify(strokes: Iterable[ArrayLike], domain: Domain | str) -> list[Match]:
    """Rank the labels for one lone symbol, best first. Ink that is no symbol gives an empty list."""
    ink = [stroke for stroke in as_ink(strokes) if len(stroke)]
    classifier = resolve(domain).classifier
    return classifier(ink) if ink else []


def guess_domain(strokes: Iterable[ArrayLike]) -> str:
    """Return `circuits` or `flowcharts`, whichever makes more sense of the drawing."""
    ink = as_ink(strokes)[:_STROKES_TO_GUESS_FROM]
    return max(("flowcharts", "circuits"), key=lambda name: _sense(interpret(ink, name)))


def _sense(diagram: Diagram) -> float:
    """Count the symbols that are sure and joined to others, less the doubts."""
    if diagram.symbols and all(symbol.variant == "box" for symbol in diagram.symbols):
        return 0.0  # Boxes on lines and nothing else are a block diagram, not a circuit of resistors.
    on_net = Counter(net for symbol in diagram.symbols for net in set(symbol.nets))
    linked = {end for c in diagram.connectors if c.source and c.target for end in (c.source, c.target)}
    written_in = {text.owner for text in diagram.text}
    total = -0.3 * len(diagram.doubts)
    for symbol in diagram.symbols:
        wired = [on_net[net] > 1 for net in symbol.nets] or [symbol.id in linked]
        total += symbol.score**2 * (0.3 + 0.7 * sum(wired) / len(wired) + 0.3 * (symbol.id in written_in))
    return max(total, 0.01 * len(diagram.symbols))
