"""Redraw a flowchart's shapes and connectors as a less sure hand would."""

import numpy as np

from fastsketch.domains.flowcharts.shapes import KINDS
from fastsketch.parse.stages import LINE
from training.diagrams.drawing import Dice, Drawing, Path


def _lifted(stroke: Path, dice: Dice, unit: float) -> list[Path]:
    """Lift the pen once, most often at a corner."""
    steps = stroke[3:] - stroke[:-3]
    turns = abs(np.angle(steps[3:] * steps[:-3].conj())) * dice.arrays.random(len(stroke) - 6)
    at = 3 + (turns.argmax() if dice.chance(0.7) else dice.randrange(len(turns)))
    rest = stroke[at + dice.randint(-2, 1) :] + dice.scatter(0.03 * unit)
    return [stroke[: at + 1], rest[:: 1 if dice.chance(0.8) else -1]]


def _again(stroke: Path, dice: Dice, unit: float) -> Path:
    """Go over a stroke again, or over a part of it, once or to and fro."""
    first = dice.choice((0, dice.randrange(len(stroke))))
    part = stroke[first : dice.choice((len(stroke), dice.randint(first + 1, len(stroke))))][:: dice.sign()]
    spread = min(0.05 * unit, 0.05 * abs(part - part[0]).max())
    passes = [part[:: (-1) ** k] for k in range(dice.choice((1, 1, 1, 2, 3)))]
    return np.concatenate(
        [p + np.linspace(dice.scatter(spread), dice.scatter(spread), len(p)) for p in passes]
    )


def fumbled(drawing: Drawing, dice: Dice) -> Drawing:
    """Lift the pen within lines, go over them again, patch their ends, and set them a little amiss."""
    lifts, patches, amiss = (dice.choice((0, 0, most / 3, most)) for most in (0.3, 0.06, 0.06))
    repeats = dice.choice((0, 0, 0, 0, 0.02, 0.05, 0.3))
    result, late = Drawing(), Drawing()
    kinds = [drawing.items[own[0]].classes[0] for own in drawing.owners]
    sizes = [abs(s - s[0]).max() for s, kind in zip(drawing.strokes, kinds, strict=True) if kind in KINDS]
    unit = float(np.median(sizes or [0])) / 2
    shifts = [dice.scatter(amiss * unit) for _ in drawing.items]
    for stroke, own, kind in zip(drawing.strokes, drawing.owners, kinds, strict=True):
        if kind != LINE and kind not in KINDS:
            result.add([stroke], own)
            continue
        moved = stroke + (shifts[own[0]] if kind == LINE else dice.scatter(0.6 * amiss * unit))
        parts = _lifted(moved, dice, unit) if len(stroke) > 12 and dice.chance(lifts) else [moved]
        if dice.chance(patches):
            parts.append(parts[-1][-dice.randint(1, 4) :] + dice.scatter(0.02 * unit))
        result.add(parts, own[0])
        while dice.chance(repeats):
            (late if dice.chance(0.25) else result).add([_again(dice.choice(parts), dice, unit)], own[0])
    return Drawing(result.strokes + late.strokes, result.owners + late.owners, drawing.items)
