"""One user's hand: the symbols that they corrected or confirmed, and domains adapted to them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial

from numpy.typing import ArrayLike

from fastsketch.diagram import Diagram
from fastsketch.domains import saved
from fastsketch.domains.domain import Domain, resolve
from fastsketch.errors import InkError
from fastsketch.files import StrPath, write_atomically
from fastsketch.ink.strokes import Stroke, as_ink, cut
from fastsketch.parse.stages import MARK

EXAMPLES_KEPT = 20
"""For each label of each domain. The oldest go first, so the cost of a stroke stays bounded."""


class Profile:
    """Examples of one user's symbols, for any number of domains.

    A profile changes no domain. `adapt` returns a new one that reflects the profile as it is then.
    """

    def __init__(self) -> None:
        self._examples: dict[str, list[tuple[str, list[Stroke]]]] = {}
        self._thresholds: dict[str, dict[str, float]] = {}

    def learn(self, domain: Domain | str, label: str | None, strokes: Iterable[ArrayLike]) -> None:
        """Record that this user draws `label` like `strokes`; None records ink that is no symbol.

        Learning the same ink again replaces its earlier label.
        """
        domain = resolve(domain)
        if label is not None and label not in domain.kinds:
            raise InkError(f"{domain.name} has no symbol {label!r}")
        self._add(domain.name, label or MARK, strokes)

    def confirm(self, domain: Domain | str, diagram: Diagram) -> None:
        """Learn every symbol of a diagram that the user has checked."""
        for symbol in diagram.symbols:
            self.learn(domain, symbol.label, cut(diagram.strokes, symbol.ink))

    def forget(self, domain: Domain | str, strokes: Iterable[ArrayLike]) -> None:
        """Drop the example with exactly this ink, if there is one, as when a correction is undone."""
        name = resolve(domain).name
        self._examples[name] = self._other_than(name, _checked(strokes))

    def adapt(self, domain: Domain | str) -> Domain:
        """Return `domain` adapted to this user. Adapting an adapted domain starts from the original."""
        from fastsketch.domains.adapting import adapted

        domain = resolve(domain)
        return adapted(domain, self._examples.get(domain.name, []), self._thresholds.get(domain.name, {}))

    def tune(self, domain: Domain | str, corrected: Iterable[Diagram]) -> dict[str, float]:
        """Tune the thresholds of `domain` to this user's corrected diagrams, and return those that moved.

        The profile keeps them. The diagrams' ink is read again some dozens of times.
        """
        from fastsketch.domains.adapting import adapted
        from fastsketch.domains.tuning import tune

        domain, diagrams = resolve(domain), list(corrected)
        if not all(isinstance(diagram, Diagram) for diagram in diagrams):
            raise InkError("tuning needs diagrams, such as `sketch.diagram` once it is corrected")
        # An example would find itself whatever the thresholds, and so hide the errors that they cause.
        drawn = {point.tobytes() for d in diagrams for stroke in d.strokes.values() for point in stroke}
        unseen = [e for e in self._examples.get(domain.name, []) if e[1][0][0].tobytes() not in drawn]
        original = domain.unadapted or domain
        self._thresholds[domain.name] = tune(
            original, diagrams, self._thresholds.get(domain.name, {}), partial(adapted, original, unseen)
        )
        return dict(self._thresholds[domain.name])

    def reset(self, domain: Domain | str | None = None) -> None:
        """Forget all that was learnt for `domain`, or for every domain."""
        for learnt in self._examples, self._thresholds:
            if domain is None:
                learnt.clear()
            else:
                learnt.pop(domain if isinstance(domain, str) else domain.name, None)

    def copy(self) -> Profile:
        twin = Profile()
        twin._examples, twin._thresholds = dict(self._examples), dict(self._thresholds)
        return twin

    def __len__(self) -> int:
        """Count the examples and the tuned thresholds."""
        return sum(map(len, self._examples.values())) + sum(map(len, self._thresholds.values()))

    def to_bytes(self) -> bytes:
        """Return the saved form: JSON in ASCII."""
        examples = [
            {"domain": name, "label": None if label == MARK else label, "strokes": saved.listed(ink)}
            for name, known in self._examples.items()
            for label, ink in known
        ]
        return saved.encode("profile", {"examples": examples, "thresholds": self._thresholds})

    @classmethod
    def from_bytes(cls, data: bytes) -> Profile:
        def build(content: saved.Json) -> Profile:
            profile = cls()
            for example in content["examples"]:
                profile._add(str(example["domain"]), str(example["label"] or MARK), example["strokes"])
            for name, thresholds in content["thresholds"].items():
                profile._thresholds[name] = {key: float(value) for key, value in thresholds.items()}
                if not all(map(math.isfinite, profile._thresholds[name].values())):
                    raise ValueError("a threshold is not a number")
            return profile

        return saved.decode("profile", data, build)

    def save(self, path: StrPath) -> None:
        write_atomically(path, self.to_bytes())

    @classmethod
    def load(cls, path: StrPath) -> Profile:
        return saved.read(path, cls.from_bytes)

    def _add(self, name: str, label: str, strokes: Iterable[ArrayLike]) -> None:
        ink = _checked(strokes)
        known = [*self._other_than(name, ink), (label, ink)]
        alike = [index for index, (other, _) in enumerate(known) if other == label]
        if len(alike) > EXAMPLES_KEPT:
            del known[alike[0]]
        self._examples[name] = known

    def _other_than(self, name: str, ink: list[Stroke]) -> list[tuple[str, list[Stroke]]]:
        key = [stroke.tobytes() for stroke in ink]
        return [known for known in self._examples.get(name, []) if [s.tobytes() for s in known[1]] != key]


def _checked(strokes: Iterable[ArrayLike]) -> list[Stroke]:
    ink = [stroke for stroke in as_ink(strokes) if len(stroke)]
    if not ink:
        raise InkError("the example holds no ink")
    return ink
