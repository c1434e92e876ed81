"""Give every connector its route and its ends, and mend those that were found in pieces."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Run, Runs, joined
from fastsketch.parse.connectors.ends import (
    FIRST_CONNECTOR,
    HEAD,
    SAME,
    TAIL,
    Ends,
    EndScorer,
    describe_ends,
)
from fastsketch.parse.connectors.lines import Lines
from fastsketch.parse.connectors.routes import Route

_FAINT = 0.01
_ODDS_TO_MEND = 3.0
_SUSPICION = 100
"""How much more readily a connector is mended if it is a twin, a loop or loose at one end."""
Readings = list[tuple[float, int]]
"""What one end may join, each with its probability: a shape, a connector whose end it shares, or -1."""


class Link(NamedTuple):
    ink: Runs
    route: Route
    source: int | None
    target: int | None
    score: float
    """The probability that both ends are right."""


def link(lines: Lines, group_count: int, scorer: EndScorer) -> dict[int, Link]:
    """Return the connectors, by the index of their group. Those split off count on from `group_count`."""
    if not (routes := lines.routes()):
        return {}
    if strays := [route.strays for route in routes.values() if route.strays]:
        moved = {stroke: owner for owner, own in enumerate(strays, group_count) for stroke in own}
        lines = lines._replace(owners=[moved.get(k, owner) for k, owner in enumerate(lines.owners)])
        routes = lines.routes()
    links, ends, odds = _linked(lines, routes, scorer)
    if hosts := _hosts(links, ends, odds):
        lines = lines._replace(owners=[hosts.get(k, k) for k in lines.owners])
        links = _linked(lines, lines.routes(), scorer)[0]
    return links


def _linked(
    lines: Lines, routes: Mapping[int, Route], scorer: EndScorer
) -> tuple[dict[int, Link], Ends, NDArray[np.float64]]:
    ends = describe_ends(lines, routes)
    odds = np.exp(scorer(ends), dtype=float)
    return _likeliest(lines, routes, ends, odds), ends, odds


def _ways(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the odds that each connector runs from its first end, and from its second."""
    totals = odds.sum(axis=2)
    return totals[..., TAIL] * totals[:, ::-1, HEAD]


def _hosts(links: Mapping[int, Link], ends: Ends, odds: NDArray[np.float64]) -> dict[int, int]:
    """Return, for each connector that is only a part of another, that other."""
    same = odds[:, :, FIRST_CONNECTOR:, SAME] / _ways(odds).sum(axis=1)[:, None, None]
    rows, sides, slots = (same > _ODDS_TO_MEND / _SUSPICION).nonzero()
    others, connectors = ends.groups[rows, sides, slots + FIRST_CONNECTOR].tolist(), list(links)
    hosts: dict[int, int] = {}
    placed = set()
    for chance, row, other in sorted(
        zip(same[rows, sides, slots].tolist(), rows.tolist(), others, strict=True)
    )[::-1]:
        if other < 0:
            continue
        index = connectors[row]
        ours, theirs = links[index], links[other]
        shorter = index if ours.route.length < theirs.route.length else other
        pair = ours.source, ours.target
        is_suspect = None in pair or pair[0] == pair[1] or pair == (theirs.source, theirs.target)
        # A scrap at a junction joins one connector only, or it would weld them all together.
        if (is_suspect or chance > _ODDS_TO_MEND) and shorter not in placed:
            placed.add(shorter)
            whole, part = sorted(hosts.get(k, k) for k in (index, other))
            if part != whole:
                hosts = {k: whole if host == part else host for k, host in hosts.items()} | {part: whole}
    return hosts


def _likeliest(
    lines: Lines, routes: Mapping[int, Route], ends: Ends, odds: NDArray[np.float64]
) -> dict[int, Link]:
    runs: dict[int, list[Run]] = {}
    for owner, run in zip(lines.owners, lines.runs, strict=True):
        runs.setdefault(owner, []).append(run)
    ways = _ways(odds)
    starts, rows = ways.argmax(axis=1), np.arange(len(ways))
    directions = (ways[rows, starts] / ways.sum(axis=1)).tolist()
    sources, targets = (
        _resolved(list(routes), ends.groups[rows, end], odds[rows, end, :, role])
        for end, role in ((starts, TAIL), (1 - starts, HEAD))
    )
    return {
        k: Link(
            joined(runs[k]),
            route.backward() if start else route,
            source,
            target,
            direction * leaves * arrives,
        )
        for (k, route), start, direction, (source, leaves), (target, arrives) in zip(
            routes.items(), starts.tolist(), directions, sources, targets, strict=True
        )
    }


def _resolved(
    connectors: list[int], groups: NDArray[np.intp], odds: NDArray[np.float64]
) -> list[tuple[int | None, float]]:
    """Return the shape that each end leads to, directly or along other connectors, and its probability."""
    shares = odds / odds.sum(axis=1, keepdims=True)
    rows, slots = (shares > _FAINT).nonzero()
    readings: dict[int, Readings] = {connector: [] for connector in connectors}
    for row, share, group in zip(
        rows.tolist(), shares[rows, slots].tolist(), groups[rows, slots].tolist(), strict=True
    ):
        readings[connectors[row]].append((share, group))
    found = []
    for connector, own in readings.items():
        totals: dict[int, float] = {}
        for share, group in own:
            shape = _followed(group, readings, {connector}) if group in readings else group
            totals[shape] = totals.get(shape, 0) + share
        shape = max(totals, key=totals.__getitem__)
        found.append((None if shape < 0 else shape, totals[shape]))
    return found


def _followed(at: int, readings: Mapping[int, Readings], seen: set[int]) -> int:
    while at in readings:
        seen.add(at)
        at = max((reading for reading in readings[at] if reading[1] not in seen), default=(0, -1))[1]
    return at
