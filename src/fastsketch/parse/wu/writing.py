"""Keep letters and arrowheads from becoming shapes, with another locator's help."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from fastsketch.diagram import Match
from fastsketch.ink.strokes import Runs, Stroke, cut, joined, without
from fastsketch.parse.findings import is_symbol
from fastsketch.parse.settled import overruled
from fastsketch.parse.stages import LINE, MARK, WRITING, Group, Region
from fastsketch.parse.wu.boxes import Box
from fastsketch.symbols.sampling import box_of, diagonal
from fastsketch.symbols.stencil import Stencil

LETTER_HEIGHT = 2.2
"""A shape in a block of writing is a letter unless it is this much taller than every other stroke there."""
HEAD_SIZE = 0.5
"""A shape on a connector is its head unless it is larger than this share of the rest."""


def labels_of(region: Region, others: Sequence[Group]) -> Runs:
    """Return ink that is surely writing: the small strokes of a word inside a symbol of `others`."""
    boxes = [box_of(cut(region.strokes, group.ink)) for group in others if is_symbol(group)]
    words = [run for group in others if group.label == WRITING and len(group.ink) > 2 for run in group.ink]
    if not boxes or not words:
        return ()
    low, high = np.transpose(boxes, (1, 0, 2))
    letters = np.array([box_of([stroke]) for stroke in cut(region.strokes, words)])
    letter_low, letter_high = letters[:, :1], letters[:, 1:]
    is_small = (letter_high - letter_low).max(axis=2) < 0.35 * (high - low).max(axis=1)
    is_inside = ((low < letter_low) & (letter_high < high)).all(axis=2)
    return joined(compress(words, (is_small & is_inside).any(axis=1)))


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
        s
        for s in shapes
        if not _is_part_of(region, s, owners.get(s.ink[0][0]), drawn, stencil[s.label].is_open)
    ]
    letters = _letters(region, kept, decided, owners)
    kept = [shape for shape in kept if shape not in letters]
    written = [Group(letter.ink, (Match(WRITING, 1.0),)) for letter in letters]
    # What the other locator takes for a symbol, and this one does not, is unexplained.
    merged = overruled(others, [*written, *kept, *decided])
    theirs = len(merged) - len(kept) - len(decided)
    return [
        Group(g.ink, (Match(MARK, 1.0),)) if k < theirs and is_symbol(g) else g for k, g in enumerate(merged)
    ]


def _is_part_of(region: Region, shape: Group, other: Group | None, drawn: Runs, is_open: bool) -> bool:
    if other is None or other.label not in (WRITING, LINE):
        return False
    rest = cut(region.strokes, without(other.ink, drawn))
    ink = cut(region.strokes, shape.ink)
    if other.label == LINE:
        if is_open:
            return bool(rest) or any(share > 0.5 for _, _, share in other.links)
        return bool(rest) and diagonal(ink) < HEAD_SIZE * diagonal(rest)
    # A lone o is writing if it labels something that is much larger.
    if not rest:
        return bool(other.links) and diagonal(ink) < 0.12 * diagonal(cut(region.strokes, drawn))
    return Box.around(ink).height < LETTER_HEIGHT * max(Box.around([stroke]).height for stroke in rest)


def _letters(
    region: Region, shapes: Sequence[Group], decided: Sequence[Group], owners: Mapping[int, Group]
) -> list[Group]:
    """Return the shapes that stand in a word: beside a stroke of their height, drawn at about that time."""
    held = {run[0] for shape in (*shapes, *decided) for run in shape.ink}
    order = {stroke: place for place, stroke in enumerate(region.strokes)}
    ids, letters = list(order), []
    # Going both ways lets one letter vouch for the next, as in "book".
    for shape in [*shapes, *reversed(shapes)]:
        first, last = order[shape.ink[0][0]], order[shape.ink[-1][0]]
        near = [
            k for k in ids[max(first - 2, 0) : last + 3] if k not in held and not _joins_shapes(owners.get(k))
        ]
        if near and len(shape.ink) < 4 and shape.ink[0][0] in held:
            ink = cut(region.strokes, shape.ink)
            if any(_stands_beside(ink, region.strokes[k]) for k in near):
                letters.append(shape)
                held.difference_update(run[0] for run in shape.ink)
    return letters


def _joins_shapes(group: Group | None) -> bool:
    return (
        group is not None
        and group.label == LINE
        and (len(group.ink) > 1 or sum(s > 0.5 for *_, s in group.links) > 1)
    )


def _stands_beside(ink: Sequence[Stroke], stroke: Stroke) -> bool:
    box, other = Box.around(ink), Box.around([stroke])
    across, down = box.gaps(other)
    return (
        box.width < 1.8 * box.height
        and 0.6 * box.height < other.height < 3.5 * box.height
        and -0.25 * box.width < across < 0.6 * max(box.height, other.height)
        and down < -0.5 * min(box.height, other.height)
        and not (box.left < other.left and other.right < box.right)
    )
