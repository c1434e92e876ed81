"""Square wires that follow the drawn ones. Two branches meet only by crossing straight over each other."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise

from fastsketch.domains.circuits.schematic.parts import HEADINGS, Cell, Part
from fastsketch.domains.circuits.schematic.tracing import Branch

# Costs, in steps along a drawn wire.
_OFF_INK = 3.0
_BEND = 5.0
_CROSSING = 9.0
_DOORWAY = 5.0
"""For passing just in front of another branch's terminal."""
_OVERRUN = 3
"""How far past its ends a drawn stretch still attracts."""
_DETOUR = 16
"""How far from the nearest point of a wire the drawing may still choose to join it."""
_PATIENCE = 3000
"""Search steps for one connection, after which it is made by name instead."""
_ANY = -1

Links = dict[Cell, set[Cell]]
"""The points of one branch's wire, each with its neighbours along the wire."""


class Router:
    """Routes on the grid lines that are near something, so empty space costs nothing to cross."""

    def __init__(self, parts: list[Part], branches: list[Branch]) -> None:
        self.solid = {cell for part in parts for cell in part.blocked()}
        self.terminals = {part.terminal(pin): branch for branch in branches for part, pin in branch.pins}
        self.solid -= self.terminals.keys()
        self.passing: dict[Cell, int] = {}
        """The axis along which a finished wire runs straight through each point."""
        self.doorways: dict[Cell, Branch] = {}
        for branch in branches:
            for part, pin in branch.pins:
                (x, y), (dx, dy) = part.terminal(pin), HEADINGS[part.exits[pin]]
                self.doorways[x + dx, y + dy] = branch
        self._next: list[dict[int, int]] = [{}, {}, {}, {}]
        self._spare_patience = 20 * _PATIENCE + 200 * len(self.terminals)
        for axis in (0, 1):
            lines = {end[axis] for branch in branches for end in branch.free_ends}
            lines.update(line for branch in branches for line, _, _ in branch.spans[1 - axis])
            for part in parts:
                low, high = part.bounds(axis)
                lines.update(range(part.at[axis] + low - 2, part.at[axis] + high + 3))
            for low, high in pairwise(sorted(lines)):
                self._next[axis][low], self._next[axis + 2][high] = high, low

    def route(self, branch: Branch) -> tuple[Links, list[Cell]]:
        """Return the branch's wire, and the terminals that no wire could reach."""
        waiting = {part.terminal(pin): part.exits[pin] for part, pin in branch.pins}
        ends = [end for end in branch.free_ends if self._is_open(end, branch) and end not in self.passing]
        links: Links = {}
        stranded: list[Cell] = []
        guides: tuple[dict[int, list[Cell]], ...] = (defaultdict(list), defaultdict(list))
        for axis in (0, 1):
            for line, low, high in branch.spans[axis]:
                guides[axis][line].append((low - _OVERRUN, high + _OVERRUN))
        for start in _nearest_first(list(waiting), ends):
            if not links:
                links[start] = set()
            elif start not in links:
                path = self._search(start, waiting, links, branch, guides)
                if path is None and start in waiting:
                    stranded.append(start)
                for a, b in pairwise(path or ()):
                    links.setdefault(a, set()).add(b)
                    links.setdefault(b, set()).add(a)
        for cell, around in links.items():
            axes = {int(other[0] == cell[0]) for other in around}
            if len(around) == 2 and len(axes) == 1 and cell not in self.passing:
                self.passing[cell] = axes.pop()
            else:
                self.solid.add(cell)
        return links, [cell for cell in stranded if cell not in links]

    def _is_open(self, cell: Cell, branch: Branch) -> bool:
        return cell not in self.solid and self.terminals.get(cell, branch) is branch

    def _search(
        self,
        start: Cell,
        exits: dict[Cell, int],
        links: Links,
        branch: Branch,
        guides: tuple[dict[int, list[Cell]], ...],
    ) -> list[Cell] | None:
        """A* from `start` to any point of the wire so far, steered toward the nearest."""
        goal_x, goal_y = min(links, key=lambda cell: abs(cell[0] - start[0]) + abs(cell[1] - start[1]))
        (left, right), (top, bottom) = ((min(values), max(values)) for values in zip(*links, strict=True))
        queue = [(0.0, 0.0, start, exits.get(start, _ANY), (start, _ANY - 1))]
        came_from: dict[tuple[Cell, int], tuple[Cell, int]] = {}
        solid, passing, terminals, doorways = self.solid, self.passing, self.terminals, self.doorways
        while queue and len(came_from) < _PATIENCE and self._spare_patience > 0:
            _, cost, cell, heading, previous = heappop(queue)
            state = (cell, heading)
            if state in came_from:
                continue
            came_from[state] = previous
            self._spare_patience -= 1
            if cell in links:
                path = []
                while state in came_from:
                    path.append(state[0])
                    state = came_from[state]
                return path
            x, y = cell
            for way in (heading,) if cell in passing else range(4):
                axis = way % 2
                there = self._next[way].get(cell[axis])
                if there is None or (way == heading ^ 2 and heading != _ANY):
                    continue
                step = (x, there) if axis else (there, y)
                if step in solid or terminals.get(step, branch) is not branch or (step, way) in came_from:
                    continue
                extra = _BEND if way != heading != _ANY else 0.0
                if step in passing:
                    if passing[step] == axis or step in links:
                        continue
                    extra += _CROSSING
                elif doorways.get(step, branch) is not branch:
                    extra += _DOORWAY
                if step in exits and exits[step] != way ^ 2 and not links.get(step):
                    extra += _BEND
                rate = _OFF_INK
                for low, high in guides[axis].get(cell[1 - axis], ()):
                    if low <= there <= high:
                        rate = 1.0
                        break
                total = cost + extra + rate * abs(there - cell[axis])
                i, j = step
                to_box = max(left - i, i - right, 0) + max(top - j, j - bottom, 0)
                to_go = 0 if step in links else max(to_box, abs(i - goal_x) + abs(j - goal_y) - _DETOUR)
                heappush(queue, (total + to_go, total, step, way, state))
        return None


def _nearest_first(terminals: list[Cell], free_ends: list[Cell]) -> Iterator[Cell]:
    """Yield the terminals as Prim's method would join them, and then the free ends."""
    gaps = dict.fromkeys(terminals, float("inf"))
    while gaps:
        x, y = nearest = min(gaps, key=gaps.__getitem__)
        del gaps[nearest]
        gaps = {cell: min(gap, abs(cell[0] - x) + abs(cell[1] - y)) for cell, gap in gaps.items()}
        yield nearest
    yield from free_ends


def polylines(links: Links, terminals: set[Cell]) -> Iterator[tuple[Cell, ...]]:
    """Cut a wire at its terminals and junctions, and give each piece by its corners."""
    stops = {cell for cell, around in links.items() if len(around) != 2 or cell in terminals}
    for start in sorted(stops):
        for cell in sorted(links[start]):
            corners, last = [start], start
            while cell not in stops:
                (onward,) = links[cell] - {last}
                if onward[0] != last[0] and onward[1] != last[1]:
                    corners.append(cell)
                last, cell = cell, onward
            if start < cell:
                yield (*corners, cell)
