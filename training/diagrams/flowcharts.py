"""What the flowchart network trains on: generated flowcharts, and real ones with their ink recombined."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from fastsketch.domains.flowcharts.shapes import KINDS
from fastsketch.parse.network.model import BACKGROUND
from fastsketch.parse.stages import LINE, WRITING
from training.corpus import Json, strokes_of
from training.diagrams import writing
from training.diagrams.drawing import Dice, Drawing, Item, as_path, bounds, disturbed
from training.diagrams.flowchart_edits import edited
from training.diagrams.flowchart_fumbles import fumbled
from training.diagrams.flowchart_pages import Material, generate

CLASSES = [*BACKGROUND, *KINDS]
SEGMENTS = False
WIDTH, ROUNDS = 96, 5
SETS = ("flowcharts",)
STEPS = (3000, 6000)
"""On generated ink alone, then with real ink."""
REAL_RATE = 0.002


def labelled(sketch: Json) -> Drawing:
    shapes = len(sketch["symbols"])
    items = [Item((symbol["label"],)) for symbol in sketch["symbols"]]
    for connector in sketch["connectors"]:
        source, target = (-1 if connector[end] is None else connector[end] for end in ("source", "target"))
        items.append(Item((LINE,), source=source, target=target))
    for text in sketch["text"]:
        beside = -1 if text["connector"] is None else shapes + text["connector"]
        items.append(Item((WRITING,), owner=beside if text["symbol"] is None else text["symbol"]))
    everything = sketch["symbols"] + sketch["connectors"] + sketch["text"]
    owners = {run[0]: index for index, item in enumerate(everything) for run in item["ink"]}
    drawing = Drawing(items=items)
    for index, stroke in enumerate(strokes_of(sketch)):
        if index in owners:
            drawing.add([as_path(stroke)], owners[index])
    return drawing


def _material(dice: Dice, real: Sequence[Drawing]) -> Material:
    material = Material(
        [writing.shape_label(dice) for _ in range(1500)],
        [writing.branch_label(dice) for _ in range(500)],
        writing.doodles(),
        defaultdict(list),
    )
    for drawing in real:
        for index, item in enumerate(drawing.items):
            ink = [
                stroke for stroke, own in zip(drawing.strokes, drawing.owners, strict=True) if own[0] == index
            ]
            if item.classes == (WRITING,):
                letter = np.percentile([bounds([stroke])[1].imag for stroke in ink], 85) or 1
                on_line = drawing.items[item.owner].classes == (LINE,)
                block = writing.fitted(ink, bounds(ink)[1].imag / letter)
                (material.branch_labels if on_line else material.labels).append(block)
            elif item.classes != (LINE,) and min(bounds(ink)[1].real, bounds(ink)[1].imag) > 0:
                material.shapes[item.classes[0]].append(ink)
    return material


def source(dice: Dice, sketches: Sequence[Json]) -> Callable[[Dice], Drawing]:
    real = [labelled(sketch) for sketch in sketches]
    material = _material(dice, real)

    def draw(dice: Dice) -> Drawing:
        is_real, stretch = real and dice.chance(0.5), dice.gauss(0, 0.07)
        drawing = disturbed(dice.choice(real), dice, warp=0.6) if is_real else generate(dice, material)
        drawing.strokes = [stroke + stretch * stroke.conj() for stroke in drawing.strokes]
        return fumbled(edited(drawing, dice, material), dice)

    return draw
