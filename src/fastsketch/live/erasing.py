"""Taking ink away. What remains keeps its ids, decisions and typed text."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from fastsketch.diagram import Connector
from fastsketch.ink.strokes import Run, Runs, Stroke, joined, without
from fastsketch.kernels._polylines import nearest
from fastsketch.live.board import Board
from fastsketch.live.geometry import Floats, at, steps
from fastsketch.live.runs import by_stroke, share, strokes_of
from fastsketch.live.state import namesake
from fastsketch.live.view import Item

_HALVINGS = 12
"""How often an eraser may halve a long step of a stroke to find its own edge."""


def erase(board: Board, runs: Runs, items: Mapping[str, Item] | None = None) -> None:
    """Erase runs. `items` are those on their strokes, where the caller has them and can spare a parse."""
    left = by_stroke(without(board.whole(strokes_of(runs)), runs))
    pieces = {
        id: [np.arange(*span, dtype=np.float64) for span in left.get(id, ())] for id in strokes_of(runs)
    }
    _keep_only(board, pieces, board.items_near(pieces) if items is None else items)


def erase_along(board: Board, path: Stroke, radius: float, whole_strokes: bool) -> None:
    state, pieces = board.state, {}
    for id in state.page.strokes_in(path.min(axis=0) - radius, path.max(axis=0) + radius):
        if (left := _left_by_eraser(state.strokes[id].points, path, radius)) is not None:
            pieces[id] = left
    if not whole_strokes:
        return _keep_only(board, pieces, board.items_near(pieces))
    formal = [item.ink for item in board.items_on(pieces).values() if board.is_formal(item)]
    is_one_thing = [ink for ink in formal if state.page.decisions_on(strokes_of(ink))]
    erase(board, board.whole({*pieces, *(run[0] for ink in is_one_thing for run in ink)}))


def _left_by_eraser(stroke: Stroke, path: Stroke, radius: float) -> list[Floats] | None:
    """Return the fractional indices of each piece that remains, or None if the eraser missed."""
    places, points = np.arange(len(stroke), dtype=np.float64), stroke[:, :2]
    away = nearest(points, path)[0]
    for _ in range(_HALVINGS):
        length, near, far = steps(points), np.minimum(away[1:], away[:-1]), np.maximum(away[1:], away[:-1])
        unsure = np.flatnonzero(
            (length > radius / 4) & (near < radius + length / 2) & (far + length > radius)
        )
        if not 0 < len(unsure) < 100_000:
            break
        middles = (points[unsure] + points[unsure + 1]) / 2
        places = np.insert(places, unsure + 1, (places[unsure] + places[unsure + 1]) / 2)
        points = np.insert(points, unsure + 1, middles, axis=0)
        away = np.insert(away, unsure + 1, nearest(middles, path)[0])
    if (away > radius).all():
        return None
    edges = np.flatnonzero(np.diff(away > radius, prepend=False, append=False)).reshape(-1, 2)
    spans = [places[first:past] for first, past in edges if past - first > 1]
    return [np.union1d(span[[0, -1]], span[span % 1 == 0]) for span in spans]


def _keep_only(board: Board, pieces: Mapping[int, list[Floats]], near: Mapping[str, Item]) -> None:
    """Cut each stroke down to pieces, given by their indices in it. The first piece keeps the stroke's id."""
    state = board.state
    homes: dict[int, list[tuple[int, Floats]]] = {}
    items = {id: item for id, item in near.items() if not pieces.keys().isdisjoint(strokes_of(item.ink))}
    for stroke, parts in sorted(pieces.items()):
        drawn = state.strokes[stroke]
        left = [replace(drawn, points=at(drawn.points, places)) for places in parts]
        state.set("strokes", stroke, left[0] if left else None)
        homes[stroke] = list(zip([stroke, *map(state.add, left[1:])], parts, strict=False))

    for item in items.values():
        if _carried(item.ink, homes)[0] or item.id in state.tags:
            board.tag(item)
    for id, tag in state.tags_on(pieces).items():
        ink, kept = _carried(tag.ink, homes)
        if kept < 1:
            tag = replace(tag, connector=None, block=None, typed=tag.typed if ink else None)
        if ink or namesake(id) in state.strokes:
            board.put_tag(id, tag, ink)
        else:
            state.set("tags", id, None)
    for key, decision in state.page.decisions_on(pieces).items():
        ink, kept = _carried(decision.ink, homes)
        needed = 0.5 if decision.kind == "symbol" and not decision.geometry else 1
        stands = ink and (decision.kind == "not-symbol" or kept >= needed)
        state.set("decisions", key, replace(decision, ink=ink) if stands else None)
        if decision.geometry and not stands:
            as_plain_ink(board, strokes_of(ink))
    for item in items.values():
        if isinstance(item, Connector) and (carried := _carried(item.ink, homes))[1] < 1:
            as_plain_ink(board, strokes_of(carried[0]))


def as_plain_ink(board: Board, strokes: Iterable[int]) -> None:
    """Let what is left of a formal shape be read like any other ink."""
    for id in sorted(strokes):
        if (drawn := board.state.strokes[id]).role == "formal":
            board.state.set("strokes", id, replace(drawn, role="ink"))


def _carried(runs: Runs, homes: Mapping[int, list[tuple[int, Floats]]]) -> tuple[Runs, float]:
    """Return where the runs now lie, and the share of them that is left."""
    moved: list[Run] = []
    left: list[Run] = []
    is_clipped = False
    for stroke, first, past in runs:
        if stroke not in homes:
            moved.append((stroke, first, past))
            left.append((stroke, first, past))
        for home, places in homes.get(stroke, ()):
            start, end = np.searchsorted(places, first), np.searchsorted(places, past - 1, side="right")
            if end - start >= min(2, past - first):
                moved.append((home, int(start), int(end)))
                left.append((stroke, int(places[start]), int(np.ceil(places[end - 1])) + 1))
                is_clipped |= bool(places[start] % 1 or places[end - 1] % 1)
    return joined(moved), min(share(runs, left), 0.99 if is_clipped else 1)
