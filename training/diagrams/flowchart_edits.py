"""Change a finished flowchart: draw over its shapes as Wu 2014 describes, or swap them for others."""

from dataclasses import replace

from fastsketch.parse.stages import WRITING
from training.diagrams.drawing import Dice, Drawing, Path, bounds, path, traced
from training.diagrams.flowchart_pages import SHARES, Material, draw_shape
from training.hand import Hand


def _corrections(dice: Dice, label: str, center: complex, size: complex) -> tuple[str, list[Path]]:
    """Return the label and lines of a local correction or an enhancement of a `process` or `data` shape."""
    left, right, up = center - size.real / 2, center + size.real / 2, -0.5j * size.imag
    lean = min(dice.uniform(0.25, 0.7) * size.imag, 0.25 * size.real)
    inset = lean * dice.choice((0, 0.5, 0.5, -0.5, dice.uniform(-0.5, 0.5)))
    if label == "data":
        inset = lean * dice.choice((0, 0, 0.5, 1))
        return "process", [path(up, -up) + side for side in (left + inset, right - inset)]
    if dice.chance(0.2):
        return "subprocess", [path(up, -up) + side for side in (left + 0.6 * lean, right - 0.6 * lean)]
    return "data", [path(up + lean / 2, -up - lean / 2) + side for side in (left + inset, right - inset)]


def edited(drawing: Drawing, dice: Dice, material: Material) -> Drawing:
    """Return the drawing with some shapes redrawn or edited, and perhaps without its writing."""
    hand, editing, swapping = (
        Hand.random(dice.arrays),
        dice.choice((0, 0, 0, 0.35)),
        dice.choice((0, 0, 0.1, 0.3)),
    )
    owners = [own[0] for own in drawing.owners]
    unwritten = dice.chance(0.5 if editing else 0.12)
    result, edits = Drawing(items=list(drawing.items)), Drawing()
    swaps: dict[int, list[Path]] = {}
    for index, item in enumerate(drawing.items):
        label, ink = (
            item.classes[0],
            [s for s, owner in zip(drawing.strokes, owners, strict=True) if owner == index],
        )
        if label not in SHARES or label == "connection" or not ink:
            continue
        center, size = bounds(ink)
        if min(size.real, size.imag) <= 0.08 * abs(size):
            continue
        other = dice.choices(list(SHARES), list(SHARES.values()))[0]
        if dice.chance(editing):
            if label in ("process", "data") and dice.chance(0.5):
                label, lines = _corrections(dice, label, center, size)
                edits.add(
                    [traced(hand, dice, line + dice.scatter(0.03 * size.imag), size.imag) for line in lines],
                    index,
                )
            elif (other := dice.choice((other, "connection"))) != label:
                label, short, long = other, *sorted((size.real, size.imag))
                if label == "connection":
                    size = complex(dice.factor(0.12), 1) * short * (long / short) ** dice.random()
                size = complex(size.real * dice.factor(0.08), size.imag * dice.factor(0.1))
                edits.add(
                    draw_shape(dice, hand, material, label, center + dice.scatter(0.05 * short), size), index
                )
        elif dice.chance(swapping) and other != "connection" and size.real > 1.3 * size.imag:
            label, swaps[index] = other, draw_shape(dice, hand, material, other, center, size)
        result.items[index] = replace(item, classes=(label,))
    for stroke, owner in zip(drawing.strokes, owners, strict=True):
        if owner in swaps:
            result.add(swaps[owner], owner)
            swaps[owner] = []
        elif not unwritten or drawing.items[owner].classes != (WRITING,):
            result.add([stroke], owner)
    result.strokes += edits.strokes
    result.owners += edits.owners
    return result if result.strokes else drawing
