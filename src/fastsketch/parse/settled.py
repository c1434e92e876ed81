"""Ink whose meaning is settled, by the user or by a surer locator, and what that leaves for the rest."""

from collections.abc import Callable, Iterable, Sequence

from fastsketch.diagram import Match
from fastsketch.ink.strokes import Run, Runs, Stroke, cut, joined, without
from fastsketch.parse.findings import is_symbol
from fastsketch.parse.stages import Group, Region


def settled_ink(region: Region) -> Runs:
    """Return the ink that the user has called a symbol, or no symbol."""
    return joined(run for d in region.decisions if d.kind in ("symbol", "not-symbol") for run in d.ink)


def decided_groups(region: Region, rank: Callable[[list[Stroke]], list[Match]]) -> list[Group]:
    """Return a group for each symbol that the user decided on. Of two that share ink, the later stands."""
    groups: list[Group] = []
    for decision in reversed(region.decisions):
        ink = joined(decision.ink)
        if decision.kind == "symbol" and ink and not any(shares_ink(ink, group.ink) for group in groups):
            ranking = rank(cut(region.strokes, ink))
            if decision.label is not None:
                ranking = [
                    Match(decision.label, 1.0),
                    *(Match(m.label, 0.0) for m in ranking if m.label != decision.label),
                ]
            placing = decision.variant, decision.geometry, decision.pins
            groups.append(Group(ink, tuple(ranking), *placing, certainty=1.0 * bool(decision.pins)))
    return groups[::-1]


def shares_ink(a: Iterable[Run], b: Sequence[Run]) -> bool:
    """Tell whether the runs have more in common than a cut point."""
    return any(
        s == t and min(past, end) - max(first, start) >= min(2, past - first, end - start)
        for s, first, past in a
        for t, start, end in b
    )


def overruled(groups: Sequence[Group], winners: Sequence[Group]) -> list[Group]:
    """Return `groups` less the ink of `winners`, then the winners. A symbol that loses ink is dropped."""
    if not winners:
        return list(groups)
    taken = joined(run for winner in winners for run in winner.ink)
    places: dict[int, int] = {}
    kept: list[Group] = []
    for index, group in enumerate(groups):
        ink = without(group.ink, taken) if shares_ink(group.ink, taken) else group.ink
        if ink == group.ink or (ink and not is_symbol(group)):
            places[index] = len(kept)
            kept.append(group._replace(ink=ink))
    heirs = {
        index: len(kept) + place
        for index, group in enumerate(groups)
        if index not in places and is_symbol(group)
        for place, winner in enumerate(winners)
        if shares_ink(group.ink, winner.ink)
    }
    places |= heirs
    relinked = (
        group._replace(
            links=tuple((role, places[to], score) for role, to, score in group.links if to in places)
        )
        for group in kept
    )
    return [*relinked, *winners]
