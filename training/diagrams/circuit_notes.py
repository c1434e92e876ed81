"""Add what students write around a circuit: values, names, arrows, polarity marks and dashed frames."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fastsketch.parse.stages import LINE, WRITING
from training.diagrams.drawing import Dice, Drawing, Item, Path, arc, arrowhead, bounds, path, traced
from training.diagrams.writing import Block, doodles
from training.hand import Hand


def annotate(drawing: Drawing, dice: Dice, hand: Hand, labels: Sequence[Block], mark: int) -> None:
    taken, owners = np.concatenate(drawing.strokes), np.concatenate(drawing.owners)
    circuit, height, at_once = taken, dice.uniform(0.3, 0.85), dice.chance(0.5)
    stroke_of = np.arange(len(drawing.strokes)).repeat([len(stroke) for stroke in drawing.strokes])
    times = [float(k) for k in range(len(drawing.strokes))]

    def put(strokes: list[Path], owner: int, after: float = 1e6) -> None:
        drawing.add(strokes, owner)
        times.extend([after + 0.5] * len(strokes))

    def put_beside(strokes: list[Path], near: complex, clear: float, owner: int, after: float = 1e6) -> None:
        nonlocal taken
        center, size = bounds(strokes)
        for way in dice.sample((1, 1j, -1, -1j), 4):
            reach = clear + dice.uniform(0.03, 0.35) + (size.real if way.real else size.imag) / 2
            at = near + way * reach + dice.scatter(0.15)
            offset = taken - at
            if not (
                (abs(offset.real) < 0.47 * size.real) & (abs(offset.imag) < 0.47 * size.imag + 0.05)
            ).any():
                strokes = [stroke + (at - center) for stroke in strokes]
                taken = np.concatenate([taken, *strokes])
                return put(strokes, owner, after)
        return None

    def write(near: complex, clear: float, after: float = 1e6) -> None:
        scale = height * dice.factor(0.15)
        put_beside(
            [s * scale for s in dice.choice(labels)], near, clear, drawing.item(Item((WRITING,))), after
        )

    def by_hand(lines: list[Path]) -> list[Path]:
        return [traced(hand, dice, line) for line in lines]

    def arrow(shaft: Path) -> list[Path]:
        return by_hand([shaft, *arrowhead(dice, shaft[-1], shaft[-1] - shaft[-2], dice.uniform(0.13, 0.35))])

    def polarity(plus: complex, minus: complex) -> None:
        half = height * dice.uniform(0.25, 0.45)
        put_beside(by_hand([path(-half, half), path(-half * 1j, half * 1j)]), plus, 0.05, mark)
        put_beside(by_hand([path(-half, half)]), minus, 0.05, mark)

    for index, item in enumerate(list(drawing.items)):
        own = owners == index
        if not item.pins or not own.any() or (item.classes == ("ground",) and dice.chance(0.9)):
            continue
        center, size = bounds([circuit[own]])
        if item.classes == ("resistor/box",) and dice.chance(0.45):
            label = dice.choice(labels)
            extent = bounds(label)[1]
            scale = 0.7 * min(size.real / (extent.real + 0.01), size.imag / (extent.imag + 0.01))
            put([s * scale + center for s in label], drawing.item(Item((WRITING,))), stroke_of[own].max())
        if item.classes == ("op-amp",) and dice.chance(0.15):
            label, middle = dice.choice(labels), sum(item.pins) / 3
            scale = 0.3 * min(size.real, size.imag) / max(abs(bounds(label)[1]), 1)
            put([s * scale + middle for s in label], drawing.item(Item((WRITING,))))
        if item.classes[0].startswith(("resistor", "capacitor")) and dice.chance(0.03):
            slant = dice.choice((1, 1j)) * complex(dice.uniform(0.3, 0.7), -dice.uniform(0.3, 0.7))
            put(arrow(center + path(-slant, slant)), mark, stroke_of[own].max())
        for _ in range(dice.choice((0, 1, 1, 1, 1, 2))):
            write(center, min(size.real, size.imag) / 2, stroke_of[own].max() if at_once else 1e6)
        axis = (item.pins[1] - item.pins[0]) / (abs(item.pins[1] - item.pins[0]) or 1)
        if dice.chance(0.15) and "voltage" not in item.classes[0]:
            aside = center + 1j * axis * dice.sign() * dice.uniform(0.2, 0.8)
            polarity(aside - 0.7 * axis, aside + 0.7 * axis)
        if dice.chance(0.12):
            put_beside(arrow(path(0, axis * dice.sign() * dice.uniform(0.5, 1.3))), center, 0.3, mark)
    is_wire = np.array([LINE in item.classes for item in drawing.items])
    on_wires = np.flatnonzero(is_wire[owners[:-2]] & (stroke_of[:-2] == stroke_of[2:]))
    for _ in range(dice.randint(0, 4) if len(on_wires) else 0):
        point, style = dice.choice(on_wires), dice.random()
        at, heading = circuit[point], circuit[point + 2] - circuit[point] + 1e-9
        if style < 0.15:
            put(by_hand(arrowhead(dice, at, heading * dice.sign(), dice.uniform(0.15, 0.35))), mark)
        elif style < 0.45:
            put_beside(
                arrow(path(0, heading / abs(heading) * dice.sign() * dice.uniform(0.5, 1.3))), at, 0.05, mark
            )
        elif style < 0.55:
            polarity(at, at + 1j * dice.uniform(1, 2.5))
        write(at, 0.1)
    center, size = bounds([circuit])
    if dice.chance(0.2):
        loop = arc(0, dice.uniform(0.35, 0.8), dice.uniform(0, 7), dice.sign() * dice.uniform(0.45, 0.85))
        put_beside(arrow(loop), center + dice.scatter(0.7), -0.6, mark)
    if dice.chance(0.06):
        frame = arc(0, 1, 0, dice.uniform(0.5, 1))
        frame = frame / np.maximum(abs(frame.real), abs(frame.imag)) ** dice.random() * dice.uniform(0.6, 2)
        frame += dice.choice(circuit)
        dashes = [path(a, a + dice.uniform(0.2, 0.7) * (b - a)) for a, b in pairwise(frame)]
        put(by_hand(dashes), mark)
    if dice.chance(0.1):
        tip, way = dice.choice(circuit), np.exp(1j * dice.uniform(0, 7))
        bend = arc(-1, 1, 0, dice.sign() * dice.uniform(0.02, 0.3))
        shaft = bend / bend[-1] * way * dice.uniform(0.8, 2.5)
        put(arrow((tip + way * dice.uniform(0.25, 0.6) + shaft)[::-1]), mark)
        write(tip + 0.5 * way + shaft[-1], 0.1)
    if dice.chance(0.08):
        scale = dice.uniform(0.5, 2)
        put_beside([s * scale for s in dice.choice(doodles())], center, max(size.real, size.imag) / 2, mark)
    if dice.chance(0.25):
        write(center, max(size.real, size.imag) / 2)
    order = sorted(range(len(times)), key=times.__getitem__)
    drawing.strokes, drawing.owners = drawing.picked(order).strokes, drawing.picked(order).owners
