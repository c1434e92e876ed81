"""The locator of a taught domain: taught symbols from the finder, and the rest from a built-in domain."""

from dataclasses import dataclass, replace

from fastsketch.diagram import Match
from fastsketch.domains.domain import resolve
from fastsketch.domains.teaching.course import Course
from fastsketch.domains.teaching.placing import leads_to
from fastsketch.ink.segments import segment
from fastsketch.ink.strokes import Stroke, cut
from fastsketch.kernels._polylines import length_over_diagonal
from fastsketch.parse.findings import is_symbol
from fastsketch.parse.settled import decided_groups, overruled, settled_ink, shares_ink
from fastsketch.parse.stages import MARK, WRITING, Group, Region
from fastsketch.parse.taught.network import Table
from fastsketch.symbols.scorer import MOST_MATCHES


@dataclass(frozen=True, eq=False)
class TaughtLocator:
    course: Course
    threshold: float = 0.4
    """How sure the finder must be of a symbol, from 0 to 1."""

    def __call__(self, region: Region) -> list[Group]:
        course, likely = self.course, self._likely(region)
        found = [group for group in likely if _sureness(group) > self.threshold]
        decided = decided_groups(region, self._rank)
        if course.base is None:
            writing = _writing(region, found + decided)
            written = [run for group in writing for run in group.ink]
            # What may be a symbol must not pass for wire: it would join its inputs to its outputs unseen.
            unclear = [
                Group(group.ink, (Match(MARK, 1.0), group.ranking[0]))
                for group in likely
                if _sureness(group) <= self.threshold and not shares_ink(group.ink, written)
            ]
            return overruled(writing, found + decided) + unclear
        unnamed = (replace(d, label=None) if course.is_new(d.label or "") else d for d in region.decisions)
        groups = course.base.locator(Region(region.strokes, tuple(unnamed)))
        winners = [group for group in found if self._beats(region, group, groups)]
        return overruled(groups, winners + [group for group in decided if course.is_new(group.label)])

    def _likely(self, region: Region) -> list[Group]:
        """Return the finder's symbols, with those that fall a little short of the threshold."""
        course, segments, groups = self.course, segment(region.strokes, region.decisions), []
        for members, chances in course.finder().find(
            segments, segments.within(settled_ink(region)), 0.6 * self.threshold
        ):
            ink = segments.ink(members)
            if chances.max() < 0.95 * chances.sum():
                scores = course.second_opinion(cut(region.strokes, ink))
                blended = chances * (scores / (scores.sum() + 1e-30) + 1e-4) ** 0.35
                chances = blended * (chances.sum() / blended.sum())
            groups.append(Group(ink, _ranking(tuple(course.lessons), chances)))
        return groups

    def _rank(self, strokes: list[Stroke]) -> list[Match]:
        """Rank the labels for ink that is known to be a symbol."""
        if self.course.base and (ranking := self.course.classify(strokes)):
            return ranking
        return self.course.recogniser.name_symbol(strokes)

    def _beats(self, region: Region, taught: Group, groups: list[Group]) -> bool:
        """Tell whether a taught symbol should stand against what the base made of its ink."""
        rivals = [group for group in groups if is_symbol(group) and shares_ink(group.ink, taught.ink)]
        if [rival.label for rival in rivals] == [taught.label]:
            return False
        doubt = max((rival.ranking[0].score for rival in rivals), default=0.0)
        return self.course.outweighs(cut(region.strokes, taught.ink), _sureness(taught) - 0.25 * doubt)


def _sureness(group: Group) -> float:
    return sum(match.score for match in group.ranking)


def _writing(region: Region, symbols: list[Group]) -> list[Group]:
    """Ask the circuits network, which has seen far more real writing among wires than any lesson holds.

    It does not know these symbols, so a plain line that ends on one is a wire whatever it says.
    """
    blocks = [
        group for group in resolve("circuits").locator(Region(region.strokes)) if group.label == WRITING
    ]
    lines = [
        run
        for block in blocks
        for run in block.ink
        if length_over_diagonal(*cut(region.strokes, [run])) < 1.6
    ]
    leads = {lines[end // 2] for end in leads_to(region, lines, symbols)}
    kept = (
        block._replace(ink=tuple(run for run in block.ink if run not in leads), links=()) for block in blocks
    )
    return [block for block in kept if block.ink]


def _ranking(labels: tuple[str, ...], chances: Table) -> tuple[Match, ...]:
    scores = chances.tolist()
    best = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:MOST_MATCHES]
    return tuple([Match(labels[k], round(min(scores[k], 1.0), 3)) for k in best])
