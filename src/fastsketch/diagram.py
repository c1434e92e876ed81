"""The result types. Positions are in the caller's coordinates, and ink in the caller's indices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from fastsketch.errors import InkError
from fastsketch.files import StrPath
from fastsketch.ink.strokes import Pen, Point, Runs, Stroke


class Match(NamedTuple):
    """One possible name for some ink, with a score from 0 to 1."""

    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Geometry:
    """Where a formal outline sits: a box of `size` about `center`, turned clockwise by `angle` radians."""

    center: Point
    size: Point
    angle: float = 0.0
    parameters: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Symbol:
    id: str
    label: str
    ink: Runs
    geometry: Geometry
    score: float = 1.0
    alternatives: tuple[Match, ...] = ()
    """Other labels, best first."""
    variant: str | None = None
    pins: tuple[Point, ...] = ()
    nets: tuple[str, ...] = ()
    """The net on each pin."""
    name: str | None = None
    value: float | None = None
    """In SI units."""
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Connector:
    id: str
    ink: Runs
    source: str | None
    target: str | None
    route: tuple[Point, ...]
    """From the source's end to the target's."""
    heads: int = 1
    """0: a plain line. 1: a head at the target. 2: a head at both ends."""
    score: float = 1.0
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Wire:
    """All the wire of one net."""

    id: str
    ink: Runs
    net: str


@dataclass(frozen=True, slots=True)
class Text:
    """A block of handwriting."""

    id: str
    ink: Runs
    owner: str | None = None
    """The id of the symbol, connector or wire that it labels."""
    text: str | None = None
    """None while unread."""
    score: float = 0.0
    alternatives: tuple[Match, ...] = ()


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    """A fixed word for programs, such as `open-pin`."""
    message: str
    ink: Runs = ()
    subject: str | None = None
    """The id of the item that it is about."""
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SymbolKind:
    """What a domain knows about one of its labels."""

    label: str
    pins: tuple[str, ...] = ()
    """Pin names, in the order of `Symbol.nets`."""
    variants: tuple[str, ...] = ()
    spice: str | None = None
    """For a taught part, its netlist line."""
    is_polar: bool = False
    """Whether the order of its pins matters, so that a guess at it is reported."""


@dataclass(frozen=True, slots=True)
class Layout:
    """The tidy drawing that every view and export shares."""

    symbols: tuple[Symbol, ...]
    """With tidy geometry and pins."""
    outlines: Mapping[str, list[Stroke]]
    """The polylines that draw each symbol, by its id."""
    connectors: tuple[Connector, ...] = ()
    """With tidy routes."""
    wires: tuple[tuple[str, tuple[Point, ...]], ...] = ()
    """Net and polyline."""
    junctions: tuple[Point, ...] = ()
    captions: tuple[tuple[str, Point, str], ...] = ()
    """Owner's id, centre and text."""
    text_size: float = 1.0
    ink: tuple[tuple[str | None, int, Stroke], ...] = ()
    """Doubtful writing and leftover ink, kept as drawn: owner's id, stroke id and the moved points."""


class Rules(Protocol):
    """What a diagram asks of its domain."""

    @property
    def name(self) -> str: ...
    @property
    def kinds(self) -> Mapping[str, SymbolKind]: ...
    @property
    def is_wired(self) -> bool: ...
    @property
    def outline(self) -> Callable[[str, Geometry, str | None], tuple[list[Stroke], tuple[Point, ...]]]: ...
    def read(self, diagram: Diagram) -> Diagram: ...
    def tidy(self, diagram: Diagram, style: str) -> Layout: ...


@dataclass(frozen=True)
class Diagram:
    """What a page of ink means.

    Finding things is quick and reading handwriting is not, so names, values and text are filled in by
    `read()`. Everything that needs them, such as `problems`, `to_dict` and `export`, calls it.
    """

    domain: Rules = field(repr=False, compare=False)
    strokes: Mapping[int, Stroke] = field(repr=False, compare=False)
    symbols: tuple[Symbol, ...] = ()
    connectors: tuple[Connector, ...] = ()
    wires: tuple[Wire, ...] = ()
    text: tuple[Text, ...] = ()
    leftover: Runs = ()
    """Ink that belongs to nothing else: annotations, doodles and stray marks."""
    doubts: tuple[Problem, ...] = ()
    """The problems found so far; `problems` has them all."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """Text that the user typed, by the id of its item. It overrides handwriting."""
    pens: Mapping[int, Pen] = field(default_factory=dict, repr=False)
    is_read: bool = False

    def read(self) -> Diagram:
        """Return this diagram with its handwriting read, its parts named and its values bound."""
        return self if self.is_read else self._read

    def keep_reading(self, read: Diagram) -> None:
        """Have `read` return a reading that was saved earlier."""
        vars(self)["_read"] = read

    @cached_property
    def _read(self) -> Diagram:
        return self.domain.read(self)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.read().doubts

    def with_values(self, /, **values: str | float) -> Diagram:
        """Return this diagram with values typed on parts or nets, by name: `with_values(R1="4k7", Vcc=9)`."""
        read = self.read()
        typed: dict[str, str] = {}
        # A net keeps its name, unless the name is itself a voltage.
        places = [(s.name, s.id, "") for s in read.symbols if s.name]
        places += [(w.net, w.id, f"{w.net}=" if w.net[0].isalpha() else "") for w in read.wires]
        names = list(dict.fromkeys(name for name, _, _ in places))
        for wanted, value in values.items():
            if (found := find_name(wanted, names)) is None:
                raise InkError(
                    f"nothing is named {wanted!r}; the names are {', '.join(names[:30]) or 'none'}"
                )
            typed |= {id: f"{prefix}{value}" for name, id, prefix in places if name == found}
        changed = replace(read, typed={**read.typed, **typed}, is_read=False).read()
        for problem in changed.doubts:
            if problem.kind == "bad-value" and problem.subject in typed:
                raise InkError(problem.message)
        return changed

    def tidy(self, style: str = "us") -> Layout:
        """Return the clean drawing; `style` picks `us` or `iec` circuit symbols."""
        return self.domain.tidy(self.read(), style)

    def to_dict(self) -> dict[str, Any]:
        """Return the diagram as plain JSON data, as `formats/diagram.schema.json` describes it."""
        read = self.read()
        items: dict[str, tuple[Any, ...]] = {
            "symbols": read.symbols,
            "connectors": read.connectors,
            "wires": read.wires,
            "text": read.text,
            "problems": read.doubts,
        }
        listed = {key: [_plain(asdict(item)) for item in group] for key, group in items.items()}
        return {"version": 1, "domain": self.domain.name, **listed, "leftover": _plain(read.leftover)}

    def export(self, format: str, **options: Any) -> str | bytes:
        from fastsketch.formats import export

        return export(self.read(), format, **options)

    def save(self, path: StrPath, **options: Any) -> None:
        """Write the diagram in the format that the suffix of `path` names."""
        from fastsketch.formats import save

        save(self.read(), path, **options)

    def _repr_svg_(self) -> str | bytes:
        return self.export("svg")


def ink_id(prefix: str, ink: Runs) -> str:
    """Name an item after the first of its ink, so that other strokes leave its id alone."""
    stroke, first, _ = min(ink)
    return f"{prefix}{stroke}_{first}" if first else f"{prefix}{stroke}"


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """Return the name that is `wanted`, or else the only one that differs from it in case alone."""
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in alike else alike[0] if len(alike) == 1 else None


def _plain(value: Any) -> Any:
    if isinstance(value, Match):
        return value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value
