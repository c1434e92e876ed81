"""Where connectors meet shapes: which side, and where along it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fastsketch.ink.strokes import Point, Stroke

Side = tuple[int, int]
"""The axis along which a connector leaves (0 for x), and its sign."""
Box = tuple[float, float, float, float]
SIDES: tuple[Side, ...] = ((1, 1), (1, -1), (0, 1), (0, -1))


@dataclass(frozen=True)
class Shape:
    drawn: Box
    box: Box
    outline: Sequence[Stroke]

    def middle(self, axis: int) -> float:
        return (self.box[axis] + self.box[axis + 2]) / 2

    def half(self, axis: int) -> float:
        return (self.box[axis + 2] - self.box[axis]) / 2

    def edge(self, side: Side) -> float:
        return self.box[side[0] + 1 + side[1]]

    def hit(self, side: Side, along: float) -> float:
        """Return where a line that comes in from `side`, at `along`, first meets the outline."""
        axis, sign = side
        reached = []
        for line in self.outline:
            offset = line[:, 1 - axis] - along
            crossing = np.flatnonzero((offset[:-1] * offset[1:] <= 0) & (offset[:-1] != offset[1:]))
            for step in crossing.tolist():
                share = offset[step] / (offset[step] - offset[step + 1])
                reached.append(sign * (line[step, axis] + share * (line[step + 1, axis] - line[step, axis])))
        return sign * float(max(reached)) if reached else self.edge(side)

    def is_flat(self, side: Side) -> bool:
        """Whether a connector looks right anywhere along a side, and not only at its middle."""
        across = 1 - side[0]
        low, high = (self.hit(side, self.middle(across) + share * self.half(across)) for share in (-0.4, 0.4))
        return max(abs(end - self.edge(side)) for end in (low, high)) <= 0.02 * self.half(side[0])


@dataclass(eq=False)
class Port:
    """One end of a connector. Without a shape it is a free end."""

    shape: Shape | None
    drawn: Point
    side: Side
    along: float = 0.0
    """The coordinate across the way in which it leaves."""
    is_alone: bool = True

    def point(self) -> Point:
        axis = self.side[0]
        depth = self.shape.hit(self.side, self.along) if self.shape else self.drawn[axis]
        return (self.along, depth) if axis else (depth, self.along)


def port_at(shape: Shape | None, route: Stroke) -> Port:
    """Return the port at the start of an evenly sampled route, by where it lies and where it heads."""
    x, y = route[0].tolist()
    heading = route[max(1, len(route) // 8)] - route[0]
    pull = heading / max(float(np.hypot(*heading)), np.finfo(float).tiny)
    if shape:
        low, high = np.array(shape.drawn[:2]), np.array(shape.drawn[2:])
        place = (2 * route[0] - low - high) / np.maximum(high - low, np.finfo(float).tiny)
        pull = 0.6 * pull + place / max(1.0, np.abs(place).max())
    side = max(SIDES, key=lambda side: side[1] * pull[side[0]])
    return Port(shape, (x, y), side, shape.middle(1 - side[0]) if shape else (y, x)[side[0]])


def spread(ports: Sequence[Port]) -> None:
    """Part the ports that share a side, in their drawn order. The most central one keeps the middle."""
    sharing = defaultdict(list)
    for port in ports:
        if port.shape:
            sharing[id(port.shape), port.side].append(port)
    for group in sharing.values():
        shape, across = group[0].shape, 1 - group[0].side[0]
        if shape is None or len(group) == 1:
            continue
        group.sort(key=lambda port: port.drawn[across])
        drawn_middle = (shape.drawn[across] + shape.drawn[across + 2]) / 2
        central = int(np.argmin([abs(port.drawn[across] - drawn_middle) for port in group]))
        step = shape.half(across) / (1 + max(central, len(group) - 1 - central))
        for rank, port in enumerate(group):
            port.along, port.is_alone = shape.middle(across) + (rank - central) * step, False


def straighten(first: Port, last: Port, slack: float) -> None:
    """Slide one of two facing ports, if that makes their connector one straight line."""
    axis, sign = first.side
    if last.side != (axis, -sign) or first.along == last.along:
        return
    for port, other in sorted([(last, first), (first, last)], key=lambda pair: pair[0].shape is not None):
        shift = abs(port.along - other.along)
        if port.shape is None:
            fits = shift <= max(slack, 0.2 * abs(first.drawn[axis] - last.drawn[axis]))
        else:
            room = 0.75 if port.shape.is_flat(port.side) else 0.15
            inside = abs(other.along - port.shape.middle(1 - axis)) <= room * port.shape.half(1 - axis)
            fits = inside and (port.is_alone or shift <= 0.2 * port.shape.half(1 - axis))
        if fits:
            port.along = other.along
            return
