"""Finding a circuit's labels among its writing, and among strays: strokes taken for wires or marks."""

from collections import defaultdict
from math import inf
from typing import NamedTuple

from fastsketch.diagram import Diagram
from fastsketch.domains.circuits.labels import REMARK, Reading, read_label
from fastsketch.ink.strokes import Run, Runs, Stroke, joined
from fastsketch.text.grouping import Members, group_strokes
from fastsketch.text.lines import Extent, extents, letter_height, union

REACH = 3
"""How many strokes before or after some writing a stray piece of it may be."""
STRAY_SENSE = 0.5
"""The weight of leaving strays as they are."""
REMARK_STROKE = 0.25
"""What each further stroke leaves of a remark's weight. Without it, scribble would swallow a value nearby."""


class Label(NamedTuple):
    ink: Runs
    box: Extent
    height: float
    """Of its letters."""
    reading: Reading
    wholeness: float
    """The chance that it has the right strokes."""


class Piece(NamedTuple):
    """What one stroke may give to a label."""

    stroke: int
    ink: Runs
    points: Stroke
    is_stray: bool


def find_labels(diagram: Diagram) -> list[Label]:
    """Regroup the unread writing, and read each group. Every run of it is in one label."""
    pieces = _pieces(diagram)
    if not pieces:
        return []
    boxes = extents([piece.points for piece in pieces])

    def reading(members: Members) -> Reading | None:
        is_writing = not all(pieces[index].is_stray for index in members)
        return read_label([pieces[index].points for index in members]) if is_writing else None

    def sense(members: Members) -> float:
        found = reading(members)
        return found.sense + REMARK * REMARK_STROKE ** (len(members) - 1) if found else STRAY_SENSE

    doubts = [_doubt(index, pieces, boxes) if piece.is_stray else 0.0 for index, piece in enumerate(pieces)]
    labels = []
    for members, chance in group_strokes(boxes, [piece.stroke for piece in pieces], doubts, sense):
        if found := reading(members):
            ink, own = tuple(run for i in members for run in pieces[i].ink), [boxes[i] for i in members]
            labels.append(Label(ink, union(own), letter_height(own) or 1.0, found, chance))
    return labels


def _pieces(diagram: Diagram) -> list[Piece]:
    written: dict[int, list[Run]] = defaultdict(list)
    for run in joined(run for text in diagram.text if text.text is None for run in text.ink):
        if run[2] > run[1]:
            written[run[0]].append(run)
    pieces = []
    for stroke, runs in written.items():
        points, first, past = diagram.strokes[stroke], runs[0][1], runs[-1][2]
        # A stroke that is mostly writing is read whole, whatever became of the rest of it.
        pieces.append(
            Piece(
                stroke, tuple(runs), points if 2 * (past - first) > len(points) else points[first:past], False
            )
        )
    near = {stroke + step for stroke in written for step in range(-REACH, REACH + 1)}.difference(written)
    loose = (
        run for run in (*diagram.leftover, *(r for wire in diagram.wires for r in wire.ink)) if run[0] in near
    )
    for stroke, first, past in joined(loose):
        if 0 < past - first == len(diagram.strokes[stroke]):
            pieces.append(Piece(stroke, ((stroke, first, past),), diagram.strokes[stroke], True))
    return sorted(pieces, key=lambda piece: piece.stroke)


def _doubt(index: int, pieces: list[Piece], boxes: list[Extent]) -> float:
    """Return the log odds against a stray being writing: a decimal point, a sign, a bar or a 1."""
    nearby = range(max(index - REACH, 0), min(index + REACH + 1, len(pieces)))
    writing = [other for other in nearby if not pieces[other].is_stray]
    box, height = boxes[index], letter_height([boxes[other] for other in writing])
    if max(box.height, box.width / 1.5) > 2 * height:
        return inf
    touching = sum(abs(pieces[other].stroke - pieces[index].stroke) == 1 for other in writing)
    is_like_a_letter = box.height > max(0.6 * height, box.width) and box.height < 1.6 * height
    return (7.0, 6.0, 2.5)[touching] - 1.5 * is_like_a_letter
