"""Fit each flowchart shape to its ink, then join the shapes."""

from collections.abc import Mapping, Sequence

from fastsketch.diagram import Geometry, SymbolKind
from fastsketch.domains.flowcharts.shapes import STENCIL
from fastsketch.ink.strokes import cut
from fastsketch.parse.connectors import connect_arrows
from fastsketch.parse.stages import Findings, Group, Region

_GOOD_FIT = 0.03


def connect(region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind]) -> Findings:
    fitted = [
        group._replace(geometry=_fit(region, group))
        if group.label in STENCIL.outlines and not group.geometry
        else group
        for group in groups
    ]
    return connect_arrows(region, fitted, kinds)


def _fit(region: Region, group: Group) -> Geometry:
    """A shape that was drawn over an older one is fitted to its last strokes alone."""
    outline, strokes = STENCIL[group.label], cut(region.strokes, group.ink)
    best = outline.fit(strokes)
    for first in range(len(strokes) - 1, max(len(strokes) - 5, 0), -1) if best.error > _GOOD_FIT else ():
        newer = outline.fit(strokes[first:])
        if newer.error < 0.6 * best.error and min(newer.geometry.size) > 0.5 * min(best.geometry.size):
            best = newer
    return best.geometry
