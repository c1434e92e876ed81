"""Cutting a block of handwriting into its lines."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Stroke
from fastsketch.kernels._trace import stroke_table

CORE = 0.9
"""Half the height of a stroke's core, in standard deviations of its ink. The cores of one line overlap."""
SMALL = 0.4
"""Below this share of a letter's height, a stroke is a dot or a bar, and starts no line."""


class Extent(NamedTuple):
    """Where a stroke lies."""

    left: float
    top: float
    right: float
    bottom: float
    length: float
    middle: float
    """The mean height of its ink."""
    spread: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


def packed(strokes: Sequence[Stroke]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return all the points, and where each stroke starts and the last one ends. None may be empty."""
    starts = np.cumsum([0, *map(len, strokes)], dtype=np.intp)
    return np.concatenate([stroke[:, :2] for stroke in strokes]), starts


def extents(strokes: Sequence[Stroke]) -> list[Extent]:
    return list(map(Extent._make, stroke_table(*packed(strokes)).tolist()))


def letter_height(boxes: Sequence[Extent]) -> float:
    """Return the usual height of the strokes that are not dots or bars."""
    tall = [box.height for box in boxes if box.height > 0.25 * box.width] or [box.width for box in boxes]
    least = 0.25 * max(tall)
    return median(height for height in tall if height >= least)


def fractions(boxes: Sequence[Extent], height: float) -> list[list[int]]:
    """Return the strokes of each stacked fraction, bar first. Its parts are written one after the other."""
    found = []
    for index, bar in enumerate(boxes):
        if bar.height > 0.4 * bar.width or bar.width < SMALL * height:
            continue
        above: list[int] = []
        below: list[int] = []
        for others in (range(index - 1, -1, -1), range(index + 1, len(boxes))):
            for other in others:
                box, slack = boxes[other], 0.25 * height
                inside = bar.left - slack < (box.left + box.right) / 2 < bar.right + slack
                if not inside or abs(box.middle - bar.middle) > 2.2 * height:
                    break
                if box.top + 0.2 * box.height < bar.middle < box.bottom - 0.2 * box.height:
                    break
                (above if box.middle < bar.middle else below).append(other)
        if all(any(boxes[other].height > SMALL * height for other in side) for side in (above, below)):
            found.append([index, *above, *below])
    return found


def split_lines(strokes: Sequence[Stroke]) -> list[list[int]]:
    """Return the indices of each line's strokes, top line first. A stacked fraction stays in its line."""
    boxes = extents(strokes)
    height = letter_height(boxes)
    for bar, *parts in fractions(boxes, height):
        for part in (bar, *parts):
            boxes[part] = boxes[part]._replace(middle=boxes[bar].middle, spread=0.3 * height)
    letters = [index for index, box in enumerate(boxes) if box.height >= SMALL * height]
    lines = _join_rows(_rows(letters, boxes), boxes, height)
    if len(lines) < 2:
        return [list(range(len(boxes)))]
    line_of = {index: line for line in lines for index in line}
    for index, box in enumerate(boxes):
        if index not in line_of:
            line_of[min(letters, key=lambda other: _remoteness(box, boxes[other], index - other))].append(index)
    return [sorted(line) for line in lines]


def _rows(letters: list[int], boxes: Sequence[Extent]) -> list[list[int]]:
    """Chain the strokes from left to right, each to the row whose last strokes are level with it."""
    rows: list[list[int]] = []
    for index in sorted(letters, key=lambda index: boxes[index].left):
        box = boxes[index]
        gaps = [min(_core_gap(box, boxes[other]) for other in row[-3:]) for row in rows]
        if gaps and min(gaps) < 0:
            rows[gaps.index(min(gaps))].append(index)
        else:
            rows.append([index])
    return rows


def _core_gap(a: Extent, b: Extent) -> float:
    return abs(a.middle - b.middle) - CORE * (a.spread + b.spread)


def _join_rows(rows: list[list[int]], boxes: Sequence[Extent], height: float) -> list[list[int]]:
    """Join rows that are too close to be two lines, or that sit side by side, as a subscript does."""
    lines: list[list[int]] = []
    for row in sorted(rows, key=lambda row: _level(row, boxes)):
        if lines and not _are_stacked(lines[-1], row, boxes, height):
            lines[-1] += row
        else:
            lines.append(row)
    return lines


def _level(row: list[int], boxes: Sequence[Extent]) -> float:
    return median(boxes[index].middle for index in row)


def _are_stacked(upper: list[int], lower: list[int], boxes: Sequence[Extent], height: float) -> bool:
    drop = _level(lower, boxes) - _level(upper, boxes)
    spans = [(min(boxes[i].left for i in row), max(boxes[i].right for i in row)) for row in (upper, lower)]
    (left, right), (lower_left, lower_right) = spans
    shared = min(right, lower_right) - max(left, lower_left)
    if shared < 0.3 * min(right - left, lower_right - lower_left) and lower_right > right:
        return False
    # The hook of a question mark, or half of a letter, is one narrow stroke above another.
    is_scrap = min(right - left, lower_right - lower_left) < 1.2 * height
    return drop > (1.6 if is_scrap else 1.0) * height


def _remoteness(mark: Extent, letter: Extent, strokes_apart: int) -> float:
    """How unlikely a dot or a bar is to go with a letter. One written just before or after is likelier."""
    across = max(letter.left - mark.right, mark.left - letter.right, 0)
    return (0.5 * across + abs(mark.middle - letter.middle)) * (0.4 if abs(strokes_apart) < 3 else 1)
