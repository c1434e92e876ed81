"""Make a `Domain` from lessons."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fastsketch.diagram import Geometry
from fastsketch.domains import saved
from fastsketch.domains.domain import Domain, resolve
from fastsketch.domains.teaching.course import Course
from fastsketch.domains.teaching.lessons import Drawings, Pins, checked_lessons
from fastsketch.domains.teaching.locator import TaughtLocator
from fastsketch.domains.teaching.placing import connect
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Point, Stroke
from fastsketch.parse.stages import Locator


def learn(
    name: str,
    examples: Mapping[str, Drawings],
    base: Domain | str | None,
    pins: Mapping[str, Pins],
    spice: Mapping[str, str],
    recogniser: str,
) -> Domain:
    under = None if base is None else resolve(base)
    under = under and (under.unadapted or under)
    earlier = under.lessons if under else None
    lessons = checked_lessons(examples, pins, spice, earlier.lessons if earlier else {})
    return _domain(Course(name, earlier.base if earlier else under, lessons, recogniser))


def from_bytes(data: bytes) -> Domain:
    return _domain(saved.decode("domain", data, Course.from_dict))


def _domain(course: Course) -> Domain:
    # Without a base, symbols are wired, named and laid out as the parts of a circuit are.
    base, locator = course.base or resolve("circuits"), TaughtLocator(course)

    def is_taught(label: str) -> bool:
        if label not in course.kinds:
            raise InkError(f"{course.name} has no symbol {label!r}")
        return course.is_new(label)

    def outline(
        label: str, geometry: Geometry, variant: str | None = None
    ) -> tuple[list[Stroke], tuple[Point, ...]]:
        if is_taught(label):
            return course.pattern(label).outline(geometry)
        return base.outline(label, geometry, variant)

    def fit(label: str, strokes: Sequence[Stroke]) -> Geometry:
        if is_taught(label) or not base.fit:
            return course.pattern(label).fit(strokes)[0]
        return base.fit(label, strokes)

    def usual(label: str) -> Geometry:
        return course.pattern(label).usual() if is_taught(label) or not base.usual else base.usual(label)

    def edits(label: str, old: Sequence[Stroke], new: Sequence[Stroke]) -> Any:
        return base.edits(label, old, new) if base.edits and not course.is_new(label) else None

    return Domain(
        course.name,
        course.kinds,
        locator,
        structure=partial(connect, course),
        classifier=course.classify,
        outline=outline,
        reader=base.reader,
        layout=base.layout,
        methods={"network": partial(replace, locator)}
        | ({} if course.base else {"gennari": partial(_paper_method, course)}),
        edits=edits if base.edits else None,
        fit=fit if base.fit or not course.base else None,
        usual=usual if base.usual or not course.base else None,
        lessons=course,
    )


def _paper_method(course: Course, **options: Any) -> Locator:
    from fastsketch.parse.gennari import Definitions, GennariLocator, GennariParams

    params = GennariParams()
    if not all(kind.pins for kind in course.kinds.values()):
        params = params.changed(rules=params.rules - {"connections"}, repair_connections=False)
    examples = [(label, ink) for label, lesson in course.lessons.items() for ink in lesson.examples]
    return GennariLocator(Definitions(), course.kinds, params.changed(**options)).learn(examples)
