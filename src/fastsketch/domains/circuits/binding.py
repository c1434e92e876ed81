"""Which label goes with which part or wire: a joint assignment by distance and by what the labels say."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Diagram, Symbol, Wire
from fastsketch.domains.circuits.labels import LOOSE, NODE, REMARK, Role
from fastsketch.domains.circuits.lettering import Label
from fastsketch.ink.strokes import cut
from fastsketch.kernels._polylines import nearest as nearest_on_line
from fastsketch.text.grouping import Boxes, gaps, nearest
from fastsketch.text.lines import extents

CANDIDATES = 6
ROUNDS = 25


class Bond(NamedTuple):
    label: int
    owner: Symbol | Wire
    role: Role
    chance: float


def bind(labels: Sequence[Label], diagram: Diagram) -> list[Bond]:
    """Give each label at most one owner, and each owner at most one name and one value."""
    corners = np.array([label.box[:4] for label in labels])
    offers = _to_parts(labels, corners, diagram) + _to_wires(labels, corners, diagram)
    if not offers:
        return []
    places = [(offer.owner.id, offer.role) for offer in offers]
    numbers = {place: number for number, place in enumerate(dict.fromkeys(places))}
    alone = np.array([REMARK + label.reading.weights.get(LOOSE, 0) for label in labels])
    of_label, of_place = (
        np.array([offer.label for offer in offers]),
        np.array([numbers[each] for each in places]),
    )
    odds = np.array([offer.chance for offer in offers]) / alone[of_label]
    # Belief propagation over matchings. It also tells how sure each pair is.
    room = np.ones(len(offers))
    for _ in range(ROUNDS):
        pull = odds * room
        claim = odds / (1 + np.bincount(of_label, pull)[of_label] - pull)
        room = 1 / (1 + np.bincount(of_place, claim)[of_place] - claim)
    totals = 1 + np.bincount(of_label, odds * room)[of_label]
    chances = odds * room / totals
    bonds, taken = [], set[object]()
    for index in np.argsort(-chances, kind="stable").tolist():
        offer = offers[index]
        if chances[index] > max(0.1, 1 / totals[index]) and taken.isdisjoint((offer.label, places[index])):
            taken.update((offer.label, places[index]))
            bonds.append(offer._replace(chance=float(chances[index])))
    return bonds


def _to_parts(labels: Sequence[Label], corners: Boxes, diagram: Diagram) -> list[Bond]:
    parts = [symbol for symbol in diagram.symbols if symbol.label != "ground" and symbol.ink]
    if not parts:
        return []
    inks = [np.concatenate([stroke[:, :2] for stroke in cut(diagram.strokes, part.ink)]) for part in parts]
    boxes = np.array([box[:4] for box in extents(inks)])
    centres = np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1).tolist()
    offers = []
    for index, near in enumerate(
        nearest(corners, [10 * label.height for label in labels], boxes, CANDIDATES)
    ):
        label = labels[index]
        to_centres = gaps(corners[index], centres[[at for _, at in near]]).tolist()
        for (gap, at), to_centre in zip(near, to_centres, strict=True):
            part, unit = parts[at], sizes[at] / 2 + label.height
            closeness = 3 * exp(-(2.5 * gap + 1.5 * to_centre) / unit)
            if 0 < label.ink[0][0] - max(part.ink)[0] <= 2:
                closeness *= 2
            for role in (("value", part.label), ("name", part.label)):
                if weight := label.reading.weights.get(role):
                    offers.append(Bond(index, part, role, weight * closeness))
    return offers


def _to_wires(labels: Sequence[Label], corners: Boxes, diagram: Diagram) -> list[Bond]:
    names = [index for index, label in enumerate(labels) if label.reading.weights.get(NODE, 0) > REMARK]
    runs = [(wire, line) for wire in diagram.wires for line in cut(diagram.strokes, wire.ink) if len(line)]
    if not names or not runs:
        return []
    boxes = np.array([box[:4] for box in extents([line for _, line in runs])])
    reaches = [2 * labels[index].height for index in names]
    offers = []
    for index, near in zip(names, nearest(corners[names], reaches, boxes, 2 * CANDIDATES), strict=True):
        label, (left, top, right, bottom) = labels[index], corners[index]
        rim = np.array(
            [(x, y) for x in (left, (left + right) / 2, right) for y in (top, (top + bottom) / 2, bottom)]
        )
        if near:
            gap, at = min((nearest_on_line(rim, runs[at][1])[0].min(), at) for _, at in near)
            closeness = 3 * exp(-2.5 * gap / label.height)
            offers.append(Bond(index, runs[at][0], NODE, label.reading.weights[NODE] * closeness))
    return offers
