"""What a finished stroke does: it is ink, or it deletes, edits or completes something."""

from contextlib import suppress

from fastsketch.errors import InkError
from fastsketch.live.board import Board
from fastsketch.live.changes import Changes
from fastsketch.live.erasing import erase
from fastsketch.live.formal import beautify, finished
from fastsketch.live.log import Log
from fastsketch.live.scribble import scribbled_out
from fastsketch.live.session import Session
from fastsketch.live.state import Drawn
from fastsketch.live.view import View


def add_stroke(session: Session, drawn: Drawn) -> Changes:
    board = session.board
    if board.settings.scribble_deletes and (victims := scribbled_out(board, drawn.points)):
        return session.do("scribble", erase, victims)
    id, action = board.state.next_stroke, "stroke"
    before = board.views()
    session.step(action, lambda board: board.state.add(drawn))
    # Each conversion is a step of its own, so that one undo brings the ink back.
    # One that is refused leaves the stroke as ink.
    with suppress(InkError, OSError):
        if (
            board.domain.edits
            and board.state.decisions
            and session.step("edit", _edit, session.log, id, before)
        ):
            action = "edit"
        elif board.settings.live_conversion and session.step("convert", _convert, id):
            action = "convert"
    return session.show(action, id)


def _edit(board: Board, log: Log, newest: int, before: dict[int, View]) -> None:
    from fastsketch.live import redrawing

    if found := redrawing.detect(board, log, newest):
        strokes = [symbol.ink[0][0] for symbol in found.old]
        views = [
            view for view in before.values() if not view.parsed.region.strokes.keys().isdisjoint(strokes)
        ]
        redrawing.apply(board, found, {id: item for view in views for id, item in view.items.items()})


def _convert(board: Board, newest: int) -> None:
    if items := finished(board, newest):
        beautify(board, items, holds_others=False)
