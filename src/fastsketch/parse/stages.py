"""What the stages of the engine hand to each other: region -> groups -> findings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fastsketch.diagram import Connector, Geometry, Match, Problem, Symbol, SymbolKind, Text, Wire
from fastsketch.ink.strokes import Point, Runs, Stroke

# Labels of groups that are not symbols.
LINE = "(line)"
"""A wire or a connector."""
WRITING = "(writing)"
MARK = "(mark)"
"""An annotation or a doodle: it joins nothing."""


@dataclass(frozen=True, slots=True)
class Decision:
    """Something that the user has settled, and that recognition must not overrule."""

    kind: Literal["symbol", "not-symbol", "split", "merge"]
    """`split` cuts a segment at the first point of `ink`; `merge` makes each run one segment."""
    ink: Runs
    label: str | None = None
    """For `symbol`; None leaves the label to the recogniser."""
    variant: str | None = None
    geometry: Geometry | None = None
    """Set for a formal shape."""
    pins: tuple[Point, ...] = ()


class Region(NamedTuple):
    """Strokes that lie near each other, by id in drawing order; none is empty. Parsed on its own."""

    strokes: Mapping[int, Stroke]
    decisions: tuple[Decision, ...] = ()


class Group(NamedTuple):
    """Ink that a locator takes for one thing. What it leaves unset, the structure rule works out."""

    ink: Runs
    ranking: tuple[Match, ...]
    """Best first; never empty."""
    variant: str | None = None
    geometry: Geometry | None = None
    pins: tuple[Point, ...] = ()
    """Roughly where each pin is."""
    certainty: float = 0.0
    """From 0 to 1: how sure the order of the pins is."""
    links: tuple[tuple[str, int, float], ...] = ()
    """Learnt ties to other groups: role, index of the group, and score."""

    @property
    def label(self) -> str:
        return self.ranking[0].label


class Findings(NamedTuple):
    """What one region holds. Every point of its ink is in one item or in `leftover`."""

    symbols: tuple[Symbol, ...] = ()
    connectors: tuple[Connector, ...] = ()
    wires: tuple[Wire, ...] = ()
    text: tuple[Text, ...] = ()
    leftover: Runs = ()
    doubts: tuple[Problem, ...] = ()


Locator = Callable[[Region], list[Group]]
"""Finds groups that share no ink and obey the region's decisions. Ink in no group counts as `LINE`."""
Structure = Callable[[Region, Sequence[Group], Mapping[str, SymbolKind]], Findings]
"""Works out what is joined to what."""
