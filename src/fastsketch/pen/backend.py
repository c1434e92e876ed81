"""Pen events in, `Sketch` actions out. Palm rejection and gesture routing are here and nowhere else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from fastsketch.live.changes import Changes
from fastsketch.live.sketch import Sketch

Tool = Literal["tip", "barrel", "eraser", "touch"]
Mode = Literal["draw", "erase", "select", "gesture", "split", "merge"]
Role = Literal["ink", "erase", "select", "gesture", "split", "merge", "none"]
Sample = tuple[float, float, float]

# In screen pixels, since they are about the hand and not about the drawing.
REACH = 10.0
"""How far a tap may wander, and how far it may miss."""
ERASER_RADIUS = 10.0


class PenEvent(NamedTuple):
    phase: Literal["down", "move", "up", "cancel"]
    """A hovering pen sends `move`. The position of a `cancel` is ignored."""
    tool: Tool
    """`barrel` is the tip with the pen's button held."""
    x: float
    y: float
    time: float = 0.0
    """Milliseconds from any origin."""
    pointer: int = 0
    """Tells fingers apart."""
    mouse: bool = False
    """True for a mouse that stands in for the tip or the barrel. It does not turn fingers into palms."""


class Outcome(NamedTuple):
    changes: Changes = Changes()
    selected: list[str | int] | None = None
    """The new selection, after a contact in `select` mode."""


@dataclass(slots=True)
class Contact:
    """A pen or a finger that is on the page now. A front end draws it at once, as wet ink."""

    role: Role
    points: list[Sample]
    owner: tuple[str, int]


def role_of(tool: Tool, mode: Mode, pen_seen: bool) -> Role:
    """Say what a contact does. Once a pen has been seen, touch is taken for a palm."""
    if tool == "touch" and pen_seen:
        return "none"
    if tool == "eraser":
        return "erase"
    if tool == "barrel":
        return "gesture"
    return "ink" if mode == "draw" else mode


class PenBackend:
    """Turns the events of one screen into actions on a sketch."""

    def __init__(
        self, sketch: Sketch, mode: Mode = "draw", pixel: float = 1.0, pen_seen: bool = False
    ) -> None:
        self.sketch = sketch
        self.mode = mode
        """What the tip does."""
        self.pixel = pixel
        """The size of a screen pixel in the units of the ink."""
        self.pen_seen = pen_seen
        self.contact: Contact | None = None
        self._fingers: set[int] = set()

    def handle(self, event: PenEvent) -> Outcome | None:
        """Take one event, and return what it did if it ended a contact. A refusal raises `InkError`."""
        device = "finger" if event.tool == "touch" else "mouse" if event.mouse else "pen"
        owner, sample = (device, event.pointer), (event.x, event.y, event.time)
        if device == "finger" and event.phase != "move":
            (self._fingers.add if event.phase == "down" else self._fingers.discard)(event.pointer)
        self.pen_seen |= device == "pen"
        is_palm = self.pen_seen or len(self._fingers) > 1
        if self.contact and self.contact.owner[0] == "finger" and is_palm:
            self.contact = None

        contact = self.contact
        if contact and contact.owner != owner:
            return None
        if event.phase == "down" and not contact:
            if not (device == "finger" and is_palm):
                self.contact = Contact(role_of(event.tool, self.mode, self.pen_seen), [sample], owner)
        elif event.phase == "cancel":
            self.contact = None
        elif contact and event.phase == "down":
            # The last contact's end never came. Its ink is kept.
            self.contact = Contact(role_of(event.tool, self.mode, self.pen_seen), [sample], owner)
            return self._act(contact.role, contact.points)
        elif contact:
            if event.phase == "move" or sample[:2] != contact.points[-1][:2]:
                contact.points.append(sample)
            if event.phase == "up":
                self.contact = None
                return self._act(contact.role, contact.points)
        return None

    def cancel_touches(self) -> None:
        """Forget every finger, for toolkits that cancel them all at once."""
        for finger in list(self._fingers):
            self.handle(PenEvent("cancel", "touch", 0.0, 0.0, pointer=finger))

    def handle_contact(self, tool: Tool, points: Sequence[Sample]) -> Outcome:
        """Take a whole contact at once, from a front end that gathers the points itself."""
        return self._act(role_of(tool, self.mode, self.pen_seen), points)

    def _act(self, role: Role, points: Sequence[Sample]) -> Outcome:
        if role == "none":
            return Outcome()
        if role == "ink":
            return Outcome(self.sketch.add_stroke(points))
        path, reach = np.array(points)[:, :2], REACH * self.pixel
        if role == "erase":
            return Outcome(self.sketch.erase_along(path, ERASER_RADIUS * self.pixel))
        if role == "gesture":
            return Outcome(self.sketch.gesture(path, reach))
        is_tap = np.ptp(path, axis=0).max() <= reach
        if role == "split":
            return Outcome(self.sketch.split_segment(path[0], reach))
        if role == "merge":
            return Outcome(self.sketch.merge_segments(path[:1] if is_tap else path, reach))
        if is_tap:
            tapped = self.sketch.item_at(path[0], reach)
            return Outcome(selected=[tapped] if tapped else [])
        return Outcome(selected=self.sketch.select(path))
