"""Formal shapes: placing them, and putting them in the place of ink (Wu 2014, Figure 1)."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from fastsketch import kernels
from fastsketch.diagram import Connector, Geometry, Symbol, Wire
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Pen, Runs, Stroke, as_stroke
from fastsketch.live.board import Board
from fastsketch.live.dragging import (
    Warp,
    add_wires,
    drag_connectors,
    drag_wires,
    hold,
    warp_ink,
    watched,
    wiring,
)
from fastsketch.live.erasing import erase
from fastsketch.live.geometry import as_points, distances, extent, simplified, snapped, spread, steps
from fastsketch.live.levelling import levelled, squared
from fastsketch.live.runs import strokes_of
from fastsketch.live.state import Drawn
from fastsketch.live.view import Item
from fastsketch.parse.stages import Decision

Formal = TypeVar("Formal", Symbol, Connector, Wire)

SURE = 0.9
"""A symbol with this score looks right, and may be converted unasked."""
_COVERED = 0.22
"""A shape is finished once ink lies within this share of its shorter side from all of its outline."""
_ROUND = 0.8
"""Its ink is also this share of its edge's length. One line covers a thin shape, but with half."""
_THINNEST = 0.09
"""A shape that is thinner for its length is one line that the pen went over twice."""
_LETTER = 0.35
"""A shape smaller than this share of the largest near it may be a letter."""
_STRAIGHT = 0.06
"""Bends smaller than this share of a usual symbol are a hand's wobble."""
_PART_TILT, _SHAPE_TILT = 0.5, 0.1
"""Radians from a quarter turn within which a part, or a shape with no pins, is set square."""
_JOINED = 0.25
"""A wire's end this near to a pin or a wire of its net, as a share of a usual symbol, goes onto it."""
_MOST_LEVELLED = 200
"""Strokes in a net whose wire is levelled; the work grows with the square."""
_HEAD = 0.12
"""An arrow head's length, as a share of a usual symbol."""


def check_label(board: Board, label: str, variant: str | None) -> None:
    kinds = board.base.kinds
    if not isinstance(label, str) or label not in kinds:
        raise InkError(f"{board.base.name} has no symbol {label!r}; choose from {', '.join(kinds)}")
    if variant is not None and variant not in kinds[label].variants:
        raise InkError(f"{label} has no variant {variant!r}")


def place(board: Board, label: str, variant: str | None, geometry: Geometry, pen: Pen | None) -> Runs:
    check_label(board, label, variant)
    lines, pins = board.base.outline(label, geometry, variant)
    ink = _draw(board, lines, pen)
    board.decide(Decision("symbol", ink, label, variant, geometry, pins))
    return ink


def _draw(board: Board, lines: list[Stroke], pen: Pen | None) -> Runs:
    state = board.state
    return board.whole(
        [state.add(Drawn(as_stroke(line, state.next_stroke), pen, "formal")) for line in lines]
    )


def reshape(board: Board, symbol: Symbol, label: str, variant: str | None, geometry: Geometry) -> None:
    """Redraw a symbol as another formal shape, under its own id."""
    new = replace(symbol, label=label, variant=variant, geometry=geometry)
    replace_symbols(board, items := watched(board, strokes_of(symbol.ink)), [new], drag_ink=True)
    hold(board, items)


def replace_symbols(board: Board, items: dict[str, Item], symbols: list[Symbol], drag_ink: bool) -> None:
    """Draw each of `symbols` from its geometry in place of its ink, and drag the `items` round it along.

    Connectors that are still ink are stretched to the new outlines only with `drag_ink`.
    """
    outlines = {s.id: board.base.outline(s.label, s.geometry, s.variant) for s in symbols}
    pins = {id: np.reshape(new, (-1, 2)) for id, (_, new) in outlines.items()}
    warps, bridges = drag_wires(board, items, pins)
    movable = {id: item for id, item in items.items() if drag_ink or board.is_formal(item)}
    warps += drag_connectors(board, movable, {id: _onto(lines) for id, (lines, _) in outlines.items()})
    items |= movable
    warp_ink(board, warps)
    for new in _redraw(board, items, symbols, [lines for lines, _ in outlines.values()]):
        board.decide(Decision("symbol", new.ink, new.label, new.variant, new.geometry, outlines[new.id][1]))
    add_wires(board, bridges)


def _onto(lines: list[Stroke]) -> Warp:
    return lambda points: np.array([snapped(point, lines[:1]) for point in points])


def beautify(board: Board, chosen: Mapping[str, Item], holds_others: bool = True) -> None:
    """Replace the symbols, connectors and wires among `chosen` by formal ones. Writing stays.

    Without `holds_others`, the items round them stay open to change, as half-drawn ones must.
    """
    inked = {id for id, item in chosen.items() if not _is_all_formal(board, item)}
    for view in sorted(board.views().values(), key=lambda view: view.parsed.first_stroke):
        sizes = [max(symbol.geometry.size) for symbol in view.findings.symbols]
        unit = float(np.median(sizes)) if sizes else 0.0
        for kind, convert in (
            (Symbol, _formal_symbols),
            (Connector, _formal_connectors),
            (Wire, _formal_wires),
        ):
            ids = [id for id, item in view.items.items() if id in inked and isinstance(item, kind)]
            if ids and not _converted(board, ids, convert, unit, holds_others) and len(ids) > 1:
                for id in ids:
                    _converted(board, [id], convert, unit, holds_others)


def _converted(
    board: Board, ids: list[str], convert: Callable[..., None], unit: float, holds_others: bool
) -> bool:
    """Convert some items, unless that would join or part nets."""
    found = [item for item in map(board.find, ids) if item]
    mark, items = board.state.mark(), watched(board, {run[0] for item in found for run in item.ink})
    before = wiring(board, items)
    convert(board, items, found, unit)
    hold(board, items, only=None if holds_others else ids)
    if wiring(board, items) == before:
        return True
    board.state.roll_back(mark)
    return False


def _formal_symbols(board: Board, items: dict[str, Item], symbols: list[Symbol], unit: float) -> None:
    level = [replace(s, geometry=squared(s.geometry, _PART_TILT if s.pins else _SHAPE_TILT)) for s in symbols]
    replace_symbols(board, items, level, drag_ink=False)


def _is_all_formal(board: Board, item: Item) -> bool:
    return all(board.state.strokes[run[0]].role == "formal" for run in item.ink)


def _formal_connectors(board: Board, items: dict[str, Item], links: list[Connector], unit: float) -> None:
    links = [link for link in links if len(link.route) > 1]
    drawings = []
    for link in links:
        route = np.array(link.route)
        size = unit or extent(route)
        (route,) = levelled([simplified(route, _STRAIGHT * size)], route[:0], 0.0)
        for end, id in ((0, link.source), (-1, link.target)):
            # An end that lies far from its shape is on another connector, and stays there.
            if id in items and distances(route[[end]], lines := board.ink(items[id].ink))[0] < 0.3 * size:
                route[end] = snapped(route[end], lines)
        heads = [_head(way, _HEAD * size) for way in (route, route[::-1])[: link.heads]]
        drawings.append([route, *heads])
    links = [replace(link, route=as_points(lines[0])) for link, lines in zip(links, drawings, strict=True)]
    for link in _redraw(board, items, links, drawings):
        board.settle(link)


def _redraw(
    board: Board, items: dict[str, Item], old: list[Formal], drawings: list[list[Stroke]]
) -> list[Formal]:
    """Give items formal strokes in place of their ink, and keep their ids, pens and typed text."""
    pens = [board.state.strokes[item.ink[0][0]].pen for item in old]
    typed = [board.typed(item.id) for item in old]
    erase(board, tuple(run for item in old for run in item.ink), items)
    new = [
        replace(item, ink=_draw(board, lines, pen))
        for item, lines, pen in zip(old, drawings, pens, strict=True)
    ]
    for item, text in zip(new, typed, strict=True):
        items[item.id] = item
        board.tag(item, typed=text)
    return new


def _head(route: Stroke, length: float) -> Stroke:
    tip, back = route[-1], route[-2] - route[-1]
    angles = np.arctan2(back[1], back[0]) + np.array([0.45, -0.45])
    barbs = tip + min(length, extent(route) / 2) * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.array([barbs[0], tip, barbs[1]])


def _formal_wires(board: Board, items: dict[str, Item], wires: list[Wire], unit: float) -> None:
    symbols = [item for item in items.values() if isinstance(item, Symbol)]
    drawings = []
    for wire in wires:
        lines = [simplified(line, 2 * _STRAIGHT * unit) for line in board.ink(wire.ink)]
        pins = [pin for s in symbols for pin, net in zip(s.pins, s.nets, strict=True) if net == wire.net]
        is_small = len(lines) <= _MOST_LEVELLED
        drawings.append(levelled(lines, np.reshape(pins, (-1, 2)), _JOINED * unit) if is_small else lines)
    for wire in _redraw(board, items, wires, drawings):
        board.decide(Decision("not-symbol", wire.ink))


def finished(board: Board, newest: int) -> dict[str, Item]:
    """Return the symbols and connectors that live conversion takes after stroke `newest`.

    A shape that is plainly whole goes at once. Parts, arrows and letters often get one more stroke, so they
    wait until the pen has moved on.
    """
    strokes = board.state.strokes
    done: dict[str, Item] = {}
    previous = next((id for id in range(newest - 1, max(newest - 64, -1), -1) if _is_ink(board, id)), newest)
    items = board.items_near({newest, previous})
    for id, item in items.items():
        held = strokes_of(item.ink)
        if any(strokes[stroke].role != "ink" for stroke in held):
            continue
        if not isinstance(item, Symbol | Connector) or item.score < SURE:
            continue
        has_moved_on = newest not in held
        if isinstance(item, Connector):
            is_done = has_moved_on and _is_an_arrow(board, item, items)
        elif item.pins:
            is_done = has_moved_on
        else:
            is_done = (has_moved_on or not _may_be_a_letter(item, items)) and _is_whole(
                board, item, has_moved_on
            )
        if is_done:
            done[id] = item
    return done


def _is_an_arrow(board: Board, link: Connector, items: Mapping[str, Item]) -> bool:
    """A shaft that still waits for its target can be given any shape as one, so both ends must arrive."""
    if not (link.heads and link.route) or link.source == link.target:
        return False
    shapes = [items.get(end or "") for end in (link.source, link.target)]
    return all(
        isinstance(shape, Symbol)
        and distances(tip[None], board.ink(shape.ink))[0] < 0.5 * min(shape.geometry.size)
        for shape, tip in zip(shapes, np.array(link.route)[[0, -1]], strict=True)
    )


def _is_ink(board: Board, id: int) -> bool:
    return id in board.state.strokes and board.state.strokes[id].role == "ink"


def _may_be_a_letter(shape: Symbol, items: Mapping[str, Item]) -> bool:
    """An O or a D looks like a small shape until the rest of its word comes."""
    others = [max(s.geometry.size) for s in items.values() if isinstance(s, Symbol) and s is not shape]
    return max(shape.geometry.size) < _LETTER * max(others, default=0.0)


def _is_whole(board: Board, shape: Symbol, has_moved_on: bool) -> bool:
    """The first side or two of a box can score as well as all of it, so its outline must be covered."""
    ink, (lines, _) = board.ink(shape.ink), board.base.outline(shape.label, shape.geometry, shape.variant)
    narrow, wide = sorted(kernels.oriented_box(np.concatenate(lines)).size)
    goes_round = sum(steps(line).sum() for line in ink) > _ROUND * steps(lines[0]).sum()
    widest_gap = _COVERED * narrow * (1.5 if has_moved_on else 1)
    return bool(narrow > _THINNEST * wide and goes_round and distances(spread(lines), ink).max() < widest_gap)
