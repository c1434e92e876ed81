"""Cutting a block of handwriting into its lines."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.strokes import Stroke, offsets_of
from fastsketch.kernels._trace import stroke_table

CORE = 0.9
"""Half the height of a stroke's core, in standard deviations of its ink. The cores of one line overlap."""
SMALL = 0.4
"""Below this share of a letter's height, a stroke is a dot or a bar, and starts no line."""
FRACTION_STROKES = 24
"""The most on one side of a fraction's bar."""
APART = 1.6
"""The least drop from one line to the next, in the sum of their spreads. Bands that touch are at 1.7."""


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

    @property
    def is_bar(self) -> bool:
        return self.height < 0.4 * self.width and self.length < 1.5 * self.width


def packed(strokes: Sequence[Stroke]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return all the points, and where each stroke starts and the last one ends. None may be empty."""
    return np.concatenate([stroke[:, :2] for stroke in strokes]), offsets_of(strokes)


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
        if not bar.is_bar or bar.width < SMALL * height:
            continue
        above: list[int] = []
        below: list[int] = []
        for others in (range(index - 1, -1, -1), range(index + 1, len(boxes))):
            for other in others[:FRACTION_STROKES]:
                box, slack = boxes[other], 0.25 * height
                inside = bar.left - slack < (box.left + box.right) / 2 < bar.right + slack
                if not inside or abs(box.middle - bar.middle) > 2.2 * height:
                    break
                if box.top + 0.2 * box.height < bar.middle < box.bottom - 0.2 * box.height:
                    break
                (above if box.middle < bar.middle else below).append(other)
        if all(any(_is_over(boxes[other], bar, height) for other in side) for side in (above, below)):
            found.append([index, *above, *below])
    return found


def _is_over(box: Extent, bar: Extent, height: float) -> bool:
    """Tell a fraction's digit from a dot, and from the word on the next line."""
    return box.height > SMALL * height and box.width < 1.5 * bar.width


def split_lines(strokes: Sequence[Stroke]) -> list[list[int]]:
    """Return the indices of each line's strokes, top line first. A stacked fraction stays in its line."""
    boxes = extents(strokes)
    height = letter_height(boxes)
    for bar, *parts in fractions(boxes, height):
        for part in (bar, *parts):
            boxes[part] = boxes[part]._replace(middle=boxes[bar].middle, spread=0.3 * height)
    letters = [index for index, box in enumerate(boxes) if box.height >= SMALL * height and not box.is_bar]
    rows = _rows(letters, boxes)
    if len(rows) < 2:
        return [list(range(len(boxes)))]
    row_of = {index: row for row in rows for index in row}
    for index, box in enumerate(boxes):
        if index not in row_of:
            row_of[min(letters, key=lambda other: _remoteness(box, boxes[other], index - other))].append(
                index
            )
    return [sorted(line) for line in _join_rows(rows, boxes)]


def union(boxes: Sequence[Extent]) -> Extent:
    left, top, right, bottom, lengths, _, _ = zip(*boxes, strict=True)
    length = sum(lengths)
    shares = [each / length if length else 1 / len(boxes) for each in lengths]
    middle = sum(share * box.middle for share, box in zip(shares, boxes, strict=True))
    variance = sum(
        s * (box.spread**2 + (box.middle - middle) ** 2) for s, box in zip(shares, boxes, strict=True)
    )
    return Extent(min(left), min(top), max(right), max(bottom), length, middle, variance**0.5)


def _rows(letters: list[int], boxes: Sequence[Extent]) -> list[list[int]]:
    """Chain the strokes from left to right, each to the row whose last strokes are level with it."""
    rows: list[list[int]] = []
    for index in sorted(letters, key=lambda index: boxes[index].left):
        box = boxes[index]
        gaps = [_core_gap(box, [boxes[other] for other in row[-3:]]) for row in rows]
        if gaps and min(gaps) < 0:
            rows[gaps.index(min(gaps))].append(index)
        else:
            rows.append([index])
    return rows


def _core_gap(box: Extent, others: list[Extent]) -> float:
    gaps = [abs(box.middle - other.middle) - CORE * (box.spread + other.spread) for other in others]
    return sum(gaps) / len(gaps)


def _join_rows(rows: list[list[int]], boxes: Sequence[Extent]) -> list[list[int]]:
    """Join neighbouring rows, the closest first, until every two are lines one above the other."""
    lines = sorted(((union([boxes[i] for i in row]), row) for row in rows), key=lambda line: line[0].middle)
    gaps = [_separation(*pair) for pair in pairwise(lines)]
    while gaps and min(gaps) < APART:
        at = gaps.index(min(gaps))
        (upper, first), (lower, second) = lines[at : at + 2]
        lines[at : at + 2] = [(union([upper, lower]), first + second)]
        start = max(at - 1, 0)
        gaps[start : at + 2] = [_separation(*pair) for pair in pairwise(lines[start : at + 2])]
    return [line for _, line in lines]


def _separation(above: tuple[Extent, list[int]], below: tuple[Extent, list[int]]) -> float:
    """Measure how clearly two rows are two lines: the drop between them, in their spreads."""
    (upper, first), (lower, second) = above, below
    drop = (lower.middle - upper.middle) / (upper.spread + lower.spread or 1)
    if min(upper.height, lower.height) < 0.2 * max(upper.height, lower.height) or upper.length < lower.height:
        return min(drop, APART) - 0.01
    shared = min(upper.right, lower.right) - max(upper.left, lower.left)
    is_beside = shared < 0.3 * min(upper.width, lower.width)
    # A dot, a comma, a subscript or the hook of a question mark.
    is_scrap = any(len(row) < 3 and box.length < 3 * box.height for box, row in (above, below))
    is_interleaved = min(second) < max(first) and min(first) < max(second)
    return drop / (1 + 0.8 * is_beside + 0.7 * is_scrap + 0.4 * is_interleaved)


def _remoteness(mark: Extent, letter: Extent, strokes_apart: int) -> float:
    """How unlikely a dot or a bar is to go with a letter. One written just before or after is likelier."""
    across = max(letter.left - mark.right, mark.left - letter.right, 0)
    return (0.5 * across + abs(mark.middle - letter.middle)) * (0.4 if abs(strokes_apart) < 3 else 1)
