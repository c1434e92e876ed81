"""Wu 2014's full sketch recognition: candidates, edits, then selection."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from fastsketch.errors import InkError
from fastsketch.ink.strokes import cut, joined, whole, without
from fastsketch.parse.findings import ungrouped
from fastsketch.parse.selection import select
from fastsketch.parse.settled import decided_groups, settled_ink
from fastsketch.parse.stages import Group, Locator, Region
from fastsketch.parse.wu.candidates import candidates
from fastsketch.parse.wu.greedy import greedy_backward
from fastsketch.parse.wu.shapes import Shape, edited, scored
from fastsketch.parse.wu.strokes import Strokes
from fastsketch.parse.wu.writing import among_writing, labels_of
from fastsketch.symbols.edits import EditDetector
from fastsketch.symbols.scorer import Scorer
from fastsketch.symbols.stencil import Stencil

MOST_MISFIT = 0.06
"""Ink that is further than this from its fitted outline, over its diagonal, is a blob and no shape."""


@dataclass(frozen=True)
class WuLocator:
    scorer: Scorer
    stencil: Stencil
    detector: EditDetector
    background: Locator | None = None
    """Finds the writing and the connectors. With none, all other ink is connectors, as in the paper."""
    editing: bool = True
    """False is the paper's FullFramework baseline."""
    selection: Literal["belief", "greedy-backward"] = "belief"
    """`greedy-backward` is the paper's other baseline, and handles no edits."""
    most_strokes: int = 10
    """The longest run in time that is a candidate; a closed figure may have three times as many."""

    def __post_init__(self) -> None:
        if self.selection not in ("belief", "greedy-backward"):
            raise InkError(f"there is no selection {self.selection!r}; choose from belief, greedy-backward")

    def __call__(self, region: Region) -> list[Group]:
        named = decided_groups(region, self.scorer.name_symbol)
        decided = [self._placed(region, group) for group in named]
        struck = tuple(decision for decision in region.decisions if decision.kind == "not-symbol")
        others = cache(lambda: self.background(Region(region.strokes, struck)) if self.background else [])
        runs = without(whole(region.strokes), settled_ink(region))
        if len(runs) > 3:
            runs = without(runs, labels_of(region, others()))
        shapes = [
            Group(joined(runs[k] for k in members), ranking, geometry=self.stencil.fit(ranking[0].label, ink))
            for members, ranking, _, ink, _ in (
                self._shapes(Strokes(cut(region.strokes, runs))) if runs else ()
            )
        ]
        if not ungrouped(region, shapes + decided):
            return shapes + decided
        return among_writing(region, shapes, decided, others(), self.stencil)

    def _shapes(self, strokes: Strokes) -> list[Shape]:
        if self.selection == "greedy-backward":
            return greedy_backward(strokes, self.scorer, self.most_strokes)
        shapes = scored(strokes, candidates(strokes, self.most_strokes), self.scorer)
        shapes = [shape for shape in shapes if self._is_whole(strokes, shape)]
        if self.editing:
            shapes = edited(strokes, shapes, self.detector)
        return [shapes[k] for k in select([s.members for s in shapes], [s.weight for s in shapes])]

    def _is_whole(self, strokes: Strokes, shape: Shape) -> bool:
        """Whether a shape is closed, fits its outline, and has no small stroke that strays from it."""
        is_open = strokes.loose_end(shape.members) is not None
        if is_open and shape.chance < 0.8 and not self.stencil[shape.ranking[0].label].is_open:
            return False
        size = strokes.box(shape.members).diagonal
        small = strokes.of(k for k in shape.members if strokes.sizes[k] < 0.3 * size)
        return self.stencil.misfit(shape.ranking[0].label, shape.ink, small) < MOST_MISFIT

    def _placed(self, region: Region, group: Group) -> Group:
        if group.geometry is not None or group.label not in self.stencil.outlines:
            return group
        return group._replace(geometry=self.stencil.fit(group.label, cut(region.strokes, group.ink)))
