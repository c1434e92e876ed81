"""One user's hand: the symbols that they corrected or confirmed, and domains adapted to them."""

from __future__ import annotations

from collections.abc import Iterable

from numpy.typing import ArrayLike

from fastsketch.domains import saved
from fastsketch.domains.domain import Domain, resolve
from fastsketch.errors import InkError
from fastsketch.files import StrPath, write_atomically
from fastsketch.ink.strokes import Stroke, as_ink
from fastsketch.parse.stages import MARK

EXAMPLES_KEPT = 20
"""For each label of each domain. The oldest go first, so the cost of a stroke stays bounded."""


class Profile:
    """Examples of one user's symbols, for any number of domains.

    A profile changes no domain. `adapt` returns a new one that reflects the profile as it is then.
    """

    def __init__(self) -> None:
        self._examples: dict[str, list[tuple[str, list[Stroke]]]] = {}

    def learn(self, domain: Domain | str, label: str | None, strokes: Iterable[ArrayLike]) -> None:
        """Record that this user draws `label` like `strokes`; None records ink that is no symbol.

        Learning the same ink again replaces its earlier label.
        """
        domain = resolve(domain)
        if label is not None and label not in domain.kinds:
            raise InkError(f"{domain.name} has no symbol {label!r}")
        self._add(domain.name, label or MARK, strokes)

    def forget(self, domain: Domain | str, strokes: Iterable[ArrayLike]) -> None:
        """Drop the example with exactly this ink, if there is one, as when a correction is undone."""
        name = resolve(domain).name
        self._examples[name] = self._other_than(name, _checked(strokes))

    def adapt(self, domain: Domain | str) -> Domain:
        """Return `domain` adapted to this user. Adapting an adapted domain starts from the original."""
        from fastsketch.domains.adapting import adapted

        domain = resolve(domain)
        return adapted(domain, self._examples.get(domain.name, []))

    def reset(self, domain: Domain | str | None = None) -> None:
        """Forget all that was learnt for `domain`, or for every domain."""
        if domain is None:
            self._examples = {}
        else:
            self._examples.pop(domain if isinstance(domain, str) else domain.name, None)

    def copy(self) -> Profile:
        twin = Profile()
        twin._examples = dict(self._examples)
        return twin

    def __len__(self) -> int:
        """Count the examples."""
        return sum(map(len, self._examples.values()))

    def to_bytes(self) -> bytes:
        """Return the saved form: JSON in ASCII."""
        examples = [
            {"domain": name, "label": None if label == MARK else label, "strokes": saved.listed(ink)}
            for name, known in self._examples.items()
            for label, ink in known
        ]
        return saved.encode("profile", {"examples": examples})

    @classmethod
    def from_bytes(cls, data: bytes) -> Profile:
        def build(content: saved.Json) -> Profile:
            profile = cls()
            for example in content["examples"]:
                profile._add(str(example["domain"]), str(example["label"] or MARK), example["strokes"])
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
