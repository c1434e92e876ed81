"""The strokes of a diagram's connectors and shapes, traced in one unit."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from fastsketch.diagram import Match, Symbol
from fastsketch.ink.strokes import Run, cut, joined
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


def lines_of(
    region: Region, groups: Sequence[Group], shapes: Mapping[int, Symbol]
) -> tuple[Lines, list[Group]]:
    """Return the lines, and the groups followed by new ones for the connectors that were in none."""
    groups = list(groups)
    lines = [(index, run) for index, group in enumerate(groups) if group.label == LINE for run in group.ink]
    loose = findings.ungrouped(region, groups)
    outlines = [(index, run) for index in shapes for run in groups[index].ink]
    runs = [*(run for _, run in lines), *loose, *(run for _, run in outlines)]
    owners = [index for index, _ in lines] + [0] * len(loose) + [index for index, _ in outlines]
    unit = median(min(shape.geometry.size) for shape in shapes.values()) / 2 if shapes else None
    traced, count = trace(cut(region.strokes, runs or groups[0].ink), unit), len(lines) + len(loose)
    drawn = Polylines.of(traced, count)
    if loose:
        for members in connectors_among(traced, drawn, range(len(lines), count), range(count, len(runs))):
            for k in members:
                owners[k] = len(groups)
            groups.append(Group(joined(runs[k] for k in members), (Match(LINE, 1.0),)))
    return Lines(traced, drawn, stroke_spans(traced)[: len(runs)], runs, owners), groups
