"""From the groups of a diagram of shapes and arrows to its graph."""

from collections.abc import Mapping, Sequence
from statistics import median

from fastsketch.diagram import Connector, Match, Problem, SymbolKind, ink_id
from fastsketch.ink.strokes import cut, joined
from fastsketch.ink.trace import Trace, trace
from fastsketch.parse import findings
from fastsketch.parse.connectors.linking import Lines, Link, link
from fastsketch.parse.connectors.loose import connectors_among
from fastsketch.parse.connectors.routes import length, polylines
from fastsketch.parse.connectors.writing import bound_text
from fastsketch.parse.proximity import stroke_spans
from fastsketch.parse.stages import LINE, WRITING, Findings, Group, Region

_CLEAR_MARGIN = 0.3
_LEAST_LOOP = 3.0


def connect_arrows(region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind]) -> Findings:
    groups = list(groups)
    learnt = any(group.links for group in groups)
    shapes = {
        index: findings.as_symbol(group, group.geometry or findings.box_of(region, group.ink))
        for index, group in enumerate(groups)
        if findings.is_symbol(group)
    }
    # The strokes of the trace: those of connectors, then loose ones, then those of shapes.
    lines = [(index, run) for index, group in enumerate(groups) if group.label == LINE for run in group.ink]
    loose = findings.ungrouped(region, groups)
    outlines = [(index, run) for index in shapes for run in groups[index].ink]
    runs = [*(run for _, run in lines), *loose, *(run for _, run in outlines)]
    unit = median(min(shape.geometry.size) for shape in shapes.values()) / 2 if shapes else None
    traced = trace(cut(region.strokes, runs or groups[0].ink), unit)
    owners, count = (
        [index for index, _ in lines] + [0] * len(loose) + [i for i, _ in outlines],
        len(lines) + len(loose),
    )
    drawn, spans = polylines(traced, count), stroke_spans(traced)[: len(runs)]
    for members in (
        connectors_among(traced, drawn, range(len(lines), count), range(count, len(runs))) if loose else ()
    ):
        for k in members:
            owners[k] = len(groups)
        groups.append(Group(joined(runs[k] for k in members), (Match(LINE, 1.0),)))

    strokes = Lines(traced, drawn, spans, owners)
    links = link(strokes, groups, shapes, learnt)
    # A short line that leaves a shape and comes straight back is a slip of the pen, not a loop.
    slips = [
        k
        for k, tie in links.items()
        if tie.source == tie.target is not None and length(tie.route.line) < _LEAST_LOOP
    ]
    spare = joined([*findings.leftover(groups), *(run for k in slips for run in links.pop(k).group.ink)])
    ids = {k: shape.id for k, shape in shapes.items()} | {
        k: ink_id("c", tie.group.ink) for k, tie in links.items()
    }
    connectors = tuple(_as_connector(ids[k], tie, ids, traced) for k, tie in links.items())
    doubts = findings.label_doubts(list(shapes.values()), groups)
    for connector, tie in zip(connectors, links.values(), strict=True):
        if connector.source is None or connector.target is None:
            message = f"This connector {'leads to' if connector.source else 'starts at'} no shape."
            doubts.append(Problem("loose-end", message, connector.ink, connector.id))
        elif learnt and (connector.score < findings.SURE or tie.margin < _CLEAR_MARGIN):
            message = "It is not clear which shapes this connector joins."
            doubts.append(Problem("unsure-link", message, connector.ink, connector.id))

    text = bound_text(region, (g for g in groups if g.label == WRITING), ids, shapes, strokes, learnt)
    return Findings(tuple(shapes.values()), connectors, (), text, spare, tuple(doubts))


def _as_connector(id: str, tie: Link, ids: Mapping[int, str], traced: Trace) -> Connector:
    line, tail_ink, head_ink = tie.route
    heads = 2 if 0 < 0.5 * head_ink < tail_ink else int(head_ink + tail_ink > 0)
    source, target = (None if end is None else ids.get(end) for end in (tie.source, tie.target))
    return Connector(
        id, tie.group.ink, source, target, tuple(map(traced.to_page, line)), heads, tie.group.ranking[0].score
    )
