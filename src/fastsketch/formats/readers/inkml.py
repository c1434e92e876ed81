"""W3C InkML, as the standard has it and as Office, OneNote and the public data sets write it."""

from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.readers._containers import parse_xml
from fastsketch.formats.readers._inkml_context import MILLIMETRES, Context, Definitions, trace_format
from fastsketch.formats.readers._page import PageBuilder, pen_of
from fastsketch.formats.readers._trace import decode
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, Pen, Stroke, check_page_size

_HIMETRIC = (0.01, 0.01)


def read(file: BinaryIO) -> Iterator[Ink]:
    yield page_of(parse_xml(file.read()))


def page_of(root: Element, in_himetric: bool = False) -> Ink:
    """Return the ink of a document, in the X units of its first stroke."""
    inks = list(root.iter("ink"))
    if not inks:
        raise InkError(f"this XML is not InkML: it has <{root.tag}> and no <ink>")
    definitions = Definitions(root)
    traces = [
        (trace, context)
        for trace, context in _drawn(inks, definitions)
        if _is_pen(trace, context, definitions)
    ]
    check_page_size(len(traces), sum((trace.text or "").count(",") + 1 for trace, _ in traces))
    # Office names the tablet's resolution but stores hundredths of a millimetre, as its own boxes show.
    in_himetric = in_himetric or any("rotatedBoundingBox" in note.attrib for note in root.iter("context"))
    sizes = [_HIMETRIC if in_himetric else context.format.millimetres for _, context in traces]
    unit = next((size[0] for size in sizes if size), None)

    strokes: dict[Element, tuple[list[Stroke], Pen]] = {}
    starts: dict[Element | None, Element] = {}
    clock_runs = False
    for number, ((trace, context), size) in enumerate(zip(traces, sizes, strict=True)):
        points = _points(trace, context, number)
        if not len(points):
            continue
        if size and unit:
            points[:, :2] *= (size[0] / unit, size[1] / unit)
        clock_runs = clock_runs or (points.shape[1] == 3 and points[0, 2] != points[-1, 2])
        prior = definitions.target(trace, "priorRef")
        starts[trace] = starts.get(prior, trace)
        if starts[trace] is trace:
            strokes[trace] = ([], _pen(definitions.brush_properties(context.brush), unit))
        strokes[starts[trace]][0].append(points)

    timed = clock_runs and all(part.shape[1] == 3 for parts, _ in strokes.values() for part in parts)
    page = PageBuilder()
    for parts, pen in strokes.values():
        page.add(np.concatenate([part[:, : 3 if timed else 2] for part in parts]), pen)
    return page.ink


def _drawn(inks: list[Element], definitions: Definitions) -> Iterator[tuple[Element, Context]]:
    """Yield each trace once, in order. One inside `<definitions>` counts if a `<traceView>` shows it."""
    stored = {item for ink in inks for block in ink.findall("definitions") for item in block.iter()}

    def walk(element: Element, outer: Context) -> Iterator[tuple[Element, Context]]:
        stored.discard(element)
        context = definitions.inside(element, outer)
        if element.tag == "trace":
            yield element, context
        shown = definitions.target(element, "traceDataRef")
        if shown in stored:
            yield from walk(shown, context)
        for child in element:
            if child.tag in ("trace", "traceGroup", "traceView"):
                if child in stored or child not in in_definitions:
                    yield from walk(child, context)
            elif child.tag == "context":
                context = definitions.context(child, context)
            elif child.tag == "traceFormat":
                context = context._replace(format=trace_format(child))
            elif child.tag == "inkSource" and (format := child.find("traceFormat")) is not None:
                context = context._replace(format=trace_format(format, child))

    in_definitions = frozenset(stored)
    for ink in inks:
        yield from walk(ink, Context())


def _is_pen(trace: Element, context: Context, definitions: Definitions) -> bool:
    properties = definitions.brush_properties(context.brush)
    raster, tip, transparency = (_value(properties, name) for name in ("rasterOp", "tip", "transparency"))
    highlights = raster == "maskPen" or (tip == "rectangle" and transparency not in ("", "0"))
    erases = context.brush is not None and "eraser" in context.brush.get("id", "").lower()
    return trace.get("type") != "penUp" and not highlights and not erases


def _points(trace: Element, context: Context, number: int) -> Stroke:
    format = context.format
    try:
        points = decode(trace.text or "", format.columns)
    except InkError as error:
        raise InkError(f"stroke {number}: {error}") from None
    gaps = np.isnan(points)
    if gaps[:, :2].any():
        if "?" not in (trace.text or ""):
            raise InkError(f"stroke {number} has a point with no X or no Y")
        points = points[~gaps[:, :2].any(axis=1)]
    if np.isnan(points).any():
        points = points[:, :2]
    points[:, :2] *= format.signs
    if context.affine is not None:
        points[:, :2] = points[:, :2] @ context.affine[:, :2].T + context.affine[:, 2]
    if points.shape[1] == 3 and len(points):
        points[:, 2] *= format.milliseconds
        if format.clock_per_trace and points[0, 2] == 0:
            points[:, 2] += float(trace.get("timeOffset", 0))
    return points


def _pen(properties: dict[str, Element], unit: float | None) -> Pen:
    pen = pen_of(_value(properties, "color"), _value(properties, "width"))
    if pen.width and (size := MILLIMETRES.get(properties["width"].get("units", ""))):
        return pen_of(pen.color, pen.width * size / unit if unit else None)
    return pen


def _value(properties: dict[str, Element], name: str) -> str:
    return properties[name].get("value", "") if name in properties else ""


READER = Reader("an InkML file", (".inkml", ".ink", ".xml"), read)
