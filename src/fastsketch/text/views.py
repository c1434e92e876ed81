"""Other arrangements of a short label's ink, which the network may read where the ink as drawn defeats it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fastsketch.ink.strokes import Stroke
from fastsketch.text.lines import Extent, extents, fractions, letter_height, union


def views(ink: Sequence[Stroke]) -> list[Sequence[Stroke]]:
    """Return the ink itself, then with its fraction inline, or else in order from left to right."""
    boxes = extents(ink)
    height = letter_height(boxes)
    if stacked := fractions(boxes, height):
        return [ink, _inline(ink, boxes, stacked[0])]
    middles = [(box.left + box.right) / 2 for box in boxes]
    tall = [middle for middle, box in zip(middles, boxes, strict=True) if box.height > 0.5 * height]
    if any(after < before - 0.5 * height for before, after in pairwise(tall)):
        return [ink, [ink[index] for index in np.argsort(middles, kind="stable")]]
    return [ink]


def _inline(ink: Sequence[Stroke], boxes: Sequence[Extent], fraction: list[int]) -> list[Stroke]:
    bar, parts = boxes[fraction[0]], sorted(fraction[1:])
    rest = [index for index in range(len(ink)) if index not in fraction]
    runs = [
        [index for index in rest if boxes[index].left < bar.left],
        [index for index in parts if boxes[index].middle < bar.middle],
        [index for index in parts if boxes[index].middle >= bar.middle],
        [index for index in rest if boxes[index].left >= bar.left],
    ]
    line, x = [], 0.0
    for place, run in enumerate(runs):
        if place == 2:
            line.append(np.array([(x + 0.6, -0.65), (x, 0.65)]))
            x += 0.8
        if run:
            box = union([boxes[index] for index in run])
            scale = 1 / (max(box.height, 0.1 * box.width) or 1)
            line += [(ink[index][:, :2] - (box.left, box.top)) * scale + (x, -0.5) for index in run]
            x += box.width * scale + 0.25
    return line
