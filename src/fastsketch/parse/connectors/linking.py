"""Give every connector its route and its ends, and mend those that were found in pieces."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from fastsketch.ink.strokes import joined
from fastsketch.ink.trace import Trace
from fastsketch.parse.connectors.ends import REACH, Choice, choose_ends, followed
from fastsketch.parse.connectors.routes import Line, Route, length, route_of
from fastsketch.parse.proximity import Span, passing
from fastsketch.parse.stages import Group

_SCRAP = 1.6
"""A connector no longer than this may be a loose head."""
_TOUCH = 0.7


class Link(NamedTuple):
    group: Group
    route: Route
    source: int | None
    target: int | None
    margin: float
    """By how much the weaker end beat its next best reading."""
    near: Mapping[int, float]
    """The gaps from either end to other groups."""


class Lines(NamedTuple):
    """The strokes of the connectors, followed in `spans` and `owners` by those of the shapes."""

    traced: Trace
    drawn: Sequence[Line]
    spans: Sequence[Span]
    owners: Sequence[int]

    def gaps(self, places: Sequence[complex]) -> list[dict[int, float]]:
        """Return how far each place is from the groups near it."""
        near = passing(self.traced, self.spans, places, REACH)
        return [{self.owners[line]: gap for line, (gap, _) in reversed(found.items())} for found in near]


def link(lines: Lines, groups: Sequence[Group], shapes: Collection[int], learnt: bool) -> dict[int, Link]:
    """Return the connectors, by the index of their group."""
    links = _linked(lines, groups, shapes, learnt)
    hosts: dict[int, int] = {}
    for index in sorted(links, key=lambda index: length(links[index].route.line)):
        host = _host_of(index, links)
        while host in hosts:
            host = hosts[host]
        if host is not None and host != index:
            hosts = {part: host if whole == index else whole for part, whole in hosts.items()} | {index: host}
    if not hosts:
        return links
    groups = [g._replace(links=tuple((r, hosts.get(k, k), s) for r, k, s in g.links)) for g in groups]
    for part, whole in hosts.items():
        ties = {(role, k): s for role, k, s in sorted(groups[whole].links + groups[part].links) if k != whole}
        ink = joined(groups[whole].ink + groups[part].ink)
        groups[whole] = groups[whole]._replace(ink=ink, links=tuple((*tie, s) for tie, s in ties.items()))
    return _linked(lines._replace(owners=[hosts.get(k, k) for k in lines.owners]), groups, shapes, learnt)


def _linked(lines: Lines, groups: Sequence[Group], shapes: Collection[int], learnt: bool) -> dict[int, Link]:
    parts: dict[int, list[Line]] = {}
    for owner, line in zip(lines.owners, lines.drawn, strict=False):
        parts.setdefault(owner, []).append(line)
    routes = {index: route_of(own) for index, own in parts.items()}
    gaps = iter(lines.gaps([end for route in routes.values() for end in (route.line[0], route.line[-1])]))
    chosen: dict[int, tuple[Route, Choice, Choice]] = {}
    near, ahead = {}, {}
    for index, route in routes.items():
        tail, head = next(gaps), next(gaps)
        for at_end in (tail, head):
            at_end.pop(index, None)
        near[index] = {k: min(tail.get(k, REACH), head.get(k, REACH)) for k in (*tail, *head)}
        chosen[index] = choose_ends(groups[index], route, (tail, head), shapes, learnt)
        ahead[index] = head if chosen[index][0] is route else tail
    sources = {index: source.group for index, (_, source, _) in chosen.items()}
    targets = {index: target.group for index, (_, _, target) in chosen.items()}
    # An arrow that meets another side-on, just after that one leaves a shape, joins it and not the shape.
    for index, shape in targets.items():
        for other, gap in ahead[index].items():
            if (
                other in chosen
                and shape is not None
                and sources[other] == shape
                and gap < min(ahead[index].get(shape, REACH) + 0.3, _TOUCH)
            ):
                ours, theirs = chosen[index][0].line, chosen[other][0].line
                turn = _course(ours[::-1]) * _course(theirs).conjugate()
                if abs(turn.real) < 0.5 * abs(turn):
                    targets[index] = other
    return {
        k: Link(
            groups[k], route, followed(k, sources), followed(k, targets), min(a.margin, b.margin), near[k]
        )
        for k, (route, a, b) in chosen.items()
    }


def _course(line: Line) -> complex:
    """Return the way that a line sets out, past any hook."""
    return next((z for z in line if abs(z - line[0]) > _TOUCH), line[-1]) - line[0]


def _host_of(index: int, links: Mapping[int, Link]) -> int | None:
    """Return the connector that this one is only a part of, if any."""
    part = links[index]
    ends, is_scrap = (part.source, part.target), length(part.route.line) < _SCRAP
    for _, other in sorted((gap, k) for k, gap in part.near.items() if k in links and gap < _TOUCH):
        theirs = links[other].source, links[other].target
        is_twin = (
            ends == theirs and None not in ends and (is_scrap or min(part.margin, links[other].margin) < 0.6)
        )
        completes = any(ends[side] is None is theirs[1 - side] for side in (0, 1)) and ends != theirs
        if (
            is_twin
            or completes
            or (is_scrap and (None in ends or part.source == part.target or part.margin < 0.3))
        ):
            return other
    return None
