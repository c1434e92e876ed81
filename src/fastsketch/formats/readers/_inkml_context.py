"""What the numbers of an InkML trace mean: its channels, their units, its transform and its brush."""

from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.limits import MAX_NESTING
from fastsketch.ink.strokes import Stroke

MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "himetric": 0.01, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
_MILLISECONDS = {"s": 1000.0, "ms": 1.0}


class TraceFormat(NamedTuple):
    columns: tuple[int, ...] = (0, 1)
    """Where X, Y and perhaps T are in a point."""
    signs: tuple[float, float] = (1.0, 1.0)
    millimetres: tuple[float, float] | None = None
    """The real length of one unit of X and of Y, where the file says."""
    milliseconds: float = 1.0
    clock_per_trace: bool = False


class Context(NamedTuple):
    format: TraceFormat = TraceFormat()
    brush: Element | None = None
    affine: Stroke | None = None
    """Of shape (2, 3)."""


class Definitions:
    """Follows the references of one InkML document."""

    def __init__(self, root: Element) -> None:
        self._by_id = {element.get("id"): element for element in root.iter() if element.get("id")}
        self._trace_format = cache(trace_format)
        self._contexts: dict[Element, Context] = {}
        self._brushes: dict[Element, dict[str, Element]] = {}

    def target(self, element: Element, attribute: str) -> Element | None:
        return self._by_id.get(element.get(attribute, "").removeprefix("#"))

    def context(self, element: Element, current: Context, depth: int = 0) -> Context:
        """Return what a `<context>` says, on top of the one that it names or else of `current`."""
        if element not in self._contexts:
            if depth > MAX_NESTING:
                raise InkError("the contexts refer to each other in a circle")
            parent = self.target(element, "contextRef")
            context = current if parent is None else self.context(parent, Context(), depth + 1)
            source, format, brush, transform = (
                self._part(element, tag) for tag in ("inkSource", "traceFormat", "brush", "canvasTransform")
            )
            if format is None and source is not None:
                format = self._part(source, "traceFormat")
            self._contexts[element] = Context(
                context.format if format is None else self._trace_format(format, source),
                context.brush if brush is None else brush,
                context.affine if transform is None else _affine(transform),
            )
        return self._contexts[element]

    def inside(self, element: Element, outer: Context) -> Context:
        """Return the context of a trace or a group of traces."""
        named, brush = self.target(element, "contextRef"), self.target(element, "brushRef")
        context = outer if named is None else self.context(named, Context(brush=outer.brush))
        return context if brush is None else context._replace(brush=brush)

    def brush_properties(self, brush: Element | None, depth: int = 0) -> dict[str, Element]:
        if brush is None or depth > MAX_NESTING:
            return {}
        if brush not in self._brushes:
            inherited = self.brush_properties(self.target(brush, "brushRef"), depth + 1)
            self._brushes[brush] = inherited | {p.get("name", ""): p for p in brush.iter("brushProperty")}
        return self._brushes[brush]

    def _part(self, element: Element, tag: str) -> Element | None:
        child = element.find(tag)
        return self.target(element, f"{tag}Ref") if child is None else child


def trace_format(element: Element, source: Element | None = None) -> TraceFormat:
    channels = list(element.iter("channel"))
    names = [channel.get("name", "").upper() for channel in channels]
    if not channels:
        return TraceFormat()
    if "X" not in names or "Y" not in names:
        raise InkError("a traceFormat has no X or no Y channel")
    columns = tuple(names.index(name) for name in "XYT" if name in names)
    x, y, *clock = (channels[column] for column in columns)
    x_unit, y_unit = _unit_size(x, source, MILLIMETRES), _unit_size(y, source, MILLIMETRES)
    return TraceFormat(
        columns,
        (-1.0 if x.get("orientation") == "-ve" else 1.0, -1.0 if y.get("orientation") == "-ve" else 1.0),
        (x_unit, y_unit) if x_unit and y_unit else None,
        (clock and _unit_size(clock[0], source, _MILLISECONDS)) or 1.0,
        bool(clock) and "respectTo" not in clock[0].attrib,
    )


def _unit_size(channel: Element, source: Element | None, sizes: dict[str, float]) -> float | None:
    for fact in () if source is None else source.iter("channelProperty"):
        if (fact.get("channel"), fact.get("name")) == (channel.get("name"), "resolution"):
            unit = fact.get("units", channel.get("units", "")).removeprefix("1/")
            if unit in sizes and float(fact.attrib["value"]) > 0:
                return sizes[unit] / float(fact.attrib["value"])
    return sizes.get(channel.get("units", ""))


def _affine(transform: Element) -> Stroke | None:
    mapping = transform.find("mapping")  # A second mapping is the inverse of the first.
    if mapping is None or mapping.get("type") in ("identity", "unknown", None):
        return None
    if mapping.get("type") != "affine":
        raise InkError(f"a canvasTransform of type {mapping.get('type')!r} is not read; only affine ones are")
    text = mapping.findtext("affine") or mapping.findtext("matrix") or ""
    x_row, y_row = ([float(value) for value in row.split()] for row in text.split(",")[:2])
    return np.array([[row[0], row[1], row[-1] if len(row) > 2 else 0.0] for row in (x_row, y_row)])
