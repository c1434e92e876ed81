"""What the drawn wire says about the tidy one: which pins it joins, where it runs and where it ends."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Diagram, Wire
from fastsketch.domains.circuits.paths import Islands
from fastsketch.domains.circuits.schematic.parts import Cell, Part
from fastsketch.ink.strokes import cut

Path = NDArray[np.complex128]
Span = tuple[int, int, int]
"""A straight stretch: its grid line, and its two ends along that line."""
_NEAR = 2.0
_MOST_SAMPLES = 200
_MOST_FREE_ENDS = 64


@dataclass(slots=True)
class Branch:
    """Pins that one drawn wire joins. A net has several if grounds or names join them."""

    net: str
    pins: list[tuple[Part, int]] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    """The wire's ink, with a point about every grid step."""
    spans: tuple[list[Span], list[Span]] = field(default_factory=lambda: ([], []))
    """Its level stretches, then its upright ones."""
    free_ends: list[Cell] = field(default_factory=list)


def branches_of(diagram: Diagram, parts: list[Part], step: float) -> list[Branch]:
    nets: dict[str, Branch] = {}
    for part in parts:
        for pin, net in enumerate(part.symbol.nets[: len(part.ends)]):
            nets.setdefault(net, Branch(net)).pins.append((part, pin))
    paths = {}
    for wire in diagram.wires:
        nets.setdefault(wire.net, Branch(wire.net)).wires.append(wire)
        paths[wire.id] = [_sampled(run, step) for run in cut(diagram.strokes, wire.ink) if len(run)]
    branches = [branch for whole in nets.values() for branch in _split(whole, paths, step)]
    for branch in branches:
        branch.paths = [path for wire in branch.wires for path in paths[wire.id]]
    return branches


def _sampled(run: NDArray[np.float64], step: float) -> Path:
    points = (run[:, 0] + 1j * run[:, 1]) / step
    along = np.concatenate([[0], np.abs(points[1:] - points[:-1]).cumsum()])
    count = min(int(along[-1]) + 1, _MOST_SAMPLES)
    return np.interp(np.arange(count + 1) * (along[-1] / count), along, points)


def _drawn_pin(part: Part, pin: int, step: float) -> complex:
    pins = part.symbol.pins
    return complex(*pins[pin]) / step if pin < len(pins) else complex(*part.drawn)


def _split(whole: Branch, paths: dict[str, list[Path]], step: float) -> list[Branch]:
    grounds = sum(part.symbol.label == "ground" for part, _ in whole.pins)
    if len(whole.wires) < 2 and grounds < 2:
        return [whole]
    pins = np.array([_drawn_pin(part, pin, step) for part, pin in whole.pins], complex)
    owners = [f"wire {wire.id}" for wire in whole.wires for path in paths[wire.id] for _ in path]
    ink = np.concatenate([*(path for wire in whole.wires for path in paths[wire.id]), pins])
    owners += map(str, range(len(pins)))
    islands = Islands()
    for index, pin in enumerate(pins):
        distances = np.abs(ink - pin)
        distances[len(ink) - len(pins) :] += _NEAR / 2
        distances[len(ink) - len(pins) + index] = np.inf
        if whole.pins[index][0].symbol.label != "ground" or distances.min() < 2 * _NEAR:
            islands.join(str(index), owners[distances.argmin()])
    branches: dict[str, Branch] = defaultdict(lambda: Branch(whole.net))
    for index, place in enumerate(whole.pins):
        branches[islands.of(str(index))].pins.append(place)
    for wire in whole.wires:
        branches[islands.of(f"wire {wire.id}")].wires.append(wire)
    return list(branches.values())


def trace(branch: Branch, step: float) -> None:
    """Fill in the spans and free ends of a branch whose parts have been placed."""
    pins = [(_drawn_pin(part, pin, step), part.terminal(pin), part.exits[pin]) for part, pin in branch.pins]
    stretches: tuple[list[tuple[float, float, float]], ...] = ([], [])
    for path in branch.paths:
        xy = path.view(np.float64).reshape(-1, 2).tolist()
        axes = [int(abs(b[1] - a[1]) > abs(b[0] - a[0])) for a, b in pairwise(xy)]
        turns = [0, *(i for i in range(1, len(axes)) if axes[i] != axes[i - 1]), len(axes)]
        for first, last in pairwise(turns):
            axis = axes[first]
            low, high = sorted((xy[first][axis], xy[last][axis]))
            if high - low >= 1.2:
                stretches[axis].append((xy[(first + last) // 2][1 - axis], low, high))
    for axis in (0, 1):
        branch.spans[axis].extend(_snapped(stretches[axis], axis, pins))
    branch.free_ends = _free_ends(branch, [drawn for drawn, _, _ in pins])


def _snapped(
    stretches: list[tuple[float, float, float]], axis: int, pins: list[tuple[complex, Cell, int]]
) -> list[Span]:
    """Put each stretch on the line of a lead that it continues, or else of a longer stretch beside it."""
    lines = [((at.imag, at.real)[axis], cell[1 - axis]) for at, cell, exit in pins if exit % 2 == axis]
    feeders = [
        (cell, (at.imag, at.real)[axis], 1 - exit // 2 * 2) for at, cell, exit in pins if exit % 2 != axis
    ]
    spans = []
    for across, low, high in sorted(stretches, key=lambda stretch: stretch[1] - stretch[2]):
        drawn, line = min(lines, key=lambda known: abs(known[0] - across), default=(np.inf, 0))
        if abs(drawn - across) > _NEAR + 0.05 * (high - low):
            line = round(across)
            for cell, start, sign in feeders:  # A lead may have grown past the rail that it fed.
                if sign * (across - start) > -1 and 0 < sign * (cell[1 - axis] - line) <= 4:
                    line = cell[1 - axis]
            lines.append((across, line))
        spans.append((line, round(low), round(high)))
    return spans


def _free_ends(branch: Branch, pins: list[complex]) -> list[Cell]:
    """Return where the wire stops in the air, as at an output terminal."""
    if not 0 < len(branch.paths) <= _MOST_FREE_ENDS:
        return []
    ink = np.concatenate([*branch.paths, np.array(pins, complex)])
    ends, first = [], 0
    for path in branch.paths:
        past = first + len(path)
        for end, inner, own in (
            (path[0], path[1], slice(first, min(first + 5, past))),
            (path[-1], path[-2], slice(max(past - 5, first), past)),
        ):
            distances = np.abs(ink - end)
            distances[own] = np.inf
            if distances.min() > _NEAR and len(path) > 2:
                axis = int(abs((end - inner).imag) > abs((end - inner).real))
                cell = [round(end.real), round(end.imag)]
                lines = [line for line, _, _ in branch.spans[axis] if abs(line - cell[1 - axis]) <= 4]
                cell[1 - axis] = min(
                    lines, key=lambda line: abs(line - cell[1 - axis]), default=cell[1 - axis]
                )
                ends.append((cell[0], cell[1]))
        first = past
    return ends
