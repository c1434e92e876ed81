"""Scored groups of strokes, and the edits that later strokes make to them."""

from collections.abc import Iterator, Sequence
from itertools import islice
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
MOST_EDITORS = 32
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
    # The power breaks a tie between a shape and its parts, which are often shapes too.
    return sum(strokes.lengths[k] for k in group) ** 1.05 * log(odds)


def edited(strokes: Strokes, shapes: list[Shape], detector: EditDetector) -> list[Shape]:
    """Merge each edit with its shape, best first, and drop the groups that overlap the result."""
    # Real drawings need far fewer tries than this; a heap of overlapping strokes would need millions.
    waiting, tries_left = shapes, 60 + len(strokes) // 2
    plain = {shape.members: shape for shape in shapes}
    while waiting:
        olds = sorted(waiting, key=lambda shape: -shape.weight)
        tries = list(
            islice(((old, new) for old in olds for new in _editors(strokes, old.members)), tries_left)
        )
        tries_left -= len(tries)
        tries = [
            (old, new) for old, new in tries if not _is_one_shape(old, plain.get(old.members.union(new)))
        ]
        edits = [edit for old, new in tries if (edit := _edit(strokes, old, new, detector))]
        waiting = []
        merged: dict[int, Members] = {}
        for edit in sorted(edits, key=lambda edit: -edit.weight * edit.chance**0.1):
            if merged.keys().isdisjoint(edit.members):
                waiting.append(edit)
                merged.update(dict.fromkeys(edit.members, edit.members))
        shapes = [s for s in shapes if all(s.members > merged[k] for k in s.members if k in merged)] + waiting
    return shapes


def _is_one_shape(old: Shape, both: Shape | None) -> bool:
    """Whether old and new ink are plainly another shape, drawn in stages: a cone starts as a triangle."""
    return both is not None and both.ranking[0].score > 0.9 and both.ranking[0].label != old.ranking[0].label


def _editors(strokes: Strokes, old: Members) -> Iterator[list[int]]:
    """Yield the runs of later strokes that lie on a shape and may edit it."""
    box = strokes.box(old)
    size = box.diagonal
    later = strokes.within(box, 0.4 * size, max(old) + 1)
    editors = list(islice((k for k in later if strokes.sizes[k] > 0.1 * size), MOST_EDITORS))
    for first in range(len(editors)):
        for past in range(first + 1, min(first + MOST_NEW_STROKES, len(editors)) + 1):
            new = editors[first:past]
            if new[-1] - new[0] >= len(new) + 2:
                break
            if _may_edit(strokes, old, new, size):
                yield new


def _edit(strokes: Strokes, old: Shape, new: list[int], detector: EditDetector) -> Shape | None:
    edit = detector(old.ranking[0].label, old.ink, strokes.of(new))
    if edit is None:
        return None
    scores = detector.scorer.scores_of(edit.ink)
    best = Match(edit.label, scores.item(detector.scorer.labels.index(edit.label)))
    ranking = (best, *(match for match in detector.scorer.ranking(scores) if match.label != edit.label))
    members = old.members.union(new)
    return Shape(
        members, ranking, edit.score, edit.ink, _weight(strokes, members, 1 / detector.scorer.threshold)
    )


def _may_edit(strokes: Strokes, old: Members, new: list[int], size: float) -> bool:
    """An edit is a figure about as large as the shape, or it closes on the shape at every end."""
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
