"""Moving, resizing, copying and pasting."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from fastsketch.diagram import Connector, Geometry, Symbol, Text
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Runs, as_stroke, without
from fastsketch.live.board import Board, Selected
from fastsketch.live.dragging import (
    Warp,
    Wiring,
    add_wires,
    drag_connectors,
    drag_wires,
    extend_wires,
    hold,
    warp_ink,
    watched,
    wiring,
)
from fastsketch.live.erasing import as_plain_ink
from fastsketch.live.formal import reshape
from fastsketch.live.geometry import Floats, as_points
from fastsketch.live.runs import share, strokes_of
from fastsketch.live.state import Drawn
from fastsketch.live.view import Item, relinked
from fastsketch.parse.stages import Decision

Inked = TypeVar("Inked", bound=Decision | Item)


def transform(board: Board, selected: Selected, scale: Floats, shift: Floats) -> None:
    """Send each selected point to `point * scale + shift`, and drag along what is attached to it."""

    state, items = board.state, watched(board, strokes_of(selected.ink))
    has_part = any(isinstance(item, Symbol) and item.pins for item in selected.items.values())
    if not has_part or _torn(items, selected):
        return _transform(board, selected, items, scale, shift, bends_wires=True)
    # A stretched wire may brush another, or lose its end. Then the wires are extended instead.
    mark, before, outcomes = state.mark(), wiring(board, items), []
    for bends_wires in (True, False):
        _transform(board, selected, items, scale, shift, bends_wires)
        outcomes.append(wiring(board, items))
        if outcomes[-1] == before:
            return None
        state.roll_back(mark)
    # What is joined either way is joined because the user put it down there.
    if outcomes[0] != outcomes[1] or not _only_joins(before, outcomes[0]):
        raise InkError("the wires cannot follow to there without changing the circuit; choose another place")
    return _transform(board, selected, items, scale, shift, bends_wires=True)


def _only_joins(before: Wiring, after: Wiring) -> bool:
    """Tell whether no net came apart and no part was shorted."""
    ends = [sum(len({id for id, _ in net}) for net in nets) for nets in (before, after)]
    return ends[1] >= ends[0] and all(any(net <= other for other in after) for net in before)


def _transform(
    board: Board, selected: Selected, items: dict[str, Item], scale: Floats, shift: Floats, bends_wires: bool
) -> None:
    def warp(points: Floats) -> Floats:
        return points * scale + shift

    state, chosen = board.state, selected.items
    symbols = [item for item in chosen.values() if isinstance(item, Symbol)]
    others = {id: item for id, item in items.items() if id not in chosen}
    for torn in _torn(items, selected):
        as_plain_ink(board, strokes_of(others.pop(torn.id).ink))
        board.tag(torn, connector=None, block=None)
    pins = {symbol.id: warp(np.reshape(symbol.pins, (-1, 2))) for symbol in symbols}
    warps, bridges = (
        drag_wires(board, items, pins) if bends_wires else ([], extend_wires(board, items, chosen, warp))
    )
    warps += drag_connectors(board, others, {symbol.id: warp for symbol in symbols})
    warp_ink(board, [*warps, (selected.ink, warp)])
    add_wires(board, bridges)
    for key, decision in state.page.decisions_on(strokes_of(selected.ink)).items():
        if decision.geometry or decision.pins:
            is_whole = not without(decision.ink, selected.ink)
            state.set("decisions", key, _moved(decision, scale, warp) if is_whole else None)
    moved = {id: _detached(_moved(item, scale, warp), chosen) for id, item in chosen.items()}
    for id, item in moved.items():
        if isinstance(item, Text) and id in state.tags and not item.owner:
            board.tag(item, block=None)
    hold(board, others | moved)
    _hold_pins(board, others | moved)
    if scale[0] != scale[1]:
        # Stretching would bend corner radii and arrow heads, which the outline keeps.
        for symbol in [board.symbol(symbol.id) for symbol in symbols if board.is_formal(symbol)]:
            reshape(board, symbol, symbol.label, symbol.variant, symbol.geometry)


def _torn(items: dict[str, Item], selected: Selected) -> list[Item]:
    """Return the items of which only a part is selected."""
    others = [item for id, item in items.items() if id not in selected.items]
    return [item for item in others if share(item.ink, selected.ink)]


def _hold_pins(board: Board, items: dict[str, Item]) -> None:
    """Keep parts the way round that they were, which the recogniser may doubt in new surroundings."""
    turned = []
    for was in items.values():
        if isinstance(was, Symbol) and len(was.pins) > 1 and isinstance(now := board.find(was.id), Symbol):
            away = np.linalg.norm(np.array(was.pins)[:, None] - np.reshape(now.pins, (-1, 2)), axis=2)
            if now.label == was.label and (away.argmin(axis=1) != np.arange(len(away))).any():
                turned.append(Decision("symbol", now.ink, was.label, was.variant, pins=was.pins))
    for decision in turned:
        board.decide(decision)


def resize(board: Board, selected: Selected, scale: Floats, about: Floats | None) -> None:
    if selected.ink:
        points = board.points(selected.ink)
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        transform(board, selected, scale, (middle if about is None else about) * (1 - scale))


def _moved(thing: Inked, scale: Floats, warp: Warp) -> Inked:
    if isinstance(thing, Connector):
        return replace(thing, route=as_points(warp(np.reshape(thing.route, (-1, 2)))))
    if isinstance(thing, Decision | Symbol):
        pins = as_points(warp(np.reshape(thing.pins, (-1, 2))))
        geometry: Any = thing.geometry and _scaled(thing.geometry, scale, warp)
        return replace(thing, geometry=geometry, pins=pins)
    return thing


def _scaled(geometry: Geometry, scale: Floats, warp: Warp) -> Geometry:
    cos, sin = np.cos(geometry.angle), np.sin(geometry.angle)
    along, across = scale * (cos, sin), scale * (-sin, cos)
    size = np.array([[np.hypot(*along), np.hypot(*across)]]) * geometry.size
    angle = geometry.angle if scale[0] == scale[1] else float(np.arctan2(along[1], along[0]))
    center, sides = as_points(np.concatenate([warp(np.array([geometry.center])), size]))
    return replace(geometry, center=center, size=sides, angle=angle)


def _detached(item: Item, company: dict[str, Item]) -> Item:
    """Let go of whatever did not come along."""
    return relinked(item, lambda id: id if id in company else None)


@dataclass(frozen=True)
class Clip:
    """Copied ink with all that was settled about it. Its strokes are numbered from 0."""

    domain: str
    strokes: tuple[Drawn, ...]
    decisions: tuple[Decision, ...]
    items: tuple[Item, ...]
    typed: dict[str, str]
    settled: frozenset[str]


def copy(board: Board, selected: Selected) -> Clip:
    state = board.state
    homes: dict[int, list[tuple[int, int, int]]] = {}
    for home, (stroke, first, past) in enumerate(selected.ink):
        homes.setdefault(stroke, []).append((home, first, past))

    def copied(runs: Runs) -> Runs:
        return tuple(
            (home, first - start, past - start)
            for stroke, first, past in runs
            for home, start, end in homes.get(stroke, ())
            if start <= first and past <= end
        )

    decisions = [d for d in state.page.decisions_on(homes).values() if len(copied(d.ink)) == len(d.ink)]
    tags = {id: state.tags[id] for id in selected.items if id in state.tags}
    return Clip(
        board.base.name,
        tuple(replace(state.strokes[id], points=state.strokes[id].points[a:b]) for id, a, b in selected.ink),
        tuple(replace(decision, ink=copied(decision.ink)) for decision in decisions),
        tuple(
            replace(_detached(item, selected.items), ink=copied(item.ink)) for item in selected.items.values()
        ),
        {id: tag.typed for id, tag in tags.items() if tag.typed is not None},
        frozenset(id for id, tag in tags.items() if tag.connector or tag.block),
    )


def paste(board: Board, clip: Clip, shift: Floats) -> None:
    if not isinstance(clip, Clip):
        raise InkError(f"paste takes what copy returned, not {type(clip).__name__}")
    if not {symbol.label for symbol in clip.items if isinstance(symbol, Symbol)} <= board.base.kinds.keys():
        raise InkError(f"the copy is from {clip.domain}, and has symbols that {board.base.name} lacks")
    state, base = board.state, board.state.next_stroke

    def pasted(thing: Inked) -> Inked:
        ink = tuple((base + stroke, first, past) for stroke, first, past in thing.ink)
        return replace(_moved(thing, np.ones(2), lambda points: points + shift), ink=ink)

    for drawn in clip.strokes:
        points = drawn.points + np.append(shift, 0.0)[: drawn.points.shape[1]]
        state.add(replace(drawn, points=as_stroke(points, state.next_stroke)))
    state.check_size()
    for decision in clip.decisions:
        state.append("decisions", pasted(decision))
    copies = {item.id: pasted(item) for item in clip.items if item.ink}
    names = {id: board.new_id(item) for id, item in copies.items()}
    for id, item in copies.items():
        copies[id] = item = replace(relinked(item, names.get), id=names[id])
        board.tag(item, typed=clip.typed.get(id))
        if id in clip.settled:
            board.settle(item)  # type: ignore[arg-type]
    hold(board, {item.id: item for item in copies.values()})
