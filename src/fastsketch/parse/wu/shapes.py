"""Scored groups of strokes, and the edits that later strokes make to them."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from fastsketch.diagram import Match
from fastsketch.ink.strokes import Stroke
from fastsketch.parse.wu.candidates import Members
from fastsketch.parse.wu.strokes import Strokes
from fastsketch.symbols.edits import EditDetector
from fastsketch.symbols.idm import Batch
from fastsketch.symbols.scorer import Scorer

MOST_NEW_STROKES = 6
MOST_EDITORS = 16
"""Later strokes on one shape that are tried as edits of it."""
_CHUNK = 1024


class Shape(NamedTuple):
    members: Members
    ranking: tuple[Match, ...]
    chance: float
    """That it is any shape at all."""
    ink: list[Stroke]
    """What draws it now; after an edit, that is less than all its strokes."""
    weight: float
    """What it gains over leaving its ink unexplained."""


def scored(strokes: Strokes, groups: Sequence[Members], scorer: Scorer) -> list[Shape]:
    """Return the groups that the scorer takes for shapes."""
    shapes, packed = [], Batch.of_groups(strokes.ink, [sorted(group) for group in groups])
    for first in range(0, len(groups), _CHUNK):
        scores = scorer.scores(packed._replace(groups=packed.groups[first : first + _CHUNK]))
        for group, row, chance in zip(groups[first:], scores, scores.sum(axis=1).tolist(), strict=False):
            if chance > scorer.threshold:
                weight = _weight(strokes, group, chance / scorer.threshold)
                shapes.append(Shape(group, tuple(scorer.ranking(row)), chance, strokes.of(group), weight))
    return shapes


def _weight(strokes: Strokes, group: Members, odds: float) -> float:
    """Strokes count by length, where the paper counts each as one, so that a speck cannot tip a choice."""
    return sum(strokes.lengths[k] for k in group) * log(odds)


def edited(strokes: Strokes, shapes: list[Shape], detector: EditDetector) -> list[Shape]:
    """Merge each edit with the shape that it edits, best first, and drop the groups that overlap the result."""
    waiting = shapes
    while waiting:
        edits = [edit for shape in waiting for edit in _edits_of(strokes, shape, detector)]
        waiting = []
        for edit in sorted(edits, key=lambda edit: -edit.weight):
            if all(edit.members.isdisjoint(made.members) for made in waiting):
                waiting.append(edit)
                shapes = [s for s in shapes if s.members > edit.members or s.members.isdisjoint(edit.members)]
        shapes = shapes + waiting
    return shapes


def _edits_of(strokes: Strokes, old: Shape, detector: EditDetector) -> Iterator[Shape]:
    box, label = strokes.box(old.members), old.ranking[0].label
    size = box.diagonal
    editors = [
        k
        for k in range(max(old.members) + 1, len(strokes))
        if strokes.sizes[k] > 0.1 * size and box.holds(strokes.boxes[k], 0.4 * size)
    ][-MOST_EDITORS:]
    for first in range(len(editors)):
        for past in range(first + 1, min(first + MOST_NEW_STROKES, len(editors)) + 1):
            new = editors[first:past]
            if new[-1] - new[0] >= len(new) + 2:
                break
            members = old.members.union(new)
            if not _may_edit(strokes, old.members, new, size):
                continue
            if edit := detector(label, old.ink, strokes.of(new)):
                ranking = (
                    Match(edit.label, edit.score),
                    *(Match(m.label, 0.0) for m in old.ranking[:1] if m.label != edit.label),
                )
                weight = _weight(
                    strokes, members, 1 + max(edit.score / detector.no_edit, 1 / detector.scorer.threshold)
                )
                yield Shape(members, ranking, edit.score, edit.ink, weight)


def _may_edit(strokes: Strokes, old: Members, new: list[int], size: float) -> bool:
    """An edit is a figure of its own that is as large as the shape, or it closes on the shape at every end."""
    if strokes.loose_end(new) is None and strokes.box(new).diagonal > 0.5 * size:
        return True
    gaps = [
        min((gap for other, gap in end.items() if other in old or other in new), default=size)
        for stroke in new
        for end in strokes.rests[stroke]
    ]
    on_old = sum(
        end.get(other, size) < 0.1 * size for stroke in new for end in strokes.rests[stroke] for other in old
    )
    return max(gaps) < 0.12 * size and on_old >= 2
