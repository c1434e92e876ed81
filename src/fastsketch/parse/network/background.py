"""What becomes of the pieces that no symbol took."""

import numpy as np

from fastsketch.diagram import Match
from fastsketch.kernels import _merging
from fastsketch.parse.network.answers import Labels
from fastsketch.parse.network.model import BACKGROUND, FIRST_SYMBOL, Votes
from fastsketch.parse.network.regions import CutRegion
from fastsketch.parse.stages import LINE, MARK, Group

Held = tuple[Group, list[int]]
"""A group and its pieces."""
_LINE, _MARK = BACKGROUND.index(LINE), BACKGROUND.index(MARK)
_MARK_ODDS = 12
"""Wire that is taken for a mark breaks its net, and a mark that is taken for wire seldom matters."""
_SAME_OBJECT = np.array([3.0, 1.5, 0.0])


def grouped(
    ink: CutRegion, votes: Votes, labels: Labels, symbols: list[list[int]], barred: set[int]
) -> list[Held]:
    """Group what no symbol took into connectors, writing and marks. Wire needs no groups."""
    graph, shares = ink.graph, np.exp(votes.classes)
    taken = set[int]().union(*symbols)
    if ink.segments and taken.issuperset((shares[:, _LINE] <= 0.5).nonzero()[0].tolist()):
        return []
    kind = shares[:, :FIRST_SYMBOL].argmax(axis=1)
    if ink.segments:
        kind[(kind == _MARK) & (shares[:, _MARK] < _MARK_ODDS * shares[:, _LINE])] = _LINE
    # Ink that looks like a symbol but made none must not pass for wire: it would short the part.
    unexplained = shares[:, :FIRST_SYMBOL].sum(axis=1) < 0.1
    unexplained[list(barred)] = False
    kind[unexplained] = FIRST_SYMBOL
    kind[list(taken)] = -1
    wanted = kind > 0 if ink.segments else kind >= 0
    same = np.where(kind[:, None] == kind[graph.neighbours], votes.edges[..., 0], np.float32(-9))
    levels = _merging.merge(graph.neighbours, same, _SAME_OBJECT)
    kinds, groups = kind.tolist(), []
    for members in _merging.distinct_groups(levels[-1:], wanted.astype(float)):
        if (own := kinds[members[0]]) == FIRST_SYMBOL:
            (guesses,) = labels.rankings(shares[members, FIRST_SYMBOL:].mean(0, keepdims=True))
            ranking: tuple[Match, ...] = (Match(MARK, 1.0), guesses[0])
        else:
            ranking = (Match(BACKGROUND[own], round(shares.item(members[0], own), 3)),)
        groups.append((Group(ink.runs(members), ranking), members))
    return groups


def with_guess(ink: CutRegion, groups: list[Held], pieces: list[int], guess: Match) -> list[Held]:
    """Note that some pieces may be a symbol after all: on their group, or on a new one of wire."""
    for index, (group, members) in enumerate(groups):
        if not set(pieces).isdisjoint(members):
            doubted = group._replace(ranking=(*group.ranking, guess)[:2])
            return [*groups[:index], (doubted, members), *groups[index + 1 :]]
    return [*groups, (Group(ink.runs(pieces), (Match(LINE, 1 - guess.score), guess)), pieces)]
