"""Editing formal shapes by drawing on them (Wu 2014, Editing on Formal Diagram)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, takewhile
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Connector, Geometry, Symbol, Text
from fastsketch.ink.strokes import Stroke
from fastsketch.kernels._polylines import inside, nearest
from fastsketch.live.board import Board
from fastsketch.live.dragging import hold
from fastsketch.live.erasing import erase
from fastsketch.live.formal import place, replace_symbols
from fastsketch.live.geometry import at, distances, extent, spread, steps
from fastsketch.live.log import Log
from fastsketch.live.runs import strokes_of
from fastsketch.live.state import Patch
from fastsketch.live.view import Item, relinked
from fastsketch.parse.stages import Decision

_MOST_STROKES = 8
"""New strokes in one edit."""
_MOST_SHAPES = 4
"""Shapes that one stroke can be about."""
_TOUCH = 0.12
"""Ink within this share of a shape's size touches it."""
_NEAR = 0.5
"""Ink further off than this share of a shape's size is no edit of it; a frame drawn round it is nearer."""
_LETTER = 0.3
"""Writing this small beside a shape is a first letter; larger, it may be a redrawn corner."""
_FIT = 0.09
"""A merged or split shape and its ink stray no further from each other than this share of its size."""


class Shape(NamedTuple):
    label: str
    geometry: Geometry


class Origin(NamedTuple):
    """A shape as it was, and the strokes that have edited it since."""

    label: str
    outline: list[Stroke]
    strokes: list[Stroke]


class Redrawing(NamedTuple):
    """New strokes turn some shapes into others: one into one, several into one, or one into two."""

    old: list[Symbol]
    strokes: list[int]
    new: list[Shape]


def detect(board: Board, log: Log, newest: int) -> Redrawing | None:
    """Find the edit that stroke `newest` completes, with the strokes just before it."""
    state = board.state
    stroke = state.strokes[newest].points
    if not (board.domain.edits and state.decisions and len(stroke) > 1):
        return None
    shapes = _shapes_near(board, stroke) or _shapes_reached(board, newest)
    if not shapes or _is_something_else(board, newest, shapes[0]):
        return None
    edited = _edits_just_made(log)
    tails = _tails(board, newest, shapes, {id for patch in edited for id in patch.strokes})
    for old in (list(some) for size in range(len(shapes), 1, -1) for some in combinations(shapes, size)):
        for tail in tails:
            if merged := _merged(board, old, _points(board, tail)):
                return Redrawing(old, tail, [merged])
    edits = []
    for shape in shapes:
        for tail, (label, outline, earlier) in _attempts(board, edited, shape, tails):
            new = [*earlier, *_points(board, tail)]
            if edit := board.domain.edits(label, outline, new):
                # A reading that explains more of the strokes is worth more.
                worth = edit.score * len(new) ** 4
                edits.append((worth, Redrawing([shape], tail, [Shape(edit.label, edit.geometry)])))
    if edits:
        return max(edits, key=lambda scored: scored[0])[1]
    halves = ((shape, _split(board, shape, stroke[:, :2])) for shape in shapes if board.is_formal(shape))
    return next((Redrawing([shape], [newest], parts) for shape, parts in halves if parts), None)


def _is_something_else(board: Board, newest: int, shape: Symbol) -> bool:
    """Tell whether the parser takes the stroke for writing, or for a connector between two shapes."""
    for item in board.items_on([newest]).values():
        if isinstance(item, Text):
            return len(item.ink) > 2 or extent(board.points(item.ink)) < _LETTER * max(shape.geometry.size)
        if isinstance(item, Connector):
            return len({item.source, item.target} - {None}) == 2
    return False


def _points(board: Board, strokes: list[int]) -> list[Stroke]:
    return [board.state.strokes[id].points for id in strokes]


def _shapes_near(board: Board, stroke: Stroke) -> list[Symbol]:
    """Return the formal or decided shapes that a stroke is near. The parser edits the others."""
    page, reach = board.state.page, extent(stroke)
    near = page.strokes_in(stroke[:, :2].min(axis=0) - reach, stroke[:, :2].max(axis=0) + reach)
    decided = {d.ink for d in page.decisions_on(near).values() if d.kind == "symbol"}
    if not decided:
        return []
    samples = spread([stroke], 24)
    shapes = [
        item for item in board.items_near(near).values() if isinstance(item, Symbol) and item.ink in decided
    ]
    gaps = {shape.id: _gap(board, shape, samples) for shape in shapes}
    return sorted((s for s in shapes if gaps[s.id] <= _NEAR), key=lambda s: gaps[s.id])[:_MOST_SHAPES]


def _shapes_reached(board: Board, newest: int) -> list[Symbol]:
    """Return the shapes near the stroke before, if this one goes on from it, as the base of a can does."""
    strokes = board.state.strokes
    before, stroke = strokes.get(newest - 1), strokes[newest].points
    if not before or before.role != "ink" or len(before.points) < 2:
        return []
    goes_on = distances(stroke[[0, -1]], [before.points]).min() <= _TOUCH * extent(stroke)
    return _shapes_near(board, before.points) if goes_on else []


def _gap(board: Board, shape: Symbol, samples: Stroke) -> float:
    lines = board.ink(shape.ink)
    if inside(samples, lines[0]).any() or inside(lines[0], samples).all():
        return 0.0
    return float(distances(samples, lines).min()) / (max(shape.geometry.size) or 1.0)


def _edits_just_made(log: Log) -> list[Patch]:
    """Return the patches that undo the edits since the user last did anything but draw, newest first."""
    drawing = takewhile(lambda step: step.action in ("stroke", "edit"), log.done[: -2 * _MOST_STROKES : -1])
    return [step.patch for step in drawing if step.action == "edit"]


def _tails(board: Board, newest: int, shapes: list[Symbol], edited: set[int]) -> list[list[int]]:
    """Return the runs of fresh strokes on these shapes that end with the newest, longest first.

    They reach past the strokes that were just `edited`, to ink that made no sense until now.
    """
    state, tail = board.state, [newest]
    earlier = (id for id in range(newest - 1, -1, -1) if id not in edited)
    for id in islice(earlier, _MOST_STROKES - 1):
        drawn = state.strokes.get(id)
        if not drawn or drawn.role != "ink" or len(drawn.points) < 2 or state.page.decisions_on([id]):
            break
        samples = spread([drawn.points], 24)
        if min(_gap(board, shape, samples) for shape in shapes) > 2 * _NEAR:
            break
        tail.insert(0, id)
    return [tail[first:] for first in range(len(tail))]


def _attempts(
    board: Board, edited: list[Patch], shape: Symbol, tails: list[list[int]]
) -> Iterator[tuple[list[int], Origin]]:
    """Try fresh strokes on the shape as it is, and on what it was before the edits just made to it.

    The first stroke of a longer edit often makes sense as a small one.
    """
    yield from ((tail, Origin(shape.label, board.ink(shape.ink), [])) for tail in tails)
    used: list[Stroke] = []
    for patch in edited:
        was = [Shape(d.label, d.geometry) for d in patch.decisions.values() if d and d.geometry and d.label]
        if len(was) != 1 or shape.id not in patch.tags:
            return
        gone = [drawn for id, drawn in sorted(patch.strokes.items()) if id not in board.state.strokes]
        used[:0] = [drawn.points for drawn in gone if drawn and drawn.role == "ink"]
        origin = Origin(was[0].label, board.base.outline(*was[0], None)[0], used.copy())
        since = next(tail for tail in tails if tail[0] > max(patch.strokes))
        yield from ((tail, origin) for tail in ([since] if since is tails[0] else [tails[0], since]))


def _shape_of(board: Board, ink: list[Stroke]) -> Shape | None:
    """Return the shape that `ink` draws, all of it and nothing else."""
    domain = board.domain
    for label, _ in domain.classifier(ink)[:3] if domain.fit else ():
        geometry = domain.fit(label, ink)  # type: ignore[misc]
        lines, _ = domain.outline(label, geometry, None)
        strays = max(distances(spread(ink), lines).max(), distances(spread(lines), ink).max())
        if strays <= _FIT * np.sqrt(geometry.size[0] * geometry.size[1]):
            return Shape(label, geometry)
    return None


def _merged(board: Board, old: list[Symbol], new: list[Stroke]) -> Shape | None:
    """Shapes merge when new ink completes them to one shape, or draws one along their common edge."""
    outlines = [board.ink(shape.ink) for shape in old]
    lines, drawn = [line for outline in outlines for line in outline], spread(new)
    reach = _TOUCH * min(max(shape.geometry.size) for shape in old)
    if any(distances(drawn, outline).min() > reach for outline in outlines):
        return None
    if joined := _shape_of(board, [*lines, *new]):
        return joined
    follows = np.array([distances(drawn, outline) <= reach for outline in outlines])
    if follows.mean(axis=1).min() < 0.2 or follows.any(axis=0).mean() < 0.6:
        return None
    cover = _shape_of(board, new)
    if not cover:
        return None
    edge = board.domain.outline(cover.label, cover.geometry, None)[0][0]
    is_held = inside(points := spread(lines), edge) | (nearest(points, edge)[0] <= reach)
    return cover if is_held.all() else None


def _split(board: Board, shape: Symbol, stroke: Stroke) -> list[Shape]:
    """A line from edge to edge cuts a shape in two, if both sides are shapes and neither is a sliver."""
    edge, *inner = board.ink(shape.ink)
    away, places = nearest(stroke[[0, -1]], edge)
    is_straight = np.hypot(*(stroke[-1] - stroke[0])) > 0.9 * steps(stroke).sum()
    if inner or not is_straight or away.max() > _TOUCH * min(shape.geometry.size):
        return []
    low, high = sorted(places)
    corners = np.arange(len(edge))
    sides = [
        at(edge, [low, *corners[(corners > low) & (corners < high)], high, low]),
        at(edge, [high, *corners[corners > high], *corners[corners < low], low, high]),
    ]
    areas = [abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) for x, y in ((side - edge[0]).T for side in sides)]
    if min(areas) <= 0.25 * sum(areas):
        return []
    parts = [
        _shape_of(board, [side]) for _, side in sorted(zip(areas, sides, strict=True), key=lambda p: -p[0])
    ]
    return parts if all(parts) else []  # type: ignore[return-value]


def apply(board: Board, redrawing: Redrawing, before: dict[str, Item]) -> None:
    """Carry out an edit. `before` holds the items as they were before its newest stroke."""
    (first, *absorbed), strokes, (shape, *extra) = redrawing
    drawn = board.whole(strokes)
    items = {id: item for id, item in before.items() if strokes_of(item.ink).isdisjoint(strokes)}
    for id in items.keys() & board.state.tags.keys():
        board.tag(items[id])
    gone = {symbol.id for symbol in absorbed}
    typed = [text for old in redrawing.old if (text := board.typed(old.id))]
    items = {
        id: relinked(item, lambda end: first.id if end in gone else end)
        for id, item in items.items()
        if id not in gone
    }
    if not any(board.is_formal(symbol) for symbol in redrawing.old):
        # The user's own ink stays; only the decision about it moves on.
        ink = tuple(sorted([*drawn, *(run for symbol in redrawing.old for run in symbol.ink)]))
        items[first.id] = replace(first, ink=ink, label=shape.label, variant=None)
        board.decide(Decision("symbol", ink, shape.label))
        board.tag(items[first.id], typed=" ".join(typed) or None)
        return hold(board, items)
    pen = board.state.strokes[first.ink[0][0]].pen
    erase(board, drawn + tuple(run for symbol in absorbed for run in symbol.ink), {})
    board.tag(first, typed=" ".join(typed) or None)
    for part in extra:
        other = replace(first, ink=place(board, part.label, None, part.geometry, pen), **part._asdict())
        other = replace(other, id=board.new_id(other), variant=None)
        board.tag(other)
        items = {id: _to_nearer(board, item, first.id, shape, other) for id, item in items.items()}
    replace_symbols(board, items, [replace(first, variant=None, **shape._asdict())], drag_ink=True)
    hold(board, items)


def _to_nearer(board: Board, item: Item, id: str, kept: Shape, other: Symbol) -> Item:
    """Hand what was attached to a split shape to the nearer of its parts."""

    def owner(current: str | None, point: Stroke) -> str | None:
        away = [np.hypot(*(point - part.geometry.center)) for part in (kept, other)]
        return other.id if current == id and away[1] < away[0] else current

    if isinstance(item, Text):
        return replace(item, owner=owner(item.owner, board.points(item.ink).mean(axis=0)))
    if isinstance(item, Connector) and item.route:
        start, end = np.array(item.route)[[0, -1]]
        return replace(item, source=owner(item.source, start), target=owner(item.target, end))
    return item
