"""The live sketch: an answer after every stroke."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.diagram import Diagram, Geometry, Match
from fastsketch.domains.domain import Domain, resolve
from fastsketch.errors import InkError
from fastsketch.files import StrPath, write_atomically
from fastsketch.ink.strokes import Pen, Stroke, as_ink, as_stroke
from fastsketch.live import erasing, formal, gestures, moving, pen_up
from fastsketch.live.board import Board, Selection
from fastsketch.live.changes import Changes
from fastsketch.live.checks import check_labels
from fastsketch.live.geometry import as_length, as_number, as_numbers, as_path, as_points, as_size
from fastsketch.live.log import Log
from fastsketch.live.session import Session
from fastsketch.live.state import Drawn, Settings, State

if TYPE_CHECKING:
    from fastsketch.domains.profile import Profile

MAX_TEXT = 10_000
"""Characters typed for one item."""


class Sketch:
    """A drawing in progress. Its diagram is a function of the log of what the user did.

    Each action returns its `Changes` and is one step to undo. One that is refused raises `InkError` and
    changes nothing. A selection is any ids of items (str) and of strokes (int). Any thread may call.

    Corrections adapt this sketch's recogniser unless `learn` is off. With a `profile`, the sketch starts
    from what that holds now, and adds its own corrections to it.
    """

    def __init__(self, domain: Domain | str, *, profile: Profile | None = None, learn: bool = True) -> None:
        self._session = Session(Board(resolve(domain), profile, learn), Log(), profile)

    @classmethod
    def from_ink(cls, strokes: Iterable[ArrayLike], domain: Domain | str, **options: Any) -> Sketch:
        """Start from a page of ink, with one parse and nothing to undo. Options are as for `Sketch`."""
        ink, sketch = as_ink(strokes), cls(domain, **options)
        drawn = [Drawn(stroke, ink.pens.get(index)) for index, stroke in enumerate(ink)]
        sketch._session.do("open", lambda board: [board.state.add(stroke) for stroke in drawn])
        sketch.drop_history()
        return sketch

    @property
    def diagram(self) -> Diagram:
        """What the page means now. Later actions leave this object alone."""
        return self._session.diagram

    @property
    def domain(self) -> Domain:
        return self._session.board.base

    @property
    def settings(self) -> Settings:
        return self._session.board.settings

    def configure(self, **settings: Any) -> Changes:
        """Set `threshold`, `live_conversion` or `scribble_deletes`. Undo leaves settings alone."""
        if unknown := settings.keys() - {field.name for field in fields(Settings)}:
            raise InkError(f"there is no setting {min(unknown)!r}")
        with (session := self._session).lock:
            session.note("configure", settings=(new := replace(self.settings, **settings)))
            session.board.configure(new)
            return session.show("configure")

    def switch_domain(self, domain: Domain | str) -> Changes:
        """Read the whole page afresh, with a newly taught domain or with today's models."""
        with (session := self._session).lock:
            check_labels(session.board.state, session.log, (domain := resolve(domain)).name, domain.kinds)
            session.board.use(domain)
            changes = session.show("switch")
            self._rewrite()
            return changes

    # Drawing and erasing

    def add_stroke(self, points: ArrayLike, pen: Pen | None = None) -> Changes:
        with (session := self._session).lock:
            return pen_up.add_stroke(session, Drawn(as_stroke(points, session.board.state.next_stroke), pen))

    def erase(self, selection: Selection) -> Changes:
        return self._session.do("erase", lambda board: erasing.erase(board, board.selected(selection).ink))

    def erase_along(self, path: ArrayLike, radius: float, whole_strokes: bool = False) -> Changes:
        """Rub out the ink within `radius` of `path`, or every stroke that comes that near."""
        reach = as_length(radius, "the radius")
        return self._session.do("erase", erasing.erase_along, as_path(path), reach, whole_strokes)

    # Arranging

    def move(self, selection: Selection, offset: ArrayLike) -> Changes:
        """Move a selection and its writing. Connectors and wires stretch to stay attached."""
        shift = as_numbers(offset, 2, "the offset")
        return self._session.do(
            "move", lambda board: moving.transform(board, board.selected(selection), np.ones(2), shift)
        )

    def resize(self, selection: Selection, scale: ArrayLike, about: ArrayLike | None = None) -> Changes:
        """Scale a selection by one factor or by one for each axis, about a point or its own middle."""
        factors = np.array(as_size(scale, "the scale"))
        fixed = None if about is None else as_numbers(about, 2, "the point")
        return self._session.do(
            "resize", lambda board: moving.resize(board, board.selected(selection), factors, fixed)
        )

    def copy(self, selection: Selection) -> moving.Clip:
        return self._ask(lambda board: moving.copy(board, board.selected(selection)))

    def paste(self, clip: moving.Clip, offset: ArrayLike = (0, 0)) -> Changes:
        return self._session.do("paste", moving.paste, clip, as_numbers(offset, 2, "the offset"))

    # Formal shapes and text

    def place(
        self,
        label: str,
        center: ArrayLike,
        size: ArrayLike,
        angle: float = 0.0,
        variant: str | None = None,
        pen: Pen | None = None,
        parameters: Mapping[str, float] | None = None,
    ) -> Changes:
        """Put down a shape from the stencil, turned clockwise by `angle` radians."""
        (middle,) = as_points(as_numbers(center, 2, "the centre")[None])
        values = {str(name): as_number(value, name) for name, value in (parameters or {}).items()}
        geometry = Geometry(middle, as_size(size, "the size"), as_number(angle, "the angle"), values)
        return self._session.do("place", formal.place, label, variant, geometry, pen)

    def beautify(self, selection: Selection | None = None) -> Changes:
        """Replace the ink of symbols, connectors and wires by formal strokes: all, or those selected."""
        return self._session.do("beautify", lambda board: formal.beautify(board, board.chosen(selection)))

    @property
    def formal_strokes(self) -> frozenset[int]:
        strokes = self._ask(lambda board: board.state.strokes.copy())
        return frozenset(id for id, drawn in strokes.items() if drawn.role == "formal")

    def set_text(self, id: str, text: str | None) -> Changes:
        """Type an item's text or value in place of its handwriting; None goes back to the handwriting."""
        if text is not None and not (isinstance(text, str) and len(text) <= MAX_TEXT):
            raise InkError(f"text is a string of at most {MAX_TEXT:,} characters")
        if text and any("\ud800" <= character <= "\udfff" for character in text):
            raise InkError("the text holds half of a surrogate pair")
        return self._session.do("text", lambda board: board.tag(board.item(id), typed=text))

    # Correcting

    def gesture(self, points: ArrayLike, tolerance: float | None = None) -> Changes:
        """Carry out a tap, circle or strike. A tap, which stays within `tolerance`, only sets `tapped`."""
        path = as_path(points)
        with self._session.lock:
            kind = gestures.kind_of(path, self._reach(tolerance))
            if kind == "tap":
                return Changes(kind, tapped=self.item_at(path.mean(axis=0), tolerance))
            return self.circle(path) if kind == "circle" else self.strike(path)

    def circle(self, lasso: ArrayLike) -> Changes:
        """Make one symbol of the ink inside."""
        return self._session.do("circle", gestures.circle, as_path(lasso))

    def strike(self, line: ArrayLike) -> Changes:
        """Decide that the symbol under a line is none."""
        path = as_path(line)
        return self._session.do("strike", lambda board: gestures.reject(board, gestures.struck(board, path)))

    def group(self, selection: Selection, label: str | None = None) -> Changes:
        """Make one symbol of a selection."""
        return self._session.do(
            "group",
            lambda board: gestures.group(board, board.selected(selection, with_text=False).ink, label),
        )

    def reject(self, id: str) -> Changes:
        return self._session.do("strike", lambda board: gestures.reject(board, board.symbol(id)))

    def alternatives(self, id: str) -> list[Match]:
        """Rank every label of the domain for a symbol, its present one first."""
        return self._ask(lambda board: gestures.alternatives(board, board.symbol(id)))

    def relabel(self, id: str, label: str, variant: str | None = None) -> Changes:
        return self._session.do(
            "relabel", lambda board: gestures.relabel(board, board.symbol(id), label, variant)
        )

    def confirm(self, selection: Selection | None = None) -> Changes:
        """Decide that the selected symbols, or all, are right, and learn from them."""
        return self._session.do("confirm", lambda board: gestures.confirm(board, board.chosen(selection)))

    def split_segment(self, point: ArrayLike, radius: float | None = None) -> Changes:
        place = as_numbers(point, 2, "the point")
        return self._session.do("split", gestures.split_segment, place, self._reach(radius))

    def merge_segments(self, path: ArrayLike, radius: float | None = None) -> Changes:
        """Make one segment of those that `path` runs along, or of the two that meet at a lone point."""
        return self._session.do("merge", gestures.merge_segments, as_path(path), self._reach(radius))

    def segments(self) -> dict[int, list[Stroke]]:
        """Return the fitted lines and arcs of each stroke, as polylines."""
        return self._ask(Board.fitted)

    def item_at(self, point: ArrayLike, radius: float | None = None) -> str | None:
        return self._ask(gestures.item_at, as_numbers(point, 2, "the point"), self._reach(radius))

    def select(self, lasso: ArrayLike) -> list[str | int]:
        """Return the selection that a lasso encloses."""
        return self._ask(gestures.lassoed, as_path(lasso))

    # History

    def undo(self) -> Changes:
        return self._session.travel("undo")

    def redo(self) -> Changes:
        return self._session.travel("redo")

    @property
    def can_undo(self) -> bool:
        return bool(self._session.log.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._session.log.undone)

    def drop_history(self, keep: int = 0) -> None:
        """Forget all but the last `keep` steps, and the erased ink that they hold."""
        if not isinstance(keep, int) or keep < 0:
            raise InkError(f"keep is a count of steps, not {keep!r}")
        with (session := self._session).lock:
            session.note("drop", keep=keep)
            session.log.drop(keep)
            if not keep:
                self._rewrite()

    def replay(
        self, domain: Domain | str | None = None, *, profile: Profile | None = None, learn: bool = True
    ) -> Iterator[tuple[str, Diagram]]:
        """Yield each action of the log with the diagram after it, under any domain, profile or learning."""
        board = Board(resolve(domain or self.domain), profile, learn)
        with (session := self._session).lock:
            check_labels(session.board.state, session.log, board.base.name, board.base.kinds)
            steps = session.log.forwards(session.board.state, State(board.base))
        board.configure(self.settings)
        for action, patch in steps:
            board.state.apply(patch)
            board.state.settle()
            yield action, board.diagram()

    # Saving

    def to_bytes(self) -> bytes:
        from fastsketch.live.file import encode

        return self._ask(lambda board: encode(board, self._session.log, self.diagram.read()))

    @classmethod
    def from_bytes(
        cls, data: bytes, *, profile: Profile | None = None, domain: Domain | str | None = None
    ) -> Sketch:
        """Open a saved sketch. `domain` stands in for the saved one, as a domain made in code must."""
        from fastsketch.live.file import decode

        sketch, (board, log, diagram) = cls.__new__(cls), decode(bytes(data), domain, profile)
        sketch._session = Session(board, log, profile, diagram)
        return sketch

    def save(self, path: StrPath) -> None:
        with (session := self._session).lock:
            if session.autosave and session.autosave.path == Path(path).resolve():
                self._rewrite()
            else:
                write_atomically(path, self.to_bytes())

    @classmethod
    def load(
        cls, path: StrPath, *, profile: Profile | None = None, domain: Domain | str | None = None
    ) -> Sketch:
        from fastsketch.live.file import MAX_BYTES

        try:
            if Path(path).stat().st_size > MAX_BYTES:
                raise InkError(f"the file is larger than the limit of {MAX_BYTES:,} bytes")
            return cls.from_bytes(Path(path).read_bytes(), profile=profile, domain=domain)
        except (InkError, OSError) as error:
            raise InkError(f"{path}: {getattr(error, 'strerror', error)}") from None

    def autosave(self, path: StrPath | None) -> None:
        """Save to `path` now, and append each later action to it before that action returns. None stops."""
        from fastsketch.live.autosave import Autosave

        with (session := self._session).lock:
            if autosave := None if path is None else Autosave(path):
                autosave.write(self.to_bytes(), session.board)
            session.autosave = autosave

    def _rewrite(self) -> None:
        if autosave := self._session.autosave:
            autosave.write(self.to_bytes(), self._session.board)

    def _ask(self, question: Callable[..., Any], *arguments: Any) -> Any:
        with self._session.lock:
            return question(self._session.board, *arguments)

    def _reach(self, given: float | None) -> float:
        return self._ask(gestures.usual_reach) if given is None else as_length(given, "the radius")
