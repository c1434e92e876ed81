"""Generate whole labelled flowcharts: shapes on a grid, with writing and connectors of every kind."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastsketch.domains.flowcharts.shapes import STENCIL
from fastsketch.parse.stages import LINE, MARK, WRITING
from training.diagrams.drawing import (
    Dice,
    Drawing,
    Item,
    Path,
    arrowhead,
    as_path,
    bounds,
    disturbed,
    path,
    some_hand,
    traced,
)
from training.diagrams.writing import Block
from training.hand import Hand

COMMON = {
    "process": 9,
    "data": 6,
    "decision": 7,
    "terminator": 6,
    "connection": 3,
    "document": 2,
    "database": 2,
    "subprocess": 2,
}
SHARES = {label: COMMON.get(label, 0.5) for label in STENCIL.outlines}


class Material(NamedTuple):
    """Ink to build flowcharts from."""

    labels: Sequence[Block]
    branch_labels: Sequence[Block]
    doodles: Sequence[Block]
    shapes: Mapping[str, Sequence[Block]]


def in_box(strokes: Sequence[Path], center: complex, size: complex) -> list[Path]:
    was, extent = bounds(strokes)
    across, down = size.real / (extent.real or 1), size.imag / (extent.imag or 1)
    return [center + across * (s.real - was.real) + 1j * down * (s.imag - was.imag) for s in strokes]


def draw_shape(
    dice: Dice, hand: Hand, material: Material, label: str, center: complex, size: complex
) -> list[Path]:
    if label in material.shapes and dice.chance(0.6):
        real = dice.sample(material.shapes[label], 3)
        return in_box(min(real, key=lambda ink: abs(np.angle(bounds(ink)[1] / size))), center, size)
    outline = dice.choice(STENCIL[label].ways)
    geometry = replace(
        outline.sample(dice.arrays), center=(center.real, center.imag), size=(size.real, size.imag), angle=0
    )
    return [as_path(stroke) for stroke in hand.draw(outline.draw(geometry), dice.arrays)]


def label_inside(
    dice: Dice, material: Material, label: str, center: complex, size: complex, height: float
) -> list[Path]:
    block = min(dice.sample(material.labels, 3), key=lambda ink: abs(np.angle(bounds(ink)[1] / size) + 0.15))
    extent, room = bounds(block)[1], dice.uniform(0.55, 0.95) * (0.7 if label == "decision" else 1)
    scale = min(height, room * size.real / (extent.real + 0.01), room * size.imag / (extent.imag + 0.01))
    return [stroke * scale + center + dice.scatter(0.02) for stroke in block]


class _Shape(NamedTuple):
    item: int
    label: str
    center: complex
    size: complex

    def port(self, way: complex, dice: Dice) -> complex:
        aside = 0 if self.label in ("decision", "connection") else dice.gauss(0, 0.13)
        at = way * complex(0.45 if self.label == "data" and way.real else 0.5, aside)
        return self.center + complex(at.real * self.size.real, at.imag * self.size.imag)


class _Flowchart:
    def __init__(self, dice: Dice, material: Material) -> None:
        self.dice, (self.hand, self.warp) = dice, some_hand(dice, 0.7, 1.5)
        self.material = material if self.warp else material._replace(shapes={})
        self.drawing, self.late = Drawing(), Drawing()
        self.height, self.written = dice.uniform(0.22, 0.45), dice.choice((0, 0.7, 1, 1, 1))
        self.head_size, self.gap = dice.uniform(0.13, 0.42), dice.choice((0.03, 0.06, 0.13))
        self.headless, self.curved = (
            dice.choice((0, 0, 0, 0, 0, 0.05, 0.05, 0.7)),
            dice.choice((0, 0, 0.2, 0.8)),
        )
        self.routes: list[tuple[Path, Item]] = []

    def shape(self, center: complex, room: complex, label: str | None = None) -> _Shape:
        dice = self.dice
        label = label or dice.choices(list(SHARES), list(SHARES.values()))[0]
        aspect = np.divide(*STENCIL[label].sample(dice.arrays).size)
        tall = dice.factor(0.2) * {
            "decision": 1.35,
            "connection": dice.uniform(0.4, 1.4),
            "database": 1.4,
        }.get(label, 1)
        size = complex(aspect * dice.factor(0.08), 1) * min(tall, room.imag, room.real / aspect)
        shape = _Shape(self.drawing.item(Item((label,))), label, center, size)
        strokes, writing = draw_shape(dice, self.hand, self.material, label, center, size), []
        if dice.chance(self.written * (0.04 if label == "connection" else 1)):
            writing = label_inside(dice, self.material, label, center, size, self.height)
        text = self.drawing.item(Item((WRITING,), owner=shape.item))
        before = dice.choice((0, 1, 9, 9, 9, 9))
        self.drawing.add(strokes[:before], shape.item)
        (self.late if dice.chance(0.05) else self.drawing).add(writing, text)
        self.drawing.add(strokes[before:], shape.item)
        return shape

    def connector(self, route: Path, source: int, target: int, labelled: bool = False) -> None:
        dice = self.dice
        heads = 0 if dice.chance(self.headless) else 2 if dice.chance(0.03) else 1
        item = Item((LINE,), source=source, target=target)
        owner = self.drawing.item(item)
        self.routes.append((route, item))
        route = route.copy()
        for end, inner in ((0, 1), (-1, -2)):
            leg = route[inner] - route[end]
            route[end] += leg / (abs(leg) or 1) * min(
                dice.gauss(self.gap, self.gap), 0.25 * abs(leg)
            ) + dice.scatter(0.03)
        if len(route) > 2 and dice.chance(self.curved):
            for _ in range(3):
                step = np.diff(route)
                route = path(
                    route[0], *np.column_stack([route[:-1] + step / 4, route[1:] - step / 4]).flat, route[-1]
                )
        lifts = [
            k for k in range(1, len(route) - 1) if len(route) < 8 and dice.chance(0.1 + self.hand.lifts / 2)
        ]
        cuts = [0, *lifts, len(route) - 1]
        shafts = [traced(self.hand, dice, route[a : b + 1], 1.5) for a, b in pairwise(cuts)]
        first = len(self.drawing.strokes)
        if heads and dice.chance(0.1):
            self.drawing.add([shaft[::-1] for shaft in shafts[::-1]], owner)
        else:
            self.drawing.add(shafts, owner)
        size = min(self.head_size * dice.factor(0.2), 0.7 * abs(np.diff(route)).sum())
        for tip, inner in ((shafts[-1][-1], route[-2]), (shafts[0][0], route[1]))[:heads]:
            lines = arrowhead(dice, tip + dice.scatter(0.025), tip - inner, size)
            lines = [traced(self.hand, dice, line) for line in (lines[:1] if dice.chance(0.1) else lines)]
            if abs(self.drawing.strokes[-1][-1] - tip) < 1e-9 and dice.chance(0.3):
                self.drawing.extend_last(lines.pop(0), owner)
            (self.late if dice.chance(0.05) else self.drawing).add(lines, owner)
        if heads and dice.chance(0.06):
            count = len(self.drawing.strokes)
            self.drawing = self.drawing.picked([*range(first), *range(count - 1, first - 1, -1)])
        if self.written and dice.chance(0.85 if labelled else 0.05):
            block = [
                stroke * self.height * dice.factor(0.15)
                for stroke in dice.choice(self.material.branch_labels)
            ]
            extent, leg = bounds(block)[1], self.routes[-1][0][1] - route[0]
            way = leg / (abs(leg) or 1)
            along, across = (extent.real, extent.imag)[:: 1 if abs(way.real) > 0.7 else -1]
            out = min(along / 2 + dice.uniform(0.05, 0.7), 0.6 * abs(leg))
            at = route[0] + way * complex(out, dice.sign() * (across / 2 + dice.uniform(0.04, 0.3)))
            text = self.drawing.item(Item((WRITING,), owner=owner))
            (self.late if dice.chance(0.2) else self.drawing).add([stroke + at for stroke in block], text)

    def link(self, a: _Shape, b: _Shape, step: complex, lane: complex) -> None:
        """Join two shapes that are `step` cells apart, going round by `lane` where others are in the way."""
        dice, across, down = self.dice, np.sign(step.real), 1j * np.sign(step.imag)
        if abs(step) == 1:
            route = path(a.port(step, dice), b.port(-step, dice))
        elif across and down:
            out, arrive = (across, down)[:: dice.sign()]
            start, end, style = a.port(out, dice), b.port(-arrive, dice), dice.random()
            route = path(start, start + out * ((end - start) / out).real, end)
            if style < 0.4:
                end = b.port(-out, dice)
                half = out * ((end - start) / out).real * dice.uniform(0.35, 0.65)
                turn = end - out * ((end - start - half) / out).real
                route = (
                    path(start, end)
                    if style < 0.2 and abs(step) < 2
                    else path(start, start + half, turn, end)
                )
        else:
            side = 1j * (across + down) * dice.sign()
            start, end = a.port(side, dice), b.port(side, dice)
            reach = max((start / side).real, (end / side).real) + dice.uniform(0.35, 0.9) * (
                lane.real if side.real else lane.imag
            )
            route = path(start, *(side * complex(reach, (p / side).imag) for p in (start, end)), end)
        arriving = [r for r, item in self.routes if item.target == b.item]
        if arriving and len(route) > 2 and dice.chance(0.8):
            other = dice.choice(arriving)
            meeting, heading = (
                other[-2] + (other[-1] - other[-2]) * dice.uniform(0.08, 0.85),
                route[-1] - route[-2],
            )
            heading /= abs(heading) or 1
            if abs(((other[-1] - other[-2]) / heading).real) < 0.3:
                route[-2:] = meeting - heading * ((meeting - route[-2]) / heading).real, meeting
        self.connector(route, a.item, b.item, a.label == "decision")

    def lay_out(self) -> None:
        dice = self.dice
        room, lane = (
            complex(dice.uniform(2.2, 4.5), dice.uniform(1.1, 1.8)),
            complex(dice.uniform(0.6, 2), dice.uniform(0.35, 1.3)),
        )
        flow, pitch = dice.choice((1j, 1j, 1j, 1)), room + lane
        shapes: dict[complex, _Shape] = {}
        links: list[tuple[complex, complex]] = []
        cell, before, arrows_last = 0j, None, dice.chance(0.2)

        def draw_links() -> None:
            for a, b in links:
                self.link(shapes[a], shapes[b], b - a, lane)
            links.clear()

        for _ in range(dice.choice((1, 2, 3, 4, 5, 6, 7, 8, 9))):
            if cell not in shapes:
                mark = len(self.drawing.strokes)
                shapes[cell] = self.shape(
                    complex(cell.real * pitch.real, cell.imag * pitch.imag) + dice.scatter(0.12), room
                )
                drawn = len(self.drawing.strokes)
                if before is not None and dice.chance(0.96):
                    links.append((before, cell))
                if not arrows_last:
                    draw_links()
                    if dice.chance(0.6):
                        self.drawing = self.drawing.picked(
                            [*range(mark), *range(drawn, len(self.drawing.strokes)), *range(mark, drawn)]
                        )
            before = cell if dice.chance(0.75) else dice.choice(list(shapes))
            cell = before + flow * dice.choices((1, 1j, -1j, 1 + 1j, 1 - 1j, -1), (8, 2, 2, 1.2, 1.2, 0.3))[0]
        for _ in range(dice.randint(0, 2 * len(shapes) // 3)):
            a, b = dice.sample(list(shapes), 2)
            taken = any(
                {item.source, item.target} == {shapes[a].item, shapes[b].item} for _, item in self.routes
            )
            if (
                not taken
                and (b, a) not in links
                and (a, b) not in links
                and (abs(b - a) < 2.3 or not (b - a).real * (b - a).imag)
            ):
                links.append((a, b))
        draw_links()

    def lay_out_tree(self) -> None:
        """Draw close boxes that hang off shared lines, as in an organisation chart or a block diagram."""
        dice, turn = self.dice, self.dice.choice((1, 1j))
        room, label = (
            complex(dice.uniform(1.5, 3.5), dice.uniform(0.9, 1.4)),
            dice.choice(("process", "process", None)),
        )
        across, along = (room.real, room.imag) if turn == 1 else (room.imag, room.real)
        self.headless, self.curved, self.written = dice.choice((0, 1, 1)), 0, dice.choice((0, 1))
        self.head_size *= 0.6
        side, flow = turn, 1j / turn
        parents, joins = [self.shape(0, room, label)], []
        for _ in range(dice.randint(1, 3)):
            parent, count, gap = parents.pop(), dice.randint(2, 4), dice.uniform(0.15, 1)
            start, drop = parent.port(flow, dice), dice.uniform(0.3, 0.7)
            is_comb, parents = dice.chance(0.5), []
            for k in range(count):
                if is_comb:
                    bend, way = start + flow * (along + gap) * (k + 0.7), side * dice.sign()
                    child = self.shape(bend + way * (across / 2 + drop), room, label)
                    route = path(
                        start + flow * (along + gap) * (k - 0.3) * (k > 0), bend, child.port(-way, dice)
                    )
                else:
                    fork, aside = start + flow * drop, side * (across + gap) * (k - (count - 1) / 2)
                    child = self.shape(fork + aside + flow * (drop + along / 2), room, label)
                    route = path(start, fork, fork + aside, child.port(-flow, dice))[
                        (k > 0) + (k > 0 and aside == 0) :
                    ]
                joins.append((route, parent.item, child.item))
                parents.append(child)
        for join in joins:
            self.connector(*join)

    def stray(self) -> None:
        """Add a note or a doodle beside the drawing, or alone on the page."""
        dice = self.dice
        center, size = bounds(self.drawing.strokes or [path(0)])
        is_note = dice.chance(0.6)
        block = dice.choice(self.material.labels if is_note else self.material.doodles)
        block = [stroke * (self.height if is_note else dice.uniform(0.7, 2)) for stroke in block]
        clear = (size + bounds(block)[1]) / 2 + 0.3 + 0.3j
        at = center + dice.sign() * dice.choice((clear.real, 1j * clear.imag))
        self.drawing.add(
            [stroke + at for stroke in block], self.drawing.item(Item((WRITING,) if is_note else (MARK,)))
        )


def generate(dice: Dice, material: Material) -> Drawing:
    flowchart = _Flowchart(dice, material)
    if dice.chance(0.9):
        (flowchart.lay_out if dice.chance(0.88) else flowchart.lay_out_tree)()
        flowchart.drawing.strokes += flowchart.late.strokes
        flowchart.drawing.owners += flowchart.late.owners
    if not flowchart.drawing.strokes or dice.chance(0.1):
        flowchart.stray()
    return disturbed(flowchart.drawing, dice, warp=0.6 * flowchart.warp)
