"""What the circuit network trains on: generated circuits, real parts set among them, and real circuits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from fastsketch.domains.circuits.parts import KINDS
from fastsketch.parse.network.model import BACKGROUND
from fastsketch.parse.stages import MARK, WRITING
from training.corpus import Json
from training.diagrams import writing
from training.diagrams.circuit_pages import generate
from training.diagrams.drawing import Dice, Drawing, Item, bounds, disturbed
from training.diagrams.real_circuits import labelled, parts_of

CLASSES = [
    *BACKGROUND,
    *(name for k in KINDS.values() for name in [f"{k.label}/{v}" for v in k.variants] or [k.label]),
]
SEGMENTS = True
WIDTH, ROUNDS = 144, 6
SETS = ("circuits", "circuit-parts", "class-notes")
STEPS = (60000, 2500)
"""On generated ink alone, then with real ink."""
REAL_RATE = 0.001
"""Low, because the real circuits are few."""


def _rejoined(drawing: Drawing, dice: Dice) -> Drawing:
    """Lift the pen where the writer did not, and keep it down where the writer lifted it."""
    result, lifts, joins = Drawing(items=drawing.items), dice.choice((0, 0, 0.5)), dice.choice((0, 0, 0.6))
    touch = 0.2 * np.median([abs(stroke[-1] - stroke[0]) for stroke in drawing.strokes])
    for stroke, owners in zip(drawing.strokes, drawing.owners, strict=True):
        cuts = [
            0,
            *(k + 1 for k in np.flatnonzero(owners[1:] != owners[:-1]) if dice.chance(lifts)),
            len(stroke),
        ]
        for first, past in pairwise(cuts):
            is_drawing = WRITING not in drawing.items[owners[0]].classes
            if (
                not first
                and is_drawing
                and result.strokes
                and abs(result.strokes[-1][-1] - stroke[0]) < touch
                and dice.chance(joins)
            ):
                result.extend_last(stroke[:past], owners[:past])
            else:
                result.add([stroke[first:past]], owners[first:past])
    return result


def source(dice: Dice, sketches: Sequence[Json]) -> Callable[[Dice], Drawing]:
    real = [labelled(sketch) for sketch in sketches if sketch["symbols"]]
    labels, parts = [writing.circuit_label(dice) for _ in range(4000)], defaultdict(list)
    for drawing in real:
        for part in parts_of(drawing):
            parts[part.name].append(part)
        for index, item in enumerate(drawing.items):
            ink = [
                stroke for stroke, own in zip(drawing.strokes, drawing.owners, strict=True) if own[0] == index
            ]
            if item.classes == (WRITING,) and ink and bounds(ink)[1].real < 6 * bounds(ink)[1].imag:
                labels.append(writing.fitted(ink, 1.2))
    weights = np.cumsum(
        [len(drawing.strokes) ** 0.5 * (1 if len(drawing.items) > 4 else 0.5) for drawing in real]
    ).tolist()

    remarks, doodles = [writing.shape_label(dice) for _ in range(2500)], writing.doodles()
    labels += remarks[:300]

    def draw(dice: Dice) -> Drawing:
        if dice.chance(0.14):
            # A remark or a doodle far from any circuit is parsed alone.
            name, blocks = dice.choices(((WRITING, remarks), (WRITING, labels), (MARK, doodles)), (6, 2, 2))[
                0
            ]
            alone = Drawing(items=[Item((name,))])
            alone.add(dice.choice(blocks), 0)
            return disturbed(alone, dice)
        if not real or dice.chance(0.78):
            return generate(dice, parts, labels)
        drawing = _rejoined(dice.choices(real, cum_weights=weights)[0], dice)
        if any(item.classes == (WRITING,) for item in drawing.items):
            return disturbed(drawing, dice, warp=1.4)
        turn = np.exp(1j * dice.uniform(0, 7)) if dice.chance(0.15) else dice.choice((1, 1, 1, 1j, -1j, -1))
        return disturbed(drawing, dice, turn, dice.chance(0.5), warp=1.4)

    return draw
