"""Gestures that correct recognition (Gennari 2005, sections 3 and 5). Each becomes a lasting decision."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from fastsketch.diagram import Match, Symbol, Text
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Run, Runs, Stroke, joined, without
from fastsketch.kernels._polylines import inside, nearest
from fastsketch.live.board import Board
from fastsketch.live.erasing import as_plain_ink
from fastsketch.live.formal import SURE, check_label, reshape
from fastsketch.live.geometry import Floats, as_points, corners, distances, extent, spread, steps
from fastsketch.live.runs import share, strokes_of
from fastsketch.live.state import Lesson
from fastsketch.live.view import Item
from fastsketch.parse.stages import Decision

_REACH = 0.15
"""How far a tap reaches or wanders, as a share of a usual symbol, unless the caller says."""
_LETTER = 0.5
"""Circled ink larger than this share of the whole is not writing."""
_OPEN = 0.25
"""The widest gap between a circle's ends, as a share of its length."""
_STRAIGHT = 0.8
"""The least distance between a strike's ends, as a share of its length."""


def kind_of(path: Stroke, tolerance: float) -> Literal["tap", "circle", "strike"]:
    if extent(path) <= tolerance:
        return "tap"
    span = float(np.hypot(*(path[-1] - path[0])) / steps(path).sum())
    if _OPEN < span < _STRAIGHT:
        raise InkError("that gesture is no tap, circle or straight strike")
    return "circle" if span <= _OPEN else "strike"


def usual_reach(board: Board) -> float:
    sizes = [max(symbol.geometry.size) for symbol in _symbols(board)]
    sizes = sizes or [extent(drawn.points) for drawn in board.state.strokes.values() if len(drawn.points)]
    return _REACH * float(np.median(sizes)) if sizes else 0.0


def _symbols(board: Board) -> list[Symbol]:
    views = sorted(board.views().values(), key=lambda view: view.parsed.first_stroke)
    return [symbol for view in views for symbol in view.findings.symbols]


def item_at(board: Board, point: Floats, radius: float) -> str | None:
    """Return the item with ink nearest to `point`, or else the smallest symbol whose box holds it."""
    near = board.items_on(board.state.page.strokes_in(point - radius, point + radius))
    away = {id: distances(point[None], board.ink(item.ink))[0] for id, item in near.items()}
    nearest_id = min((id for id in away if away[id] <= radius), key=away.__getitem__, default=None)
    if nearest_id and isinstance(near[nearest_id], Symbol | Text):
        return nearest_id
    holding = [s for s in _around(board, point[None]) if inside(point[None], corners(s.geometry))[0]]
    return min(holding, key=lambda s: s.geometry.size[0] * s.geometry.size[1]).id if holding else nearest_id


def _around(board: Board, path: Stroke) -> list[Symbol]:
    """Return the symbols whose boxes may meet `path`."""
    (x0, y0), (x1, y1) = path.min(axis=0).tolist(), path.max(axis=0).tolist()
    return [
        symbol
        for symbol in _symbols(board)
        for (x, y), reach in [(symbol.geometry.center, max(symbol.geometry.size))]
        if x0 - reach <= x <= x1 + reach and y0 - reach <= y <= y1 + reach
    ]


def _is_inside(board: Board, runs: Runs, lasso: Stroke) -> bool:
    return bool(inside(spread(board.ink(runs), 32), lasso).mean() > 0.5)


def lassoed(board: Board, lasso: Stroke) -> list[str | int]:
    """Return the items that are mostly inside, then such strokes as are in none of them."""
    strokes = board.state.page.strokes_in(lasso.min(axis=0), lasso.max(axis=0))
    items = {id: item for id, item in board.items_on(strokes).items() if _is_inside(board, item.ink, lasso)}
    taken = {run[0] for item in items.values() for run in item.ink}
    return [
        *items,
        *(id for id in strokes if id not in taken and _is_inside(board, board.whole([id]), lasso)),
    ]


def _segments(board: Board, strokes: list[int]) -> list[Run]:
    """Segments depend on the size of the ink round them, so they are cut region by region."""
    from fastsketch.ink.segments import segment

    regions = [view.parsed.region for view in board.views().values()]
    wanted = set(strokes)
    found = [segment(*region).runs.tolist() for region in regions if not wanted.isdisjoint(region.strokes)]
    return sorted((id, first, past) for runs in found for id, first, past in runs if id in wanted)


def circle(board: Board, lasso: Stroke) -> None:
    strokes = board.state.page.strokes_in(lasso.min(axis=0), lasso.max(axis=0))
    # Only parts with pins share strokes with their wires.
    is_wired = board.base.is_wired
    pieces = _segments(board, strokes) if is_wired else board.whole(strokes)
    ink = joined(run for run in pieces if _is_inside(board, (run,), lasso))
    if not ink:
        raise InkError("there is no ink in that circle")
    texts = [item for item in board.items_on(strokes).values() if isinstance(item, Text)]
    small = _LETTER * extent(board.points(ink))
    drawing = without(
        ink, [run for text in texts for run in text.ink if extent(board.points((run,))) < small]
    )
    # Writing is no part of a symbol, but a part's plus sign may have been taken for writing.
    if (
        drawing
        and drawing != ink
        and (not is_wired or _best_score(board, drawing) >= _best_score(board, ink))
    ):
        ink = drawing
    group(board, ink, None)


def _best_score(board: Board, ink: Runs) -> float:
    return max((match.score for match in board.domain.classifier(board.ink(ink))), default=0.0)


def group(board: Board, ink: Runs, label: str | None) -> None:
    """Make `ink` one symbol. With no label, the one that the recogniser gives now stays."""
    if not ink:
        raise InkError("there is no ink to make a symbol of")
    if label is not None:
        check_label(board, label, None)
    for item in board.items_on(strokes_of(ink)).values():
        if board.is_formal(item) and share(item.ink, ink):
            as_plain_ink(board, strokes_of(item.ink))
    _unstrike(board, ink)
    board.decide(Decision("symbol", ink, label))
    found = [item for item in board.items_on(strokes_of(ink)).values() if isinstance(item, Symbol)]
    symbol = max(found, key=lambda symbol: share(ink, symbol.ink), default=None)
    if not symbol or not share(ink, symbol.ink):
        raise InkError(f"that ink is like no symbol of {board.base.name}")
    board.decide(Decision("symbol", ink, symbol.label, symbol.variant))
    if label is not None:
        _learn(board, label, ink)


def struck(board: Board, line: Stroke) -> Symbol:
    """Return the symbol through whose box `line` passes nearest to the middle."""
    samples = spread([line], 256)
    crossed = [
        symbol
        for symbol in _around(board, line)
        if inside(samples, corners(symbol.geometry)).any() or _is_crossed(board, symbol, samples)
    ]
    if not crossed:
        raise InkError("that strike crosses no symbol")
    return min(crossed, key=lambda symbol: float(np.hypot(*(samples.mean(axis=0) - symbol.geometry.center))))


def _is_crossed(board: Board, symbol: Symbol, samples: Stroke) -> bool:
    return bool(distances(samples, board.ink(symbol.ink)).min() <= steps(samples).max())


def reject(board: Board, symbol: Symbol) -> None:
    # A symbol that looks right is struck for its place, such as a frame, and its like must still be found.
    if symbol.score < SURE:
        _learn(board, None, symbol.ink)
    as_plain_ink(board, strokes_of(symbol.ink))
    board.decide(Decision("not-symbol", symbol.ink))


def relabel(board: Board, symbol: Symbol, label: str, variant: str | None) -> None:
    check_label(board, label, variant)
    if board.is_formal(symbol):
        kept = symbol.geometry.parameters if label == symbol.label else {}
        return reshape(board, symbol, label, variant, replace(symbol.geometry, parameters=kept))
    board.decide(Decision("symbol", symbol.ink, label, variant))
    board.tag(symbol)
    _learn(board, label, symbol.ink)


def confirm(board: Board, items: Mapping[str, Item]) -> None:
    for symbol in items.values():
        if isinstance(symbol, Symbol) and not board.is_formal(symbol):
            relabel(board, symbol, symbol.label, symbol.variant)


def _learn(board: Board, label: str | None, ink: Runs) -> None:
    if all(board.state.strokes[id].role != "formal" for id in strokes_of(ink)):
        board.state.append("lessons", Lesson(label, tuple(board.ink(ink))))


def _unstrike(board: Board, ink: Runs) -> None:
    """Take back what was learnt from striking out ink that is now mostly in a symbol."""
    held = set(as_points(board.points(ink)))
    for key, lesson in list(board.state.lessons.items()):
        if lesson.label is None:
            points = as_points(np.concatenate([stroke[:, :2] for stroke in lesson.strokes]))
            if sum(point in held for point in points) > len(points) / 2:
                board.state.set("lessons", key, None)


def alternatives(board: Board, symbol: Symbol) -> list[Match]:
    ranked = [Match(symbol.label, symbol.score), *symbol.alternatives]
    ceiling = ranked[-1].score
    ranked += [
        Match(label, min(score, ceiling)) for label, score in board.domain.classifier(board.ink(symbol.ink))
    ]
    scores: dict[str, float] = {}
    for label, score in [*ranked, *((label, 0.0) for label in board.base.kinds)]:
        if label in board.base.kinds:
            scores.setdefault(label, score)
    return [Match(*entry) for entry in scores.items()]


def _nearest_stroke(board: Board, path: Stroke, radius: float) -> tuple[int, Floats]:
    """Return the stroke that `path` follows most closely, and the indices on it of the path's points."""
    page = board.state.page
    near = page.strokes_in(path.min(axis=0) - radius, path.max(axis=0) + radius)
    found = {id: nearest(path, page.strokes[id]) for id in near}
    id = min(found, key=lambda id: found[id][0].mean(), default=None)
    if id is None or found[id][0].min() > radius:
        raise InkError("there is no ink at that place")
    return id, found[id][1]


def split_segment(board: Board, point: Floats, radius: float) -> None:
    stroke, (index,) = _nearest_stroke(board, point[None], radius)
    cut = round(index)
    if not 0 < cut < len(board.state.strokes[stroke].points) - 1:
        raise InkError("a stroke cannot be split at its end")
    board.decide(Decision("split", ((stroke, cut, cut + 1),)))


def merge_segments(board: Board, path: Stroke, radius: float) -> None:
    stroke, indices = _nearest_stroke(board, path, radius)
    margin = 0.5 if len(path) > 1 and extent(path) > radius else -1.0
    low, high = indices.min() + margin, indices.max() - margin
    met = [run for run in _segments(board, [stroke]) if run[2] - 1 > low and run[1] < high]
    if len(met) < 2:
        raise InkError("that path does not run along two segments of one stroke")
    board.decide(Decision("merge", joined(met)))
