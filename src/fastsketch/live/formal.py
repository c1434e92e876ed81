"""Formal shapes: placing them, and putting them in the place of ink (Wu 2014, Figure 1)."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fastsketch.diagram import Connector, Geometry, Symbol, Wire
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Pen, Runs, Stroke, as_stroke
from fastsketch.live.board import Board
from fastsketch.live.dragging import Warp, add_wires, drag_connectors, drag_wires, hold, warp_ink, watched
from fastsketch.live.erasing import erase
from fastsketch.live.geometry import as_points, distances, extent, simplified, snapped, spread
from fastsketch.live.runs import strokes_of
from fastsketch.live.state import Drawn
from fastsketch.live.view import Item
from fastsketch.parse.stages import Decision

SURE = 0.8
"""The least score at which a symbol is converted unasked."""
_COVERED = 0.1
"""A shape is finished once ink lies within this share of its size from all of its outline."""
_STRAIGHT = 0.06
"""Bends smaller than this share of a usual symbol are a hand's wobble."""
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


def _pen(board: Board, item: Item) -> Pen | None:
    return board.state.strokes[item.ink[0][0]].pen


def reshape(board: Board, symbol: Symbol, label: str, variant: str | None, geometry: Geometry) -> None:
    """Redraw a symbol as another formal shape, under its own id."""
    new = replace(symbol, label=label, variant=variant, geometry=geometry)
    replace_symbols(board, watched(board, strokes_of(symbol.ink)), [new], drag_ink=True)


def replace_symbols(board: Board, items: dict[str, Item], symbols: list[Symbol], drag_ink: bool) -> None:
    """Draw each of `symbols` from its geometry in place of its ink, and keep the `items` round it attached.

    Connectors that are still ink are stretched to the new outlines only with `drag_ink`.
    """
    outlines = {s.id: board.base.outline(s.label, s.geometry, s.variant) for s in symbols}
    pins = {id: np.reshape(new, (-1, 2)) for id, (_, new) in outlines.items()}
    warps, bridges = drag_wires(board, items, pins)
    movable = {id: item for id, item in items.items() if drag_ink or board.is_formal(item)}
    warps += drag_connectors(board, movable, {id: _onto(lines) for id, (lines, _) in outlines.items()})
    items |= movable
    pens = [_pen(board, symbol) for symbol in symbols]
    old_ink = tuple(run for symbol in symbols for run in symbol.ink)
    tags = {symbol.id: board.state.tags.get(symbol.id) for symbol in symbols}
    warp_ink(board, warps)
    erase(board, old_ink, items)
    for symbol, pen in zip(symbols, pens, strict=True):
        ink = place(board, symbol.label, symbol.variant, symbol.geometry, pen)
        items[symbol.id] = replace(symbol, ink=ink)
        board.tag(items[symbol.id], typed=tag.typed if (tag := tags[symbol.id]) else None)
    add_wires(board, bridges)
    hold(board, items)


def _onto(lines: list[Stroke]) -> Warp:
    return lambda points: np.array([snapped(point, lines[:1]) for point in points])


def beautify(board: Board, chosen: Mapping[str, Item]) -> None:
    """Replace the symbols, connectors and wires among `chosen` by formal ones. Writing stays."""
    inked = {id: item for id, item in chosen.items() if not _is_all_formal(board, item)}
    strokes = {run[0] for item in inked.values() for run in item.ink}
    items = watched(board, strokes)
    sizes = [max(item.geometry.size) for item in items.values() if isinstance(item, Symbol)]
    unit = float(np.median(sizes)) if sizes else 0.0
    if symbols := [item for item in inked.values() if isinstance(item, Symbol)]:
        replace_symbols(board, items, symbols, drag_ink=False)
    _formal_connectors(board, [id for id, item in inked.items() if isinstance(item, Connector)], unit)
    _formal_wires(board, [id for id, item in inked.items() if isinstance(item, Wire)], unit)


def _is_all_formal(board: Board, item: Item) -> bool:
    return all(board.state.strokes[run[0]].role == "formal" for run in item.ink)


def _formal_connectors(board: Board, ids: list[str], unit: float) -> None:
    links = [link for link in map(board.find, ids) if isinstance(link, Connector) and len(link.route) > 1]
    if not links:
        return
    old_ink = tuple(run for link in links for run in link.ink)
    items = watched(board, strokes_of(old_ink))
    drawings = []
    for link in links:
        route = np.array(link.route)
        size = unit or extent(route)
        route = simplified(route, _STRAIGHT * size)
        for end, id in ((0, link.source), (-1, link.target)):
            # An end that lies far from its shape is on another connector, and stays there.
            if id in items and distances(route[[end]], lines := board.ink(items[id].ink))[0] < 0.3 * size:
                route[end] = snapped(route[end], lines)
        heads = [_head(way, _HEAD * size) for way in (route, route[::-1])[: link.heads]]
        tag = board.state.tags.get(link.id)
        drawings.append(([route, *heads], _pen(board, link), tag.typed if tag else None))
    erase(board, old_ink, items)
    for link, (lines, pen, typed) in zip(links, drawings, strict=True):
        items[link.id] = formal = replace(link, ink=_draw(board, lines, pen), route=as_points(lines[0]))
        board.tag(formal, typed=typed)
        board.settle(formal)
    hold(board, items)


def _head(route: Stroke, length: float) -> Stroke:
    tip, back = route[-1], route[-2] - route[-1]
    angles = np.arctan2(back[1], back[0]) + np.array([0.45, -0.45])
    barbs = tip + min(length, extent(route) / 2) * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.array([barbs[0], tip, barbs[1]])


def _formal_wires(board: Board, ids: list[str], unit: float) -> None:
    """Straighten wires, as far as that joins and parts no nets."""
    wires = [wire for wire in map(board.find, ids) if isinstance(wire, Wire)]
    if not wires:
        return
    old_ink = tuple(run for wire in wires for run in wire.ink)
    items = watched(board, strokes_of(old_ink))
    wiring, mark = _wiring(board, items), board.state.mark()
    for tolerance in (2 * _STRAIGHT * unit, _STRAIGHT * unit / 2):
        drawings = [[simplified(line, tolerance) for line in board.ink(wire.ink)] for wire in wires]
        pens = [_pen(board, wire) for wire in wires]
        typed = [tag.typed if (tag := board.state.tags.get(wire.id)) else None for wire in wires]
        erase(board, old_ink, items)
        for wire, lines, pen, text in zip(wires, drawings, pens, typed, strict=True):
            board.tag(formal := replace(wire, ink=_draw(board, lines, pen)), typed=text)
            board.decide(Decision("not-symbol", formal.ink))
        hold(board, items)
        if _wiring(board, items) == wiring:
            return
        board.state.roll_back(mark)


def _wiring(board: Board, items: Mapping[str, Item]) -> set[frozenset[tuple[str, int]]]:
    nets: dict[str, set[tuple[str, int]]] = {}
    for symbol in map(board.find, items):
        if isinstance(symbol, Symbol):
            for pin, net in enumerate(symbol.nets):
                nets.setdefault(net, set()).add((symbol.id, pin))
    return set(map(frozenset, nets.values()))


def finished(board: Board, newest: int) -> dict[str, Item]:
    """Return the symbols and connectors that live conversion takes after stroke `newest`.

    A shape that is plainly whole goes at once. Parts and arrows often get one more stroke, so they wait
    until the pen has moved on.
    """
    strokes = board.state.strokes
    done: dict[str, Item] = {}
    previous = next((id for id in range(newest - 1, max(newest - 64, -1), -1) if _is_ink(board, id)), newest)
    for id, item in board.items_near({newest, previous}).items():
        held = strokes_of(item.ink)
        if any(strokes[stroke].role != "ink" for stroke in held):
            continue
        if isinstance(item, Symbol) and item.score >= SURE:
            if newest not in held or (not item.pins and _covers_outline(board, item)):
                done[id] = item
        elif isinstance(item, Connector) and item.source and item.target and newest not in held:
            done[id] = item
    return done


def _is_ink(board: Board, id: int) -> bool:
    return id in board.state.strokes and board.state.strokes[id].role == "ink"


def _covers_outline(board: Board, symbol: Symbol) -> bool:
    lines, _ = board.base.outline(symbol.label, symbol.geometry, symbol.variant)
    return bool(distances(spread(lines), board.ink(symbol.ink)).max() < _COVERED * max(symbol.geometry.size))
