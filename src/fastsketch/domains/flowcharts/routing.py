"""Square routes for connectors, which follow the drawn ones and keep clear of shapes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from fastsketch.diagram import Connector
from fastsketch.domains.flowcharts.polylines import evenly, nearest_on
from fastsketch.domains.flowcharts.ports import SIDES, Box, Port, Shape, port_at, spread, straighten
from fastsketch.ink.strokes import Point, Stroke

Route = tuple[Point, ...]

_SAMPLES = 17
_CLEARANCE = 0.3
"""Between a route and the shapes that it passes. This and the costs are in heights of a usual shape."""
_BEND, _LENGTH, _STRAYING, _OTHER_SIDE, _CROSSING = 0.6, 0.1, 1.0, 1.0, 1.5
_OVERLAP, _THROUGH_SHAPE = 20.0, 100.0
_MOST_NEIGHBOURS, _MOST_OPTIONS = 24, 300


def routes(connectors: Sequence[Connector], shapes: Mapping[str, Shape], unit: float) -> list[Route]:
    """Return a tidy route for each connector, from its source's outline to its target's."""
    drawn = [evenly(connector.route, _SAMPLES) for connector in connectors]
    ends = [
        [port_at(shapes.get(c.source or ""), path), port_at(shapes.get(c.target or ""), path[::-1])]
        for c, path in zip(connectors, drawn, strict=True)
    ]
    _share_ports(connectors, drawn, ends, unit)
    spread(list(dict.fromkeys(port for pair in ends for port in pair)))
    for first, last in ends:
        straighten(first, last, _CLEARANCE * unit)
    router = _Router(list(shapes.values()), ends, unit)
    found: dict[int, Route] = {}
    # Short ones have the least choice, so they go first.
    for number in sorted(range(len(ends)), key=lambda number: _length(drawn[number].tolist())):
        found[number] = router.route(ends[number][0], ends[number][1], drawn[number])
    return [found[number] for number in range(len(ends))]


def _length(route: Sequence[Point]) -> float:
    return sum(map(math.dist, route, route[1:]))


def _share_ports(
    connectors: Sequence[Connector], drawn: list[Stroke], ends: list[list[Port]], unit: float
) -> None:
    """Let a connector that stops on another one use that one's port."""
    for end in (0, 1):
        by_shape = defaultdict(list)
        for number, connector in enumerate(connectors):
            if ends[number][end].shape:
                by_shape[(connector.source, connector.target)[end]].append(number)
        for numbers in by_shape.values():
            gaps = {number: _gap(ends[number][end]) for number in numbers}
            numbers.sort(key=gaps.__getitem__)
            for rank, number in enumerate(numbers[1:], 1):
                tip = np.array([ends[number][end].drawn])
                hosts = numbers[: min(rank, _MOST_NEIGHBOURS)]
                distance, host = min((float(nearest_on(drawn[h], tip)[1][0]), h) for h in hosts)
                if distance < gaps[number] and gaps[number] > 0.2 * unit:
                    ends[number][end] = ends[host][end]
                    ends[host][end].is_alone = False


def _gap(port: Port) -> float:
    (x, y), (left, top, right, bottom) = port.drawn, port.shape.drawn if port.shape else port.drawn * 2
    return math.hypot(max(left - x, x - right, 0), max(top - y, y - bottom, 0))


class _Router:
    """Tries the routes of few bends between two ports, and keeps the cheapest."""

    def __init__(self, shapes: list[Shape], ends: list[list[Port]], unit: float) -> None:
        self._unit = unit
        # A tangle has no good routes, and looking for them all would take minutes.
        self._searches_left = 8 + len(ends) // 20
        self._boxes = np.array([shape.box for shape in shapes]).reshape(-1, 4)
        self._laid: list[tuple[Route, Port, Port]] = []
        self._laid_boxes = np.empty((len(ends), 4))
        self._taken = {(id(port.shape), port.side) for pair in ends for port in pair}

    def route(self, first: Port, last: Port, drawn: Stroke) -> Route:
        if not (first.shape or last.shape) and first.along != last.along and _is_straight(drawn):
            return (first.drawn, last.drawn)  # A slanted line that joins nothing is meant as it is.
        start, end = first.point(), last.point()
        span = np.vstack([drawn, start, end])
        area = np.concatenate([span.min(axis=0) - self._unit, span.max(axis=0) + self._unit])
        # A frame around one end is no obstacle, since the connector has to cross it.
        own = [port.shape.box for port in (first, last) if port.shape]
        near = [tuple(self._boxes[number].tolist()) for number in _touching(self._boxes, area)]
        boxes = [box for box in near if box in own or not (_holds(box, start) or _holds(box, end))]
        others = [self._laid[number] for number in _touching(self._laid_boxes[: len(self._laid)], area)]
        rivals = [route for route, a, b in others if a is not first and b is not last]

        cost, best = self._best(first, last, drawn, boxes, rivals, thorough=False)
        can_search = self._searches_left > 0 and len(boxes) + len(rivals) <= _MOST_NEIGHBOURS
        if can_search and cost >= _OVERLAP:
            self._searches_left -= 1
            cost, best = self._best(first, last, drawn, boxes, rivals, thorough=True)
        # A route that winds may have been sent to the wrong side, as by a hook at its end.
        if can_search and (cost >= _OVERLAP or len(best) > 3):
            blocked, ports = cost >= _THROUGH_SHAPE, (first, last)
            for a, b in product(self._choices(first, last, blocked), self._choices(last, first, blocked)):
                if 0 < (moves := (a is not first) + (b is not last)) <= 1 + blocked:
                    other_cost, other = self._best(a, b, drawn, boxes, rivals, thorough=False)
                    if other_cost + moves * _OTHER_SIDE < cost:
                        cost, best, ports = other_cost + moves * _OTHER_SIDE, other, (a, b)
            first, last = ports
            self._taken |= {(id(port.shape), port.side) for port in ports}
        best = best or (start, end)
        self._laid_boxes[len(self._laid)] = (*np.min(best, axis=0), *np.max(best, axis=0))
        self._laid.append((best, first, last))
        return best

    def _choices(self, port: Port, far_end: Port, blocked: bool) -> list[Port]:
        """Return the port and other places for it. A side in use will do only for a blocked route."""
        choices = [port]
        if port.shape and port.is_alone and port.shape.is_flat(port.side):
            middle, half = port.shape.middle(1 - port.side[0]), port.shape.half(1 - port.side[0])
            choices += [replace(port, along=middle + share * half) for share in (-0.55, 0.55)]
        for side in SIDES if port.shape and (port.is_alone or blocked) else ():
            taken = (id(port.shape), side) in self._taken
            if port.shape and side != port.side and (blocked or not taken):
                along = port.shape.middle(1 - side[0]) + 0.25 * taken * port.shape.half(1 - side[0])
                choices.append(replace(port, side=side, along=along, is_alone=not taken))
                straighten(replace(far_end), choices[-1], 0.0)
        return choices

    def _best(
        self, first: Port, last: Port, drawn: Stroke, boxes: list[Box], rivals: list[Route], thorough: bool
    ) -> tuple[float, Route]:
        best: tuple[float, Route] = (math.inf, ())
        straight = (first.point(), last.point())
        if first.side[0] == last.side[0] and first.along == last.along and _fits(straight, first, last):
            cost = _THROUGH_SHAPE * self._intrusions(straight, first, last, boxes) + self._conflicts(
                straight, rivals
            )
            if cost < _OVERLAP:
                return cost + self._plain_cost(straight), straight
        options = set(self._options(first, last, drawn, boxes, thorough))
        for cost, route in sorted((self._plain_cost(route), route) for route in options)[:_MOST_OPTIONS]:
            if cost >= best[0]:
                break
            cost += _THROUGH_SHAPE * self._intrusions(route, first, last, boxes)
            if cost < best[0]:
                cost += self._conflicts(route, rivals)
                cost += _STRAYING * float(nearest_on(route, drawn)[1].mean()) / self._unit
                best = min(best, (cost, route))
        return best

    def _options(
        self, first: Port, last: Port, drawn: Stroke, boxes: list[Box], thorough: bool
    ) -> Iterator[Route]:
        start, end, clearance = first.point(), last.point(), _CLEARANCE * self._unit
        (ax, ay), (bx, by) = a, b = _stub(first, start, clearance), _stub(last, end, clearance)
        lanes = []
        for axis in (0, 1):
            lane = {(start[axis] + end[axis]) / 2, a[axis], b[axis], *_runs(drawn, axis)}
            if thorough:
                lane |= {value + shift * clearance for value in lane for shift in (-0.7, 0.7)}
                lane |= {
                    side for box in boxes[:8] for side in (box[axis] - clearance, box[axis + 2] + clearance)
                }
            lanes.append(lane)
        middles: list[Route] = [((x, ay), (x, by)) for x in lanes[0]]
        middles += [((ax, y), (bx, y)) for y in lanes[1]]
        if thorough:
            middles += [((x, ay), (x, y), (bx, y)) for x, y in product(*lanes)]
            middles += [((ax, y), (x, y), (x, by)) for x, y in product(*lanes)]
        for middle in middles:
            route = _corners((start, a, *middle, b, end))
            if _fits(route, first, last):
                yield route

    def _plain_cost(self, route: Route) -> float:
        # A stump at either end leaves no room for an arrowhead, and one between bends is a kink.
        stumps = sum(math.dist(*leg) < 0.6 * _CLEARANCE * self._unit for leg in pairwise(route))
        return _BEND * (len(route) - 2 + 2 * stumps) + _LENGTH * _length(route) / self._unit

    def _intrusions(self, route: Route, first: Port, last: Port, boxes: list[Box]) -> float:
        """Count the legs that cut a shape's box, and a little for those that graze one."""
        total, margin = 0.0, 0.35 * _CLEARANCE * self._unit
        for number, ((x0, y0), (x1, y1)) in enumerate(pairwise(route)):
            ends = [
                port.shape.box
                for port, leg in ((first, 0), (last, len(route) - 2))
                if port.shape and leg == number
            ]
            left, top, right, bottom = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            for box in boxes:
                gap = max(box[0] - right, left - box[2], box[1] - bottom, top - box[3])
                if gap < margin and box not in ends:
                    total += 1 if gap < 0 else _OVERLAP / _THROUGH_SHAPE
        return total

    def _conflicts(self, route: Route, rivals: list[Route]) -> float:
        """Charge for running along another connector, which reads as a join, and less for crossing one."""
        total, margin = 0.0, 0.4 * _CLEARANCE * self._unit
        for (a, b), (c, d) in product(pairwise(route), [leg for rival in rivals for leg in pairwise(rival)]):
            shared = [
                min(max(a[i], b[i]), max(c[i], d[i])) - max(min(a[i], b[i]), min(c[i], d[i])) for i in (0, 1)
            ]
            if min(shared) > -margin:
                total += _OVERLAP if max(shared) > 0 else _CROSSING
        return total


def _touching(boxes: Stroke, area: Stroke) -> list[int]:
    """Return the boxes that touch `area`, or on a crowded spot the nearest of them."""
    found = np.flatnonzero(((boxes[:, :2] <= area[2:]) & (boxes[:, 2:] >= area[:2])).all(axis=1))
    distances = np.abs(boxes[found] - area).sum(axis=1)
    return found[np.argsort(distances, kind="stable")[: 2 * _MOST_NEIGHBOURS]].tolist()


def _holds(box: Box, point: Point) -> bool:
    return box[0] < point[0] < box[2] and box[1] < point[1] < box[3]


def _is_straight(drawn: Stroke) -> bool:
    return _length(drawn.tolist()) <= 1.05 * math.dist(drawn[0], drawn[-1])


def _stub(port: Port, point: Point, clearance: float) -> Point:
    axis, sign = port.side
    depth = port.shape.edge(port.side) + sign * clearance if port.shape else point[axis]
    return (point[0], depth) if axis else (depth, point[1])


def _runs(drawn: Stroke, axis: int) -> Iterator[float]:
    """Yield the coordinate on `axis` of each stretch of the drawn route that runs across that axis."""
    steps = np.abs(np.diff(drawn, axis=0))
    across = np.concatenate([[0], steps[:, 1 - axis] > steps[:, axis], [0]])
    for first, past in np.flatnonzero(np.diff(across)).reshape(-1, 2).tolist():
        stretch = sorted(drawn[first : past + 1, axis].tolist())
        yield stretch[len(stretch) // 2]


def _corners(points: Route) -> Route:
    """Drop the points at which a square route does not turn."""
    kept: list[Point] = []
    for point in points:
        while len(kept) > 1 and any(kept[-2][axis] == kept[-1][axis] == point[axis] for axis in (0, 1)):
            kept.pop()
        if not kept or point != kept[-1]:
            kept.append(point)
    return tuple(kept)


def _fits(route: Route, first: Port, last: Port) -> bool:
    return len(route) > 1 and _leaves(first, route) and _leaves(last, route[::-1])


def _leaves(port: Port, route: Route) -> bool:
    axis, sign = port.side
    return port.shape is None or sign * (route[1][axis] - route[0][axis]) > 0
