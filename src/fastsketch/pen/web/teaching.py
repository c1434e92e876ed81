"""Adding a symbol that the user drew in the teaching dialog to their own copy of a domain."""

from itertools import count

import numpy as np

from fastsketch.domains.domain import Domain
from fastsketch.pen.web.library import Library
from fastsketch.pen.web.protocol import Lesson


def taught(domain: Domain, lesson: Lesson, library: Library) -> Domain:
    name, base = _home(domain, library)
    first = np.concatenate(lesson.examples[0])[:, :2]
    corner, sides = first.min(axis=0), np.ptp(first, axis=0)
    pins = {pin: tuple(corner + sides * share) for pin, share in lesson.pins.items()}
    return Domain.learn(
        name,
        {lesson.label: lesson.examples},
        base=base,
        pins={lesson.label: pins} if pins else None,
        spice={lesson.label: lesson.spice} if lesson.spice else None,
    ).prepare()


def _home(domain: Domain, library: Library) -> tuple[str, Domain]:
    """Return the name for the result and the domain to build on, such that no earlier lesson is lost."""
    name, names = domain.name if domain.lessons else f"my {domain.name}", library.domain_names()
    if name not in names:
        return name, domain
    kept = library.domain(name)
    if kept.lessons and kept.kinds.keys() >= domain.kinds.keys():
        return name, kept
    return next(other for number in count(2) if (other := f"{name} {number}") not in names), domain
