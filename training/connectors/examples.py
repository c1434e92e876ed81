"""Turn a labelled flowchart into the ends of its connectors, and what each may rightly join."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Match
from fastsketch.ink.strokes import cut
from fastsketch.parse.connectors.connect import shapes_among
from fastsketch.parse.connectors.ends import FIRST_CONNECTOR, HEAD, NOTHING, SAME, TAIL, describe_ends
from fastsketch.parse.connectors.lines import lines_of, plan_of
from fastsketch.parse.stages import LINE, Group, Region
from training.diagrams.drawing import Dice, Drawing

_GAP = 16
"""The feature that holds the gap to a slot's item, squashed to less than 2."""
_BROKEN = 0.12


class Examples(NamedTuple):
    """Arrays by connector, end and slot."""

    features: NDArray[np.float16]
    is_empty: NDArray[np.bool_]
    is_right: NDArray[np.bool_]
    """Also by role."""


def _groups(drawing: Drawing, dice: Dice) -> list[tuple[int, Group]]:
    """Return the true groups, each with its item. A few connectors come in two, as from a locator's slip."""
    inks: dict[int, list[tuple[int, int, int]]] = {}
    for stroke, owners in enumerate(drawing.owners):
        inks.setdefault(int(owners[0]), []).append((stroke, 0, len(owners)))
    groups = []
    for item, ink in inks.items():
        label, parts = drawing.items[item].classes[0], [ink]
        if label == LINE and len(ink) > 1 and dice.chance(_BROKEN):
            at = dice.randrange(1, len(ink))
            parts = dice.choice(([ink[:at], ink[at:]], [ink[:at] + ink[at + 1 :], [ink[at]]]))
        groups += [(item, Group(tuple(part), (Match(label, 1.0),))) for part in parts]
    return groups


def examples(drawing: Drawing, dice: Dice) -> Examples | None:
    item_of, groups = zip(*_groups(drawing, dice), strict=True)
    region = Region(dict(enumerate(drawing.ink())))
    plan = plan_of(region, groups, shapes_among(region, groups))
    lines = lines_of(cut(region.strokes, plan.runs), plan)
    if not (routes := lines.routes()):
        return None
    ends, owners = describe_ends(lines, routes), np.array([*item_of, -1])
    ours, theirs = owners[list(routes)][:, None, None], owners[ends.groups]
    is_connector = (np.arange(theirs.shape[2]) >= FIRST_CONNECTOR) & (theirs >= 0)
    is_right = np.zeros((*theirs.shape, 3), bool)
    is_right[..., SAME] = is_connector & (ours == theirs)
    true_ends = np.array([(item.source, item.target) for item in drawing.items]).T
    for role, shapes in zip((TAIL, HEAD), true_ends, strict=True):
        is_right[..., role] = np.where(is_connector, shapes[theirs], theirs) == shapes[ours]
    # A short connector is near both its shapes at both ends; it runs the way that leaves the least gaps.
    gaps = np.where(is_right[..., :SAME], ends.features[..., _GAP, None], 2).min(axis=2)
    ways = gaps[..., TAIL] + gaps[:, ::-1, HEAD]
    is_right[:, :, NOTHING, :SAME] = gaps == 2
    is_right[..., TAIL] &= (ways <= ways[:, ::-1] + 0.05)[..., None]
    is_right[is_right[..., SAME].any(axis=(1, 2)), :, :, TAIL] = False
    is_known = (true_ends[:, ours.ravel()] >= 0).all(axis=0)
    return Examples(ends.features[is_known].astype(np.float16), ends.is_empty[is_known], is_right[is_known])
