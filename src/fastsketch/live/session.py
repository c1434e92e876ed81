"""Running actions as steps of the log: each happens wholly or not at all, and one at a time."""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock
from typing import TYPE_CHECKING, Any

from fastsketch.diagram import Diagram
from fastsketch.live.board import Board
from fastsketch.live.changes import Changes, item_changes
from fastsketch.live.log import Log, Step
from fastsketch.live.state import Drawn, Patch

if TYPE_CHECKING:
    from fastsketch.domains.profile import Profile
    from fastsketch.live.autosave import Autosave


class Session:
    def __init__(
        self, board: Board, log: Log, profile: Profile | None, diagram: Diagram | None = None
    ) -> None:
        self.board, self.log, self.profile = board, log, profile
        self.lock = RLock()
        self.autosave: Autosave | None = None
        self.diagram = diagram or board.diagram()
        self._shown = board.views()
        self._strokes_before: dict[int, Drawn | None] = {}

    def do(self, action: str, change: Callable[..., object], *arguments: Any) -> Changes:
        """Run `change(board, *arguments)` as one step, and show the result."""
        with self.lock:
            return self.show(action if self.step(action, change, *arguments) else "")

    def step(self, action: str, change: Callable[..., object], *arguments: Any) -> bool:
        """Return whether `change` changed anything."""

        def marked_and_changed(board: Board) -> None:
            state = board.state
            for id in self.log.restored(state):
                state.set("strokes", id, Drawn(state.strokes[id].points, state.strokes[id].pen, "restored"))
            mark = state.mark()
            change(board, *arguments)
            if state.mark() == mark:
                state.roll_back()

        return self._transact("do", action, marked_and_changed)

    def travel(self, operation: str) -> Changes:
        """Undo or redo."""
        with self.lock:
            if not (step := self.log.next(operation)):
                return Changes()
            self._transact(operation, step.action, lambda board: board.state.apply(step.patch))
            return self.show(operation)

    def _transact(self, operation: str, action: str, change: Callable[[Board], None]) -> bool:
        board, state = self.board, self.board.state
        if self.autosave:
            self.autosave.prepare(board, self.log)
        try:
            change(board)
            if operation == "do" and not state.mark():
                return False
            state.check_size()
            board.views()
            inverse = state.inverse()
            if self.autosave:
                self._append(
                    operation, step=Step(action, state.values_for(inverse)) if operation == "do" else None
                )
        except BaseException:
            state.roll_back()
            raise
        state.settle()
        self.log.record(operation, Step(action, inverse))
        self._strokes_before = inverse.strokes | self._strokes_before
        if inverse.lessons:
            self._pass_on_lessons(inverse)
        return True

    def note(self, operation: str, **content: Any) -> None:
        """Autosave a change that is no step of the log, before it is made."""
        if self.autosave:
            self.autosave.prepare(self.board, self.log)
            self._append(operation, **content)

    def _append(self, operation: Any, **content: Any) -> None:
        from fastsketch.live.file import Entry

        assert self.autosave
        self.autosave.append(Entry(operation, **content), self.board)

    def _pass_on_lessons(self, inverse: Patch) -> None:
        """Keep the caller's profile in step with the log."""
        if self.profile is None or not self.board.learns:
            return
        lessons, domain = self.board.state.lessons, self.board.base
        for undone in filter(None, inverse.lessons.values()):
            self.profile.forget(domain, undone.strokes)
        changed = [*inverse.lessons.values(), *map(lessons.get, inverse.lessons)]
        inks = [lesson.fingerprint() for lesson in changed if lesson]
        for _, lesson in sorted(lessons.items()):
            if lesson.fingerprint() in inks:
                self.profile.learn(domain, lesson.label, lesson.strokes)

    def show(self, action: str, stroke: int | None = None) -> Changes:
        """Publish the diagram, and return what differs from the one before."""
        if not action:
            return Changes()
        now, added, changed, removed = self.board.state.strokes, [], [], []
        for id, before in sorted(self._strokes_before.items()):
            if id in now and not before:
                added.append(id)
            elif before and id not in now:
                removed.append(id)
            elif before and before.points is not now[id].points:
                changed.append(id)
        views = self.board.views()
        items = item_changes(self._shown, views, set(changed))
        self.diagram, self._shown, self._strokes_before = self.board.diagram(), views, {}
        return Changes(
            action, *items, tuple(added), tuple(changed), tuple(removed), stroke if stroke in now else None
        )
