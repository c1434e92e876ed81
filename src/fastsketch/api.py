"""The one-call entry points."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from fastsketch.diagram import Diagram, Match
from fastsketch.domains.domain import Domain, resolve
from fastsketch.ink.strokes import as_ink
from fastsketch.parse.page import Page


def interpret(strokes: Iterable[ArrayLike], domain: Domain | str) -> Diagram:
    """Find the symbols in a whole drawing, and how they are joined."""
    return Page(resolve(domain), as_ink(strokes)).diagram()


def classify(strokes: Iterable[ArrayLike], domain: Domain | str) -> list[Match]:
    """Rank the labels for one lone symbol, best first. Ink that is no symbol gives an empty list."""
    ink = [stroke for stroke in as_ink(strokes) if len(stroke)]
    classifier = resolve(domain).classifier
    return classifier(ink) if ink else []
