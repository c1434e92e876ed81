"""All that the user has put on the page, and the patches by which the log changes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

from fastsketch.diagram import Connector, Text
from fastsketch.errors import InkError
from fastsketch.ink.index import StrokeIndex
from fastsketch.ink.limits import MAX_COORDINATE
from fastsketch.ink.strokes import Pen, Runs, Stroke, check_page_size
from fastsketch.parse.page import Page, Parser
from fastsketch.parse.stages import Decision

Kind = Literal["symbols", "connectors", "wires", "text"]
Role = Literal["ink", "formal", "restored"]
"""`restored` is ink whose conversion the user undid, so it is not converted again unasked."""
TABLES = ("strokes", "decisions", "tags", "lessons")


@dataclass(frozen=True, slots=True, eq=False)
class Drawn:
    points: Stroke
    pen: Pen | None = None
    role: Role = "ink"

    def __post_init__(self) -> None:
        if self.pen is None:
            return
        if not isinstance(self.pen, Pen):
            raise InkError(f"a pen is a Pen, not {type(self.pen).__name__}")
        color, width = self.pen
        if color is not None and not (isinstance(color, str) and re.fullmatch("#[0-9a-fA-F]{6}", color)):
            raise InkError(f"a pen's colour is written #rrggbb, not {color!r}")
        if width is not None and not (isinstance(width, Real) and 0 <= float(width) <= MAX_COORDINATE):
            raise InkError(f"a pen's width is a number from 0 to {MAX_COORDINATE:g}, not {width!r}")
        if width is not None and type(width) is not float:  # NumPy's numbers could not be saved.
            object.__setattr__(self, "pen", Pen(color, float(width)))


@dataclass(frozen=True, slots=True)
class Tag:
    """Keeps an id, and what the user attached to it, with the item that holds this ink."""

    kind: Kind
    ink: Runs
    typed: str | None = None
    connector: Connector | None = None
    """Set when its route and the ends that it names are settled."""
    block: Text | None = None
    """Set when its owner is settled."""


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    """A symbol that the user corrected or confirmed; no label for ink that they struck out."""

    label: str | None
    strokes: tuple[Stroke, ...]

    def fingerprint(self) -> list[bytes]:
        return [stroke.tobytes() for stroke in self.strokes]


@dataclass(frozen=True, slots=True)
class Settings:
    threshold: float = 0.0
    """Symbols that score less stay leftover ink, unless the user decided them; 0 to 1."""
    live_conversion: bool = False
    """Replace finished shapes by formal ones while the user draws."""
    scribble_deletes: bool = True

    def __post_init__(self) -> None:
        if not (isinstance(self.threshold, Real) and 0 <= float(self.threshold) <= 1):
            raise InkError(f"the threshold is a score from 0 to 1, not {self.threshold!r}")
        object.__setattr__(self, "threshold", float(self.threshold))
        if not (isinstance(self.live_conversion, bool) and isinstance(self.scribble_deletes, bool)):
            raise InkError("live_conversion and scribble_deletes are True or False")


@dataclass(slots=True)
class Patch:
    """New values for some entries of the state; None removes one."""

    next_stroke: int
    strokes: dict[int, Drawn | None] = field(default_factory=dict)
    decisions: dict[int, Decision | None] = field(default_factory=dict)
    tags: dict[str, Tag | None] = field(default_factory=dict)
    lessons: dict[int, Lesson | None] = field(default_factory=dict)


class State:
    """Every change goes through `set`, which keeps the page in step and notes how to take it back."""

    def __init__(self, parser: Parser) -> None:
        self.page = Page(parser)
        self.strokes: dict[int, Drawn] = {}
        self.decisions = self.page.decisions
        self.tags: dict[str, Tag] = {}
        self.lessons: dict[int, Lesson] = {}
        self.next_stroke = 0
        self.revision = 0
        self.retagged: set[int] = set()
        """Strokes whose tags changed since the view last cleared this."""
        self._points = 0
        self._tagged: StrokeIndex[str] = StrokeIndex()
        self._trail: list[tuple[str, Any, Any, int]] = []

    def add(self, drawn: Drawn) -> int:
        id = self.next_stroke
        self.set("strokes", id, drawn)
        self.next_stroke += 1
        return id

    def append(self, table: Literal["decisions", "lessons"], value: Decision | Lesson) -> None:
        self.set(table, max(getattr(self, table), default=-1) + 1, value)

    def set(self, table: str, key: Any, value: Any) -> None:
        before = getattr(self, table).get(key)
        if value is not before:
            self._trail.append((table, key, before, self.next_stroke))
            self._store(table, key, value)

    def apply(self, patch: Patch) -> None:
        for table in TABLES:
            for key, value in getattr(patch, table).items():
                self.set(table, key, value)
        self.next_stroke = patch.next_stroke

    def tags_on(self, strokes: Iterable[int]) -> dict[str, Tag]:
        """Return the tags that hold ink of these strokes, or are named after one of them."""
        return {id: self.tags[id] for id in sorted(self._tagged.on(strokes))}

    def check_size(self) -> None:
        check_page_size(len(self.strokes), self._points)

    def mark(self) -> int:
        """Return a place to which `roll_back` can return, until the next `settle`."""
        return len(self._trail)

    def roll_back(self, mark: int = 0) -> None:
        while len(self._trail) > mark:
            table, key, before, self.next_stroke = self._trail.pop()
            self._store(table, key, before)

    def inverse(self) -> Patch:
        """Return the patch that takes back all that was set since the last `settle`."""
        patch = Patch(self.next_stroke)
        for table, key, before, next_stroke in reversed(self._trail):
            getattr(patch, table)[key], patch.next_stroke = before, next_stroke
        return patch

    def settle(self) -> None:
        self._trail.clear()

    def values_for(self, patch: Patch | None = None) -> Patch:
        """Return today's values of the entries that `patch` names, or of all."""
        tables = [
            {key: getattr(self, table).get(key) for key in getattr(patch or self, table)} for table in TABLES
        ]
        return Patch(self.next_stroke, *tables)

    def _store(self, table: str, key: Any, value: Any) -> None:
        self.revision += 1
        if table == "decisions":
            return self.page.decide(key, value) if value else self.page.revoke(key)
        entries = getattr(self, table)
        before = entries.get(key)
        if value:
            entries[key] = value
        else:
            del entries[key]
        if table == "strokes":
            self._points += (len(value.points) if value else 0) - (len(before.points) if before else 0)
            if not value:
                self.page.remove(key)
            elif not before or before.points is not value.points or before.pen != value.pen:
                value.points.flags.writeable = False
                self.page.put(key, value.points, value.pen)
        elif table == "tags":
            held = [
                {namesake(key), *(run[0] for run in tag.ink)} if tag else set() for tag in (before, value)
            ]
            self._tagged.put(key, held[1])
            self.retagged.update(*held)


def namesake(id: str) -> int:
    """Return the stroke after which an item was named."""
    number = re.search(r"\d{1,18}", id)
    return int(number[0]) if number else -1
