"""Fit each flowchart shape to its ink, then join the shapes."""

from collections.abc import Mapping, Sequence

from fastsketch.diagram import Match, SymbolKind
from fastsketch.domains.flowcharts.shapes import STENCIL
from fastsketch.ink.memory import remembering
from fastsketch.ink.strokes import Stroke, cut
from fastsketch.parse.connectors import END_SCORER, EndScorer, connect_arrows
from fastsketch.parse.stages import LINE, MARK, Findings, Group, Region
from fastsketch.symbols.outlines import Fit

_GOOD_FIT, _WORST_FIT = 0.03, 0.135
_THINNEST = 0.05
_SURE = 0.9
"""Flowchart scores are seldom low, so a doubt can be raised sooner than in a circuit."""


def connect(
    region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind], scorer: EndScorer = END_SCORER
) -> Findings:
    fitted = [_fitted(region, g) if g.label in STENCIL.outlines and not g.geometry else g for g in groups]
    return connect_arrows(region, fitted, kinds, scorer, _SURE)


def _fitted(region: Region, group: Group) -> Group:
    """The network knows a box by its first side or two, but that is not a shape until the user says so."""
    geometry, error = _fit(cut(region.strokes, group.ink), group.label)
    is_line = min(geometry.size) < _THINNEST * max(geometry.size)
    if is_line or error > _WORST_FIT:
        decided = {
            run[0] for decision in region.decisions if decision.kind == "symbol" for run in decision.ink
        }
        if group.ink[0][0] not in decided:
            return Group(group.ink, (Match(LINE if is_line else MARK, 1.0), group.ranking[0]))
    return group._replace(geometry=geometry)


@remembering
def _fit(strokes: Sequence[Stroke], label: str) -> Fit:
    """A shape that was drawn over an older one is fitted to its last strokes alone."""
    outline = STENCIL[label]
    best = outline.fit(strokes)
    for first in range(len(strokes) - 1, max(len(strokes) - 5, 0), -1) if best.error > _GOOD_FIT else ():
        newer = outline.fit(strokes[first:])
        if newer.error < 0.6 * best.error and min(newer.geometry.size) > 0.5 * min(best.geometry.size):
            best = newer
    return best
