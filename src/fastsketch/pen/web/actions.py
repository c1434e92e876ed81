"""Carrying out a page's actions on a sketch."""

from typing import assert_never

from fastsketch.errors import InkError
from fastsketch.live.changes import Changes
from fastsketch.live.moving import Clip
from fastsketch.live.sketch import Sketch
from fastsketch.pen.backend import Outcome, PenBackend
from fastsketch.pen.web import protocol


class Actions:
    """It holds the clipboard, so a copy can be pasted into another sketch."""

    def __init__(self) -> None:
        self._clip: Clip | None = None
        self._pastes = 0

    def perform(self, action: protocol.Action, sketch: Sketch) -> Outcome:
        if isinstance(action, protocol.Contact):
            backend = PenBackend(sketch, action.mode, action.pixel, action.pen_seen)
            return backend.handle_contact(action.tool, action.points)
        changes = self._change(action, sketch)
        if isinstance(action, protocol.Paste | protocol.Place):
            return Outcome(changes, [*changes.added])
        return Outcome(changes)

    def _change(self, action: protocol.Command, sketch: Sketch) -> Changes:
        match action:
            case protocol.Undo():
                return sketch.undo()
            case protocol.Redo():
                return sketch.redo()
            case protocol.Erase(items):
                return sketch.erase(items)
            case protocol.Move(items, by):
                return sketch.move(items, by)
            case protocol.Resize(items, factor, about):
                return sketch.resize(items, factor, about)
            case protocol.Copy(items):
                self._clip, self._pastes = sketch.copy(items), 0
                return Changes()
            case protocol.Paste(step):
                if self._clip is None:
                    raise InkError("nothing has been copied")
                self._pastes += 1
                return sketch.paste(self._clip, (step * self._pastes, step * self._pastes))
            case protocol.Place(label, center, size, angle, variant):
                return sketch.place(label, center, size, angle, variant)
            case protocol.Beautify(chosen):
                return sketch.beautify(chosen)
            case protocol.Group(items):
                return sketch.group(items)
            case protocol.Reject(item):
                return sketch.reject(item)
            case protocol.Relabel(item, label, variant):
                return sketch.relabel(item, label, variant)
            case protocol.Text(item, text):
                return sketch.set_text(item, text)
            case protocol.Configure(name, on):
                return sketch.configure(**{name: on})
            case _:
                assert_never(action)
