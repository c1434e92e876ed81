"""A library of formal shapes, by label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fastsketch.diagram import Geometry, SymbolKind
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Point, Stroke
from fastsketch.symbols.outlines import Outline
from fastsketch.symbols.sampling import STEP, diagonal, evenly, squared_distances

MOST_STRAY = 0.06
"""How far a long stroke of a shape may lie from its outline: a root mean square, over the diagonal."""


@dataclass(frozen=True, eq=False)
class Stencil:
    outlines: Mapping[str, Outline]

    def __getitem__(self, label: str) -> Outline:
        if label not in self.outlines:
            raise InkError(f"there is no shape {label!r}; choose from {', '.join(self.outlines)}")
        return self.outlines[label]

    @property
    def kinds(self) -> dict[str, SymbolKind]:
        return {label: SymbolKind(label) for label in self.outlines}

    def outline(
        self, label: str, geometry: Geometry, variant: str | None = None
    ) -> tuple[list[Stroke], tuple[Point, ...]]:
        """Draw a shape: its polylines, outer edge first, and its pins, of which a shape has none."""
        return self[label].draw(geometry), ()

    def usual(self, label: str) -> Geometry:
        return self[label].usual()

    def fit(self, label: str, strokes: Sequence[Stroke]) -> Geometry:
        """Fit a shape's position, size, angle and parameters to ink."""
        return self[label].fit(strokes).geometry

    def misfit(self, label: str, ink: Sequence[Stroke], strokes: Sequence[Stroke]) -> float:
        """Return the error of a shape's fit to `ink`, or infinity if one of `strokes` does not lie on it.

        A recogniser forgives a letter or an arrowhead beside a shape, so this is what keeps them out of it.
        """
        fit, way = min(((way.fit(ink), way) for way in self[label].ways), key=lambda pair: pair[0].error)
        size = float(np.hypot(*fit.geometry.size))
        lines = evenly([*strokes, *way.draw(fit.geometry)], STEP * size)
        outline = np.concatenate(lines[len(strokes) :])
        for stroke in lines[: len(strokes)]:
            allowed = min(MOST_STRAY * size, 0.01 * size + 0.07 * diagonal([stroke]))
            if squared_distances(stroke, outline).min(axis=1).mean() > allowed**2:
                return np.inf
        return fit.error

    def templates(self, count: int) -> dict[str, list[list[Stroke]]]:
        """Return formal drawings of each shape at `count` geometries, as examples for a recogniser."""
        rng = np.random.default_rng(0)
        return {
            label: [outline.ways[k % len(outline.ways)].draw(outline.sample(rng)) for k in range(count)]
            for label, outline in self.outlines.items()
        }
