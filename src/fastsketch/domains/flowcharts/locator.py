"""The network, with a second opinion on `process` against `data`.

The network samples a stroke at a few points, and so sees little of a wide shape's short sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

import numpy as np

from fastsketch.diagram import Match
from fastsketch.ink.memory import remembering
from fastsketch.ink.strokes import Stroke, cut
from fastsketch.ink.trace import STEPS_PER_UNIT, trace
from fastsketch.parse.network.locator import NetworkLocator
from fastsketch.parse.stages import Group, Region

_EVEN_SLANT, _ODDS_PER_RADIAN = 0.15, 45.0
"""Fitted to the network's answers on held-out writers."""
_MOST_SAY = 6.0
_CHORD = 6
_MOST_SIDES = 2.9


@dataclass(frozen=True)
class FlowchartLocator(NetworkLocator):
    def __call__(self, region: Region) -> list[Group]:
        groups = super().__call__(region)
        return [_reweighed(region, g) if g.label in ("process", "data") else g for g in groups]


def _reweighed(region: Region, group: Group) -> Group:
    scores = dict(group.ranking)
    box, slanted = scores.get("process", 0), scores.get("data", 0)
    if not (0 < box < 1 and 0 < slanted < 1):
        return group
    weight = slanted * exp(_odds_of_a_slant(cut(region.strokes, group.ink)))
    share = weight / (weight + box)
    scores |= {"data": round(share * (box + slanted), 3), "process": round((1 - share) * (box + slanted), 3)}
    return group._replace(ranking=tuple(sorted(map(Match._make, scores.items()), key=lambda m: -m.score)))


@remembering
def _odds_of_a_slant(strokes: Sequence[Stroke]) -> float:
    """Return the log odds that the sides lean on purpose: 0 unless there are just two, drawn once."""
    traced = trace(strokes, float(np.ptp(np.concatenate(strokes)[:, 1])))
    lines = np.split(traced.path, traced.offsets[1:-1])
    chords = np.concatenate([line[_CHORD:] - line[:-_CHORD] for line in lines])
    is_left = np.concatenate([line.real[:-_CHORD] for line in lines]) < traced.path.real.mean()
    is_side = abs(chords.imag) > 0.7 * abs(chords.real)
    left, right, level = chords[is_side & is_left], chords[is_side & ~is_left], chords[~is_side]
    if not (len(left) and len(right) and len(level)) or is_side.sum() > _MOST_SIDES * STEPS_PER_UNIT:
        return 0.0
    slant = abs((_lean(1j * left) + _lean(1j * right)) / 2 - _lean(level))
    return min(max(_ODDS_PER_RADIAN * (slant - _EVEN_SLANT), -_MOST_SAY), _MOST_SAY)


def _lean(chords: np.ndarray) -> float:
    """Return the median angle from the level, whichever way each chord was drawn."""
    return float(np.median(np.angle(chords**2))) / 2
