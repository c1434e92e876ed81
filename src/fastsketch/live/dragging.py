"""Keeping things joined while symbols move or change shape."""

from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from fastsketch.diagram import Connector, Symbol, Text, Wire
from fastsketch.ink.strokes import Runs, as_stroke
from fastsketch.live.board import Board
from fastsketch.live.geometry import Floats, as_points, snapped
from fastsketch.live.runs import by_stroke, share, strokes_of
from fastsketch.live.state import Drawn
from fastsketch.live.view import Item
from fastsketch.parse.stages import Decision

Warp = Callable[[Floats], Floats]
"""Maps an (n, 2) array of positions to where they go."""
Wiring = set[frozenset[tuple[str, int]]]
"""Each net, as the ids of its symbols with their pins."""


def warp_ink(board: Board, warps: list[tuple[Runs, Warp]]) -> None:
    """Move runs of points. Where runs share a point, the later warp places it."""
    strokes = board.state.strokes
    moved: dict[int, Floats] = {}
    for runs, warp in warps:
        for id, spans in by_stroke(runs).items():
            points = moved.setdefault(id, strokes[id].points.copy())
            for first, past in spans:
                points[first:past, :2] = warp(strokes[id].points[first:past, :2])
    for id, points in moved.items():
        if not np.array_equal(points, strokes[id].points):
            board.state.set("strokes", id, replace(strokes[id], points=as_stroke(points, id)))


def _stretch(anchors: Floats, shifts: Floats, points: Floats) -> Floats:
    """Shift each point like the anchors, the nearer the more. Ink that touches goes on touching."""
    away = np.linalg.norm(points[:, None] - anchors, axis=2)
    weights = away.min(axis=1, keepdims=True) / np.where(away > 0, away, 1) + (away == 0)
    return points + weights @ shifts / weights.sum(axis=1, keepdims=True)


def stretching(before: list[Floats], after: list[Floats]) -> Warp:
    return partial(_stretch, np.array(before), np.array(after) - before)


def drag_wires(
    board: Board, items: Mapping[str, Item], pins: Mapping[str, Floats]
) -> tuple[list[tuple[Runs, Warp]], list[Floats]]:
    """Follow pins that go to `pins`: return warps for their wires, and new wires where pins touched."""
    ends: dict[str, tuple[list[Floats], list[Floats]]] = {}
    for symbol in items.values():
        if isinstance(symbol, Symbol):
            for net, pin, new in zip(
                symbol.nets, symbol.pins, pins.get(symbol.id, symbol.pins), strict=False
            ):
                before, after = ends.setdefault(net, ([], []))
                before.append(np.array(pin))
                after.append(np.array(new))
    ends = {net: pair for net, pair in ends.items() if not np.array_equal(*pair)}
    wires = [wire for wire in items.values() if isinstance(wire, Wire) and wire.net in ends]
    warps = [(wire.ink, stretching(*ends[wire.net])) for wire in wires]
    warps += _following(board, items, {wire.id: warp for wire, (_, warp) in zip(wires, warps, strict=True)})
    bridges = []
    for before, after in (ends[net] for net in sorted(ends.keys() - {wire.net for wire in wires})):
        for index in range(1, len(before)):
            other = int(np.linalg.norm(np.array(before[:index]) - before[index], axis=1).argmin())
            if not np.allclose(after[index] - after[other], before[index] - before[other]):
                bridges.append(np.array([after[other], after[index]]))
    return warps, bridges


def extend_wires(board: Board, items: Mapping[str, Item], chosen: Container[str], warp: Warp) -> list[Floats]:
    """Bend no wire: return a new one for each pin that moves without its wire, or stays without it."""
    symbols = [item for item in items.values() if isinstance(item, Symbol) and item.pins]
    wires = {item.net: item for item in items.values() if isinstance(item, Wire)}
    pins = {symbol.id: warp(np.array(symbol.pins)) for symbol in symbols if symbol.id in chosen}
    _, bridges = drag_wires(board, items, pins)
    for symbol in symbols:
        for net, pin in zip(symbol.nets, symbol.pins, strict=True):
            if (wire := wires.get(net)) and (wire.id in chosen) != (symbol.id in chosen):
                ends = np.array([snapped(pin, board.ink(wire.ink)), pin])
                ends[int(symbol.id in chosen)] = warp(ends)[int(symbol.id in chosen)]
                bridges.append(ends)
    return bridges


def add_wires(board: Board, lines: list[Floats]) -> None:
    for line in lines:
        id = board.state.add(Drawn(as_stroke(line), role="formal"))
        board.decide(Decision("not-symbol", board.whole([id])))


def drag_connectors(
    board: Board, items: dict[str, Item], ends: Mapping[str, Warp]
) -> list[tuple[Runs, Warp]]:
    """Follow symbols on which an attached end goes to `ends`. Return warps, and update routes in `items`."""
    warps = {}
    for link in list(items.values()):
        if isinstance(link, Connector) and (link.source in ends or link.target in ends) and link.route:
            route = np.array(link.route)
            tips = route[[0, -1]]
            moved = [
                ends[end](tip[None])[0] if end and end in ends else tip
                for end, tip in zip((link.source, link.target), tips, strict=True)
            ]
            warps[link.id] = stretching(list(tips), moved)
            items[link.id] = replace(link, route=as_points(warps[link.id](route)))
    return [(items[id].ink, warp) for id, warp in warps.items()] + _following(board, items, warps)


def _following(board: Board, items: Mapping[str, Item], warps: Mapping[str, Warp]) -> list[tuple[Runs, Warp]]:
    """Writing goes with its owner, but is not bent."""
    shifts = []
    for text in items.values():
        if isinstance(text, Text) and text.owner and text.owner in warps:
            centre = board.points(text.ink).mean(axis=0, keepdims=True)
            shifts.append((text.ink, partial(np.add, warps[text.owner](centre) - centre)))
    return shifts  # type: ignore[return-value]


def hold(board: Board, items: Mapping[str, Item], only: Container[str] | None = None) -> None:
    """Settle those of `items` that now read otherwise, so that an action changes only what it is about.

    Their ink may have moved or been cut since, and their tags say where it is. `only` limits what is settled.
    """
    for id, was in items.items():
        if (tag := board.state.tags.get(id)) and tag.connector and isinstance(was, Connector):
            board.put_tag(id, replace(tag, connector=was), tag.ink)
    held = {id for id in items if only is not None and id not in only}
    for _ in range(3):
        now = {id: item for view in board.views().values() for id, item in view.items.items()}
        lost = [was for id, was in items.items() if id not in held and not _is_same(was, now.get(id))]
        # A wire that was dragged or straightened must not turn into a part.
        wires = [run for was in items.values() if isinstance(was, Wire) for run in _ink_now(board, was)]
        wired = strokes_of(wires)
        new = [now[id] for id in sorted(now.keys() - items.keys())] if wires and only is None else []
        false = [
            s for s in new if isinstance(s, Symbol) and s.ink[0][0] in wired and share(s.ink, wires) > 0.5
        ]
        for symbol in false:
            board.decide(Decision("not-symbol", symbol.ink))
        for was in lost:
            ink = _ink_now(board, was)
            held.add(was.id)
            if ink and isinstance(was, Symbol):
                board.decide(Decision("symbol", ink, was.label, was.variant))
                board.tag(replace(was, ink=ink))
            elif ink and isinstance(was, Connector | Text):
                board.settle(replace(was, ink=ink))
        if not lost and not false:
            return


def _ink_now(board: Board, was: Item) -> Runs:
    tag, strokes = board.state.tags.get(was.id), board.state.strokes
    is_there = all(id in strokes for id in strokes_of(was.ink))
    return tag.ink if tag else was.ink if is_there else ()


def _is_same(was: Item, now: Item | None) -> bool:
    if isinstance(was, Symbol):
        return isinstance(now, Symbol) and (now.label, now.variant) == (was.label, was.variant)
    if isinstance(was, Connector):
        if not isinstance(now, Connector):
            return False
        return was.source in (None, now.source) and was.target in (None, now.target)
    if isinstance(was, Text):
        return isinstance(now, Text) and was.owner in (None, now.owner)
    return True


def wiring(board: Board, items: Mapping[str, Item]) -> Wiring:
    """Return the nets round `items` as they are now."""
    nets: dict[str, set[tuple[str, int]]] = {}
    anchors = [item.ink[0][0] for item in map(board.find, items) if item]
    for symbol in board.items_near(anchors).values():
        if isinstance(symbol, Symbol):
            for pin, net in enumerate(symbol.nets):
                nets.setdefault(net, set()).add((symbol.id, pin))
    return set(map(frozenset, nets.values()))


def watched(board: Board, strokes: set[int]) -> dict[str, Item]:
    """Return the items round these strokes, for `hold`, with their tags brought up to date."""
    items = board.items_near(strokes)
    for id, item in items.items():
        if id in board.state.tags:
            board.tag(item)
    return items
