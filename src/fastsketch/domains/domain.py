"""A domain: the symbols of one kind of diagram, and the rules that find, join, read and tidy them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from fastsketch.diagram import Diagram, Geometry, Layout, Match, SymbolKind
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Point, Stroke
from fastsketch.parse.stages import Findings, Locator, Region, Structure

if TYPE_CHECKING:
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

    def using(self, method: str, **options: Any) -> Domain:
        """Return this domain with another way of finding symbols, such as one paper's method alone."""
        if method not in self.methods:
            raise InkError(f"{self.name} has no method {method!r}; choose from {', '.join(self.methods)}")
        return replace(self, locator=self.methods[method](**options))

    def parse(self, region: Region) -> Findings:
        return self.structure(region, self.locator(region), self.kinds)

    def read(self, diagram: Diagram) -> Diagram:
        return replace(self.reader(diagram), is_read=True)

    def tidy(self, diagram: Diagram, style: str) -> Layout:
        return self.layout(diagram, style)


def built_in_names() -> list[str]:
    folders = files("fastsketch.domains").iterdir()
    return sorted(folder.name for folder in folders if (folder / "definition.py").is_file())


def resolve(domain: Domain | str) -> Domain:
    """Return `domain` itself, or the built-in one of that name: `DOMAIN` in its `definition.py`."""
    if isinstance(domain, Domain):
        return domain
    if domain not in _loaded:
        if domain not in built_in_names():
            raise InkError(f"there is no domain {domain!r}; choose from {', '.join(built_in_names())}")
        _loaded[domain] = import_module(f"fastsketch.domains.{domain}.definition").DOMAIN
    return _loaded[domain]


_loaded: dict[str, Domain] = {}
