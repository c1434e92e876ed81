"""Every switch and threshold of the parser. The defaults are the paper's, where it gives one."""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any

from fastsketch.errors import InkError
from fastsketch.ink.segments import SegmentParams

RULES = frozenset(
    (
        "densest",
        "match",
        "strokes",
        "circle",
        "collinear",
        "thin",
        "large",
        "long",
        "bends",
        "sparse",
        "connections",
    )
)
"""The pruning scores of section 4.4, in the paper's order."""
MOST_SEGMENTS = 64


@dataclass(frozen=True, slots=True)
class GennariParams:
    segments: SegmentParams = field(default_factory=SegmentParams)

    # Candidates, section 4.2
    max_segments: int = 0
    """The longest candidate, from 2 to 64. 0 is the longest training symbol plus 2."""
    density_locator: bool = True
    density_drop: float = 0.2
    """The fall in ink density that marks a symbol's edge; above 0 and below 1."""
    difference_locator: bool = True
    length_ratio: float = 1.4
    """Neighbours differ in length if the longer over the shorter exceeds this."""
    angle_deg: float = 65.0
    """Neighbours differ in direction from this acute angle."""
    least_differences: int = 2
    """How many of the four characteristics must differ at a difference point."""
    every_window: bool = False
    """Offer all runs of 2 to `max_segments` segments, whatever the locators say."""

    # Features, section 4.3
    tolerance: float = 0.15
    """Segments meet within this share of the shorter one's length."""
    end_share: float = 0.15
    """A meeting within this share of a segment's length from an end is at that end."""
    parallel_deg: float = 10.0
    """The slack in parallel and perpendicular pairs."""
    least_deviation: float = 0.3
    """The floor on the deviation of each count; above 0."""
    least_spread_deviation: float = 0.02
    """The floor on the deviation of the mean distance between ends; above 0."""

    # Pruning, section 4.4
    rules: frozenset[str] = RULES
    """The scores that count."""
    threshold: float = 1.0
    """A symbol scores more than this."""
    fair_match: float = 0.005
    """A product of densities above this earns a point; above 0."""
    good_match: float = 0.1
    """Above this, and above all overlapping candidates, it earns another; above 0."""
    circle_deg: float = 300.0
    collinear_deg: float = 15.0
    thin_ratio: float = 8.0
    low_density: float = 10.0
    lowest_density: float = 7.0

    # Repairs, section 4.5
    repair_wire_runs: bool = True
    long_run: int = 5
    """This many wire segments in a row suggest a missed symbol."""
    lowered_threshold: float = 0.0
    repair_loose_wires: bool = True
    repair_connections: bool = True
    ranks: int = 3
    """How many of the best classes a repair may choose from."""
    stretch: float = 0.3
    """The most that a repair lengthens or shortens a segment, as a share of its length; below 1."""

    def changed(self, **options: Any) -> "GennariParams":
        """Return a checked copy. An option names a field of this class or of `SegmentParams`."""
        known = self.options()
        checked = {name: _checked(name, value, known) for name, value in options.items()}
        inner = {f.name: checked.pop(f.name) for f in fields(SegmentParams) if f.name in checked}
        return replace(self, segments=replace(self.segments, **inner), **checked)

    def options(self) -> dict[str, Any]:
        """Return the value of each option, by name."""
        owners: tuple[Any, ...] = self.segments, self
        return {
            f.name: getattr(owner, f.name) for owner in owners for f in fields(owner) if f.name != "segments"
        }


_ABOVE_ZERO = {
    "least_arc_deg",
    "density_drop",
    "least_deviation",
    "least_spread_deviation",
    "fair_match",
    "good_match",
}


def _checked(name: str, value: Any, known: dict[str, Any]) -> Any:
    if name not in known:
        raise InkError(f"there is no option {name!r}; choose from {', '.join(known)}")
    if name == "rules":
        if isinstance(value, set | frozenset | list | tuple) and RULES.issuperset(value):
            return frozenset(value)
        raise InkError(f"rules is a set of names from {', '.join(sorted(RULES))}, not {value!r}")
    kind = type(known[name])
    is_allowed = (
        isinstance(value, int | float)
        and math.isfinite(value)
        and kind(value) == value
        and (value > 0 if name in _ABOVE_ZERO else value >= 0 or name.endswith("threshold"))
        and (value < 1 or name not in ("density_drop", "stretch"))
        and ((value != 1 and value <= MOST_SEGMENTS) or name != "max_segments")
    )
    if not is_allowed:
        raise InkError(f"{name} cannot be {value!r}; see GennariParams for its range")
    return kind(value)
