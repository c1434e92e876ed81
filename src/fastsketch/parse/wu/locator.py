"""Wu 2014's full sketch recognition: candidates, edits, then selection."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from fastsketch.diagram import Match
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Runs, cut, joined, whole, without
from fastsketch.parse.findings import ungrouped
from fastsketch.parse.selection import select
from fastsketch.parse.settled import decided_groups, settled_ink
from fastsketch.parse.stages import Group, Locator, Region
from fastsketch.parse.wu.candidates import candidates
from fastsketch.parse.wu.greedy import greedy_backward
from fastsketch.parse.wu.shapes import Shape, edited, scored
from fastsketch.parse.wu.strokes import Strokes
from fastsketch.parse.wu.writing import among_writing
from fastsketch.symbols.edits import EditDetector
from fastsketch.symbols.idm import Batch
from fastsketch.symbols.scorer import Scorer
from fastsketch.symbols.stencil import Stencil


@dataclass(frozen=True)
class WuLocator:
    scorer: Scorer
    stencil: Stencil
    detector: EditDetector
    background: Locator | None = None
    """Finds the writing and the connectors. With none, all ink but the shapes is connectors, as in the paper."""
    editing: bool = True
    """False is the paper's FullFramework baseline."""
    selection: Literal["belief", "greedy-backward"] = "belief"
    """`greedy-backward` is the paper's other baseline, and handles no edits."""
    most_strokes: int = 10
    """The longest run of strokes in time that is a candidate; a closed figure may have three times as many."""

    def __post_init__(self) -> None:
        if self.selection not in ("belief", "greedy-backward"):
            raise InkError(f"there is no selection {self.selection!r}; choose from belief, greedy-backward")

    def __call__(self, region: Region) -> list[Group]:
        decided = [
            self._placed(region, group) for group in decided_groups(region, partial(self._rank, region))
        ]
        runs = without(whole(region.strokes), settled_ink(region))
        shapes = [
            Group(joined(runs[k] for k in members), ranking, geometry=self.stencil.fit(ranking[0].label, ink))
            for members, ranking, _, ink, _ in (
                self._shapes(Strokes(cut(region.strokes, runs))) if runs else ()
            )
        ]
        groups = [*shapes, *decided]
        if self.background is None or not ungrouped(region, groups):
            return groups
        struck = tuple(decision for decision in region.decisions if decision.kind == "not-symbol")
        return among_writing(
            region, shapes, decided, self.background(Region(region.strokes, struck)), self.stencil
        )

    def _shapes(self, strokes: Strokes) -> list[Shape]:
        if self.selection == "greedy-backward":
            return greedy_backward(strokes, self.scorer, self.most_strokes)
        shapes = scored(strokes, candidates(strokes, self.most_strokes), self.scorer)
        shapes = [
            s for s in shapes if len(s.ink) == 1 or self.stencil.holds(s.ranking[0].label, s.ink, s.ink)
        ]
        if self.editing:
            shapes = edited(strokes, shapes, self.detector)
        return [shapes[k] for k in select([s.members for s in shapes], [s.weight for s in shapes])]

    def _rank(self, region: Region, ink: Runs) -> list[Match]:
        """The user says that this is a shape, so the scores are shared among the labels."""
        scores = self.scorer.scores(Batch.of_symbols([cut(region.strokes, ink)]))[0]
        return self.scorer.ranking(scores / max(scores.sum(), 1e-30))

    def _placed(self, region: Region, group: Group) -> Group:
        if group.geometry is not None or group.label not in self.stencil.outlines:
            return group
        return group._replace(geometry=self.stencil.fit(group.label, cut(region.strokes, group.ink)))
