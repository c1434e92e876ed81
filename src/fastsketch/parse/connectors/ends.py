"""Decide where each connector starts and ends, from learnt links and from what its ends are near."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from fastsketch.parse.connectors.routes import Route
from fastsketch.parse.stages import Group

REACH = 2.5
"""The farthest that an end can be from what it joins."""
_ROLES = (("source", "shares source"), ("target", "shares target"))
_LEAST_SCORE = 0.12
_HEAD = 1.4
"""What a drawn head adds to its direction: enough to outvote the learnt links, which lean on stroke order."""


class Choice(NamedTuple):
    score: float
    group: int | None
    """A shape, a connector whose own end this one shares, or None for a free end."""
    margin: float = 1.0


def _choice(
    group: Group, side: int, near: Mapping[int, float], shapes: Collection[int], learnt: bool
) -> Choice:
    direct, shared = _ROLES[side]
    trust = 0.8 if learnt else 0.0
    scores = {
        other: (1 - trust) * (max(1 - gap / 2, 0) if other in shapes else 0.85 * max(1 - gap / 0.7, 0))
        for other, gap in near.items()
    }
    for role, other, share in group.links:
        if role == (direct if other in shapes else shared):
            # Two arrows can share an end without one ending on the other, so a shape comes first.
            weight = 1 if other in shapes else 0.6
            scores[other] = scores.get(other, 0) + trust * share * weight * (1 if other in near else 0.5)
        elif role == _ROLES[1 - side][0] and near.get(other, REACH) < 0.5:
            scores[other] += 0.15 * share
    ranked = sorted([*((score, other) for other, score in scores.items()), (_LEAST_SCORE, -1)], reverse=True)
    (score, best), rivals = ranked[0], [s for s, other in ranked[1:] if other in shapes or other < 0]
    return Choice(score, None if best < 0 else best, score - max(rivals, default=0))


def choose_ends(
    group: Group,
    route: Route,
    near: tuple[Mapping[int, float], Mapping[int, float]],
    shapes: Collection[int],
    learnt: bool,
) -> tuple[Route, Choice, Choice]:
    """Return the route from source to target, and the choice at each. `near` has both ends' gaps."""
    options = []
    for way, (tail, head), lean in ((route, near, 0.02), (route.backward(), near[::-1], 0.0)):
        source, target = _choice(group, 0, tail, shapes, learnt), _choice(group, 1, head, shapes, learnt)
        headed = bool(way.head_ink) and way.head_ink > 2 * way.tail_ink
        options.append((source.score + target.score + lean + _HEAD * headed, way, source, target))
    return max(options, key=lambda option: option[0])[1:]


def followed(start: int, ends: Mapping[int, int | None]) -> int | None:
    """Return the shape that an end leads to, through any connectors that it joins."""
    at, seen = ends[start], {start}
    while at is not None and at in ends:
        if at in seen:
            return None
        seen.add(at)
        at = ends[at]
    return at
