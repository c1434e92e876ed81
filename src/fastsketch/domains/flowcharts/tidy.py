"""The tidy drawing of shapes and connectors, for flowcharts and any other domain without pins."""

from dataclasses import replace

import numpy as np

from fastsketch.diagram import Diagram, Layout
from fastsketch.domains.flowcharts.alignment import aligned, bounds, median
from fastsketch.domains.flowcharts.captions import with_captions
from fastsketch.domains.flowcharts.ports import Shape
from fastsketch.domains.flowcharts.routing import routes


def layout(diagram: Diagram, style: str = "us") -> Layout:
    """Level and align the shapes, and square the connectors. What is joined to what does not change.

    `style` is for domains that have more than one set of outlines; it has no effect here.
    """
    unit = _unit(diagram)
    symbols, outlines, shapes = [], {}, {}
    for symbol, geometry in zip(diagram.symbols, aligned(diagram.symbols, diagram.connectors), strict=True):
        outlines[symbol.id], pins = diagram.domain.outline(symbol.label, geometry, symbol.variant)
        symbols.append(replace(symbol, geometry=geometry, pins=pins))
        shapes[symbol.id] = Shape(bounds(symbol.geometry), bounds(geometry), outlines[symbol.id])
    squared = zip(diagram.connectors, routes(diagram.connectors, shapes, unit), strict=True)
    connectors = tuple(replace(connector, route=route) for connector, route in squared)
    return with_captions(Layout(tuple(symbols), outlines, connectors), diagram, unit)


def _unit(diagram: Diagram) -> float:
    """Return the height of a usual shape, which all distances are measured by."""
    sizes = [min(symbol.geometry.size) for symbol in diagram.symbols]
    if not any(sizes):
        sizes = [float(np.ptp(xy[:, :2], axis=0).max()) for xy in diagram.strokes.values() if len(xy)]
    return median([size for size in sizes if size > 0] or [1.0])
