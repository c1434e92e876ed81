"""What a user has taught, checked: the one source from which a taught domain is built and saved."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.diagram import SymbolKind
from fastsketch.domains import saved
from fastsketch.domains.circuits.templates import check_template
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Point, Stroke, as_ink, as_stroke, check_page_size

Drawings = Iterable[Iterable[ArrayLike]]
Pins = Mapping[str, Point] | Sequence[str]
MOST_LABELS = 256
MOST_PINS = 64
LONGEST_NAME = 100
EXAMPLES_USED = 20
"""Of each label, by all that looks at whole drawings. The recogniser of lone symbols uses every one."""


class Lesson(NamedTuple):
    """One taught symbol."""

    kind: SymbolKind
    examples: list[list[Stroke]]
    places: tuple[Point, ...] = ()
    """Where each pin is on the first example; empty if the pins have names alone."""

    def drawn(self) -> list[list[Stroke]]:
        """Return the examples that are more than a dot."""
        return [
            ink
            for ink in self.examples
            if any(np.ptp(stroke[:, :2], axis=0).max() > 1e-100 for stroke in ink)
        ]

    def to_dict(self) -> dict[str, Any]:
        pins = dict(zip(self.kind.pins, self.places, strict=True)) if self.places else self.kind.pins
        examples = [saved.listed(ink) for ink in self.examples]
        return {"label": self.kind.label, "pins": pins, "spice": self.kind.spice, "examples": examples}


def checked_name(name: object, what: str) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise InkError(f"{what} is one line of 1 to {LONGEST_NAME} characters, not {name!r:.120}")
    return name


def checked_lessons(
    examples: Mapping[str, Drawings],
    pins: Mapping[str, Pins],
    spice: Mapping[str, str | None],
    earlier: Mapping[str, Lesson],
) -> dict[str, Lesson]:
    """Return the earlier lessons with these added. More examples of a label keep its pins and SPICE line."""
    for what, given in ("examples", examples), ("pins", pins), ("spice", spice):
        if not isinstance(given, Mapping):
            raise InkError(f"{what} is a mapping from labels, not {type(given).__name__}")
        if unknown := [label for label in given if label not in examples]:
            raise InkError(f"{what} names {unknown[0]!r}, which has no examples")
    if not examples:
        raise InkError("there are no examples to learn from")
    if len({*examples, *earlier}) > MOST_LABELS:
        raise InkError(f"a domain can be taught at most {MOST_LABELS} labels")
    lessons = dict(earlier)
    for label, drawings in examples.items():
        if re.fullmatch(r"\(.*\)", checked_name(label, "a label")):
            raise InkError(f"labels in brackets, such as {label!r}, are kept for ink that is no symbol")
        lessons[label] = _lesson(
            label, _checked_ink(label, drawings), pins.get(label), spice.get(label), earlier.get(label)
        )
    strokes = [stroke for lesson in lessons.values() for ink in lesson.examples for stroke in ink]
    check_page_size(len(strokes), sum(map(len, strokes)))
    return lessons


def _checked_ink(label: str, drawings: Drawings) -> list[list[Stroke]]:
    if not isinstance(drawings, Iterable) or isinstance(drawings, str | bytes | Mapping):
        raise InkError(f"the examples of {label!r} are a list of drawings, not {type(drawings).__name__}")
    inks = []
    for number, strokes in enumerate(drawings, 1):
        try:
            inks.append([stroke for stroke in as_ink(strokes) if len(stroke)])
        except InkError as error:
            raise InkError(f"example {number} of {label!r}, which is a list of strokes: {error}") from None
        if not inks[-1]:
            raise InkError(f"example {number} of {label!r} holds no ink")
    return inks


def _lesson(
    label: str, inks: list[list[Stroke]], pins: Pins | None, spice: str | None, earlier: Lesson | None
) -> Lesson:
    if not Lesson(SymbolKind(label), inks).drawn():
        raise InkError(f"{label!r} needs at least one example that is more than a dot")
    names, places = _checked_pins(label, pins or (), inks[0])
    if earlier:
        inks = inks + earlier.examples if pins else earlier.examples + inks
        names, places = (names, places) if pins else (earlier.kind.pins, earlier.places)
        spice = spice or earlier.kind.spice
    if not isinstance(spice, str | None):
        raise InkError(f"the SPICE line of {label!r} is text, not {type(spice).__name__}")
    is_polar = bool(spice) and check_template(SymbolKind(label, names, spice=spice)).letter not in "RCL"
    return Lesson(SymbolKind(label, names, spice=spice or None, is_polar=is_polar), inks, places)


def _checked_pins(label: str, pins: Pins, first: list[Stroke]) -> tuple[tuple[str, ...], tuple[Point, ...]]:
    if isinstance(pins, str) or not isinstance(pins, Mapping | Sequence) or len(pins) > MOST_PINS:
        raise InkError(
            f"the pins of {label!r} are up to {MOST_PINS} names, or a mapping from names to places"
        )
    names = tuple(checked_name(name, f"the name of a pin of {label!r}") for name in pins)
    if len(set(names)) < len(names):
        raise InkError(f"two pins of {label!r} have the same name")
    if not isinstance(pins, Mapping):
        return names, ()
    try:
        places = as_stroke(list(pins.values()))[:, :2]
    except InkError:
        raise InkError(f"each pin of {label!r} needs a place: two finite numbers, x and y") from None
    points = np.concatenate([stroke[:, :2] for stroke in first])
    size = np.ptp(points, axis=0).max()
    for name, place in zip(names, places, strict=True):
        if not size or np.abs(points - place).max(axis=1).min() > size:
            raise InkError(
                f"pin {name!r} of {label!r} is far from its first example; use that example's coordinates"
            )
    return names, tuple((x, y) for x, y in places.tolist())
