"""The strokes of a diagram's connectors and shapes, traced in one unit."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from fastsketch.diagram import Symbol
from fastsketch.ink.strokes import Run, Runs, Stroke
from fastsketch.ink.trace import Trace, trace
from fastsketch.parse import findings
from fastsketch.parse.connectors.loose import connectors_among
from fastsketch.parse.connectors.routes import Polylines, Route
from fastsketch.parse.proximity import Span, stroke_spans
from fastsketch.parse.stages import LINE, Group, Region


class Lines(NamedTuple):
    """The strokes of the connectors, followed in all but `drawn` by those of the shapes."""

    traced: Trace
    drawn: Polylines
    spans: Sequence[Span]
    runs: Sequence[Run]
    owners: Sequence[int]
    """The index of each stroke's group."""

    def routes(self) -> dict[int, Route]:
        parts: dict[int, list[int]] = {}
        for stroke in range(len(self.drawn.offsets) - 1):
            parts.setdefault(self.owners[stroke], []).append(stroke)
        return dict(zip(parts, self.drawn.routes(parts.values()), strict=True))


class Plan(NamedTuple):
    """The ink of connectors, then ink that is in no group, then the ink of shapes."""

    runs: Runs
    owners: tuple[int, ...]
    loose: range
    unit: float | None
    group_count: int


def plan_of(region: Region, groups: Sequence[Group], shapes: Mapping[int, Symbol]) -> Plan:
    lines = [(index, run) for index, group in enumerate(groups) if group.label == LINE for run in group.ink]
    loose = findings.ungrouped(region, groups)
    outlines = [(index, run) for index in shapes for run in groups[index].ink]
    owned = [*lines, *((-1, run) for run in loose), *outlines]
    return Plan(
        tuple([run for _, run in owned]),
        tuple([index for index, _ in owned]),
        range(len(lines), len(lines) + len(loose)),
        median(min(shape.geometry.size) for shape in shapes.values()) / 2 if shapes else None,
        len(groups),
    )


def lines_of(strokes: Sequence[Stroke], plan: Plan) -> Lines:
    """Trace the plan's strokes. Connectors that were in no group get indices after those of the groups."""
    traced, owners = trace(strokes or [np.zeros((1, 2))], plan.unit), list(plan.owners)
    drawn = Polylines.of(traced, plan.loose.stop)
    if plan.loose:
        found = connectors_among(traced, drawn, plan.loose, range(plan.loose.stop, len(owners)))
        for index, members in enumerate(found, plan.group_count):
            for k in members:
                owners[k] = index
    return Lines(traced, drawn, stroke_spans(traced)[: len(owners)], plan.runs, owners)
