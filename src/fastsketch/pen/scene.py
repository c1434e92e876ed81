"""A diagram as coloured, labelled polylines for any toolkit to paint, kept current by differences."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Diagram
from fastsketch.ink.strokes import Runs, Stroke, cut

Id = str | int
"""An item's id, or a stroke's for leftover ink. Either can be in a `Sketch` selection."""

_HUES = (255, 160, 305, 60, 205, 345, 130, 280, 85, 180, 325)
"""Degrees on the colour wheel, with neighbours far apart. Red is left out, since it reads as an error."""


class Figure(NamedTuple):
    id: Id
    kind: str
    """`symbol`, `connector`, `wire`, `text` or `leftover`."""
    label: str
    """For people; empty except for a symbol."""
    hue: int
    lines: list[Stroke]
    box: list[float]
    """Left, top, right and bottom."""


def hue_of(rank: int) -> int:
    return _HUES[rank % len(_HUES)]


def spoken(label: str) -> str:
    return label.replace("-", " ")


def lines_of(diagram: Diagram, ink: Runs) -> list[Stroke]:
    return [part[:, :2] for part in cut(diagram.strokes, ink) if len(part)]


class Scene:
    def __init__(self) -> None:
        self.figures: dict[Id, Figure] = {}
        self._looks: dict[Id, tuple[str, str, Runs]] = {}
        self._diagram: Diagram | None = None

    def update(self, diagram: Diagram) -> tuple[list[Figure], list[Id]]:
        """Show `diagram`. Return the figures that are new or look different, and the ids of those gone."""
        before, self._diagram = self._diagram, diagram
        if before is diagram:
            return [], []
        drawn = before.strokes if before else {}
        moved = {id for id, points in diagram.strokes.items() if drawn.get(id, points) is not points}
        looks = dict(_looks(diagram))
        ranks = {label: rank for rank, label in enumerate(diagram.domain.kinds)}
        changed = []
        for id, look in looks.items():
            kind, label, ink = look
            if look != self._looks.get(id) or (moved and any(run[0] in moved for run in ink)):
                if not (lines := lines_of(diagram, ink)):
                    self.figures.pop(id, None)
                    continue
                points = np.concatenate(lines)
                box = [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]
                self.figures[id] = Figure(id, kind, spoken(label), hue_of(ranks.get(label, 0)), lines, box)
                changed.append(self.figures[id])
        gone = [id for id in self._looks if id not in looks or id not in self.figures]
        for id in gone:
            self.figures.pop(id, None)
        self._looks = looks
        return changed, gone


def _looks(diagram: Diagram) -> Iterator[tuple[Id, tuple[str, str, Runs]]]:
    yield from ((symbol.id, ("symbol", symbol.label, symbol.ink)) for symbol in diagram.symbols)
    yield from ((link.id, ("connector", "", link.ink)) for link in diagram.connectors)
    yield from ((wire.id, ("wire", "", wire.ink)) for wire in diagram.wires)
    yield from ((text.id, ("text", "", text.ink)) for text in diagram.text)
    for stroke, runs in groupby(sorted(diagram.leftover), key=itemgetter(0)):
        yield stroke, ("leftover", "", tuple(runs))
