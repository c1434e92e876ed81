"""Keep letters and arrowheads from becoming shapes, with another locator's help."""

from collections.abc import Sequence

import numpy as np

from fastsketch.diagram import Match
from fastsketch.ink.strokes import Runs, cut, joined, without
from fastsketch.parse.findings import is_symbol, points_of
from fastsketch.parse.settled import overruled
from fastsketch.parse.stages import LINE, MARK, WRITING, Group, Region
from fastsketch.symbols.stencil import Stencil

LETTER_HEIGHT = 2.2
"""A shape in a block of writing is a letter unless it is this much taller than every other stroke there."""
HEAD_SIZE = 0.5
"""A shape on a connector is its head unless it is larger than this share of the rest."""


def among_writing(
    region: Region,
    shapes: Sequence[Group],
    decided: Sequence[Group],
    others: Sequence[Group],
    stencil: Stencil,
) -> list[Group]:
    """Return the shapes that stand, with the writing and connectors of `others` around them."""
    drawn = joined(run for shape in (*shapes, *decided) for run in shape.ink)
    owners = {run[0]: group for group in others for run in group.ink}
    kept = [
        shape
        for shape in shapes
        if not _is_part_of(region, shape, owners.get(shape.ink[0][0]), drawn, stencil[shape.label].is_open)
    ]
    # What the other locator takes for a symbol, and this one does not, is unexplained.
    return [
        Group(group.ink, (Match(MARK, 1.0),))
        if is_symbol(group) and group not in (*kept, *decided)
        else group
        for group in overruled(others, [*kept, *decided])
    ]


def _is_part_of(region: Region, shape: Group, other: Group | None, drawn: Runs, is_open: bool) -> bool:
    if other is None or other.label not in (WRITING, LINE):
        return False
    rest = without(other.ink, drawn)
    extent = np.ptp(points_of(region, shape.ink), axis=0)
    if other.label == LINE:
        if is_open:
            return bool(rest) or any(share > 0.5 for _, _, share in other.links)
        return bool(rest) and extent.max() < HEAD_SIZE * np.ptp(points_of(region, rest), axis=0).max()
    # A lone o is writing if it labels something that is much larger.
    if not rest:
        return bool(extent.max() < 0.12 * np.ptp(points_of(region, drawn), axis=0).max() and other.links)
    return extent[1] < LETTER_HEIGHT * max(np.ptp(stroke[:, 1]) for stroke in cut(region.strokes, rest))
