"""Finding nets from geometry alone, as a schematic editor does, and random circuits to try it on."""

from collections import defaultdict
from math import pi

import numpy as np
from scipy.sparse.csgraph import connected_components

from fastsketch.domains.circuits.parts import KINDS
from tests.circuits.drawn import Part, formal


def traced(pins, segments, labels):
    """Group pins. Any end, pin or label that touches a segment joins it, and so do equal labels."""
    points = [*pins, *(point for _, point in labels), *(end for segment in segments for end in segment)]
    xy = np.round(np.array(points, float).reshape(-1, 2), 3)
    joined = (xy[:, None] == xy).all(axis=2)
    for first in range(len(pins) + len(labels), len(xy), 2):
        a, b = xy[first : first + 2]
        assert (a == b).sum() == 1, "a wire is level or upright, and has some length"
        joined[first] |= ((xy >= np.minimum(a, b)) & (xy <= np.maximum(a, b))).all(axis=1)
    names = np.array([name for name, _ in labels], str)
    joined[len(pins) : len(pins) + len(labels), len(pins) : len(pins) + len(labels)] |= (
        names[:, None] == names
    )
    return grouped(connected_components(joined, directed=False)[1][: len(pins)] if len(xy) else [])


def grouped(nets):
    groups = defaultdict(list)
    for pin, net in enumerate(nets):
        groups[net].append(pin)
    return sorted(groups.values())


def true_nets(diagram):
    return grouped(net for symbol in diagram.read().symbols for net in symbol.nets)


def random_circuit(seed, count, spread):
    """Parts anywhere, at any angle, even on top of each other, with wires straight from pin to pin."""
    rng = np.random.default_rng(seed)
    parts, pins = [], defaultdict(list)
    for index in range(count):
        kind = KINDS[str(rng.choice(list(KINDS)))]
        nets = [f"x{rng.integers(count)}" for _ in kind.pins]
        variant = str(rng.choice(kind.variants)) if kind.variants else None
        at, angle = tuple(rng.uniform(0, spread, 2)), rng.uniform(-pi, pi)
        parts.append(Part(kind.label, " ".join(nets), None, at, angle, variant, int(rng.integers(2))))
        for pin, net in enumerate(nets):
            pins[net].append([index, pin])
    names = {net: str(rng.choice(["Vcc", "out"])) for net in pins if rng.random() < 0.2}
    return formal(parts, {net: [[*ends, ends[-1]]] for net, ends in pins.items()}, names)
