"""A domain: the symbols of one kind of diagram, and the rules that find, join, read and tidy them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from fastsketch.diagram import Diagram, Geometry, Layout, Match, SymbolKind
from fastsketch.errors import InkError
from fastsketch.files import StrPath, write_atomically
from fastsketch.ink.strokes import Point, Stroke
from fastsketch.parse.stages import Findings, Locator, Region, Structure

if TYPE_CHECKING:
    from fastsketch.domains.teaching.course import Course
    from fastsketch.domains.teaching.lessons import Drawings, Pins
    from fastsketch.symbols.edits import Edit


@dataclass(frozen=True, eq=False)
class Domain:
    name: str
    kinds: Mapping[str, SymbolKind] = field(repr=False)
    locator: Locator = field(repr=False)
    structure: Structure = field(repr=False)
    classifier: Callable[[Sequence[Stroke]], list[Match]] = field(repr=False)
    """Ranks the labels for one lone symbol; the list is empty for ink that is no symbol."""
    outline: Callable[[str, Geometry, str | None], tuple[list[Stroke], tuple[Point, ...]]] = field(repr=False)
    """Draws a label, at a geometry and in a variant: its polylines and its pins."""
    reader: Callable[[Diagram], Diagram] = field(repr=False)
    """The page-wide pass: reads handwriting, gives names and values, and adds problems."""
    layout: Callable[[Diagram, str], Layout] = field(repr=False)
    methods: Mapping[str, Callable[..., Locator]] = field(default_factory=dict, repr=False)
    """Makers of the locators that `using` can switch to."""
    edits: Callable[[str, Sequence[Stroke], Sequence[Stroke]], Edit | None] | None = field(
        default=None, repr=False
    )
    """Given a shape's label, its ink or outline, and new strokes: the edit that they make, if any."""
    fit: Callable[[str, Sequence[Stroke]], Geometry] | None = field(default=None, repr=False)
    """Places a label's outline on ink."""
    usual: Callable[[str], Geometry] | None = field(default=None, repr=False)
    """A label's usual size and angle, for a stencil. A typical shape has a diagonal of about 1."""
    lessons: Course | None = field(default=None, repr=False)
    """What a taught domain was taught; None for any other."""
    unadapted: Domain | None = field(default=None, repr=False)
    """The domain that a profile made this one from."""
    _recipe: Callable[[], tuple[Callable[..., Domain], tuple[Any, ...]]] | None = field(
        default=None, init=False, repr=False
    )
    """Gives the call that makes this domain again in another process. `replace` drops it."""

    @staticmethod
    def learn(
        name: str,
        examples: Mapping[str, Drawings],
        *,
        base: Domain | str | None = None,
        pins: Mapping[str, Pins] | None = None,
        spice: Mapping[str, str] | None = None,
        recogniser: str = "embedding",
    ) -> Domain:
        """Make a domain from about five drawings of each label, or add those labels to `base`.

        Parameters
        ----------
        pins
            For a label, each pin's name and its place on the first example; or the names alone.
        spice
            For a label with pins, its netlist line, such as `R{name} {a} {b} {value}`.
        recogniser
            What names a lone symbol: `embedding`, or the `two-stage` recogniser of Wu 2014.
        """
        from fastsketch.domains.teaching.building import learn

        return _as_taught(learn(name, examples, base, pins or {}, spice or {}, recogniser))

    @property
    def is_wired(self) -> bool:
        """Whether symbols are joined by wires into nets, and not by connectors."""
        return any(kind.pins for kind in self.kinds.values()) or bool(self.lessons and not self.lessons.base)

    def prepare(self) -> Domain:
        """Train what a taught domain needs for whole drawings now, and not at the first one. Return it."""
        if self.lessons:
            self.lessons.prepare()
        return self

    def to_bytes(self) -> bytes:
        """Return the saved form of a taught domain: JSON in ASCII."""
        if self.lessons is None:
            raise InkError(f"{self.name} was not taught, so there is nothing to save")
        return self.lessons.to_bytes()

    @staticmethod
    def from_bytes(data: bytes) -> Domain:
        from fastsketch.domains.teaching.building import from_bytes

        return _as_taught(from_bytes(data))

    def save(self, path: StrPath) -> None:
        write_atomically(path, self.to_bytes())

    @staticmethod
    def load(path: StrPath) -> Domain:
        from fastsketch.domains.saved import read

        return read(path, Domain.from_bytes)

    def using(self, method: str, **options: Any) -> Domain:
        """Return this domain with another way of finding symbols, such as one paper's method alone."""
        if method not in self.methods:
            raise InkError(f"{self.name} has no method {method!r}; choose from {', '.join(self.methods)}")
        plain = self.unadapted or self
        switched = replace(plain, locator=self.methods[method](**options))
        return with_recipe(switched, lambda: (partial(Domain.using, **options), (plain, method)))

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        return self._recipe() if self._recipe else super().__reduce_ex__(protocol)

    def parse(self, region: Region) -> Findings:
        return self.structure(region, self.locator(region), self.kinds)

    def read(self, diagram: Diagram) -> Diagram:
        return replace(self.reader(diagram), is_read=True)

    def tidy(self, diagram: Diagram, style: str) -> Layout:
        return self.layout(diagram, style)


def with_recipe(
    domain: Domain, recipe: Callable[[], tuple[Callable[..., Domain], tuple[Any, ...]]]
) -> Domain:
    object.__setattr__(domain, "_recipe", recipe)
    return domain


def _as_taught(domain: Domain) -> Domain:
    return with_recipe(domain, cache(lambda: (_taught_once, (domain.to_bytes(),))))


@lru_cache(maxsize=4)
def _taught_once(data: bytes) -> Domain:
    """A worker gets the same domain with every task, and should train it once."""
    return Domain.from_bytes(data)


def built_in_names() -> list[str]:
    folders = Path(__file__).parent.iterdir()
    return sorted(folder.name for folder in folders if (folder / "definition.py").is_file())


def resolve(domain: Domain | str) -> Domain:
    """Return `domain` itself, or the built-in one of that name: `DOMAIN` in its `definition.py`."""
    if isinstance(domain, Domain):
        return domain
    if domain not in _loaded:
        if domain not in built_in_names():
            raise InkError(f"there is no domain {domain!r}; choose from {', '.join(built_in_names())}")
        built_in = import_module(f"fastsketch.domains.{domain}.definition").DOMAIN
        _loaded[domain] = with_recipe(built_in, lambda: (resolve, (domain,)))
    return _loaded[domain]


_loaded: dict[str, Domain] = {}
