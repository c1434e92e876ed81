"""From the groups of a diagram of shapes and arrows to its graph."""

from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np

from fastsketch.diagram import Connector, Geometry, Match, Problem, SymbolKind, Text, ink_id
from fastsketch.ink.strokes import Run, cut, joined
from fastsketch.ink.trace import Trace, trace
from fastsketch.parse import findings
from fastsketch.parse.connectors.ends import REACH, choose_ends, followed
from fastsketch.parse.connectors.loose import connectors_among
from fastsketch.parse.connectors.routes import polylines, route_of
from fastsketch.parse.proximity import Span, passing, stroke_spans
from fastsketch.parse.stages import LINE, WRITING, Findings, Group, Region

_CLEAR_MARGIN = 0.3


def connect_arrows(region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind]) -> Findings:
    groups = list(groups)
    learnt = any(group.links for group in groups)
    shapes = {
        index: findings.as_symbol(group, group.geometry or findings.box_of(findings.points_of(region, group.ink)))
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
    owners, count = [index for index, _ in lines] + [0] * len(loose) + [i for i, _ in outlines], len(lines) + len(loose)
    drawn, spans = polylines(traced, count), stroke_spans(traced)[: len(runs)]
    for members in connectors_among(traced, drawn, range(len(lines), count), range(count, len(runs))) if loose else ():
        for k in members:
            owners[k] = len(groups)
        groups.append(Group(joined(runs[k] for k in members), (Match(LINE, 1.0),)))

    parts: dict[int, list[list[complex]]] = {}
    for owner, line in zip(owners, drawn, strict=False):
        parts.setdefault(owner, []).append(line)
    routes = {index: route_of(own) for index, own in parts.items()}
    gaps = iter(_gaps(traced, spans, owners, [end for r in routes.values() for end in (r.line[0], r.line[-1])]))
    chosen = {}
    for index, route in routes.items():
        tail, head = next(gaps), next(gaps)
        for near in (tail, head):
            near.pop(index, None)
        chosen[index] = choose_ends(groups[index], route, (tail, head), shapes, learnt)
    sources = {index: source.group for index, (_, source, _) in chosen.items()}
    targets = {index: target.group for index, (_, _, target) in chosen.items()}

    ids = {index: shape.id for index, shape in shapes.items()} | {i: ink_id("c", groups[i].ink) for i in chosen}
    connectors, doubts = [], findings.label_doubts(list(shapes.values()), groups)
    for index, (route, *choices) in chosen.items():
        source, target = (None if (end := followed(index, ends)) is None else ids.get(end) for ends in (sources, targets))
        heads = 2 if 0 < 0.5 * route.head_ink < route.tail_ink else int(route.head_ink + route.tail_ink > 0)
        ink, score = groups[index].ink, groups[index].ranking[0].score
        connectors.append(Connector(ids[index], ink, source, target, tuple(map(traced.to_page, route.line)), heads, score))
        if source is None or target is None:
            message = f"This connector {'leads to' if source else 'starts at'} no shape."
            doubts.append(Problem("loose-end", message, ink, ids[index]))
        elif source == target or score < findings.SURE or (learnt and min(c.margin for c in choices) < _CLEAR_MARGIN):
            doubts.append(Problem("unsure-link", "It is not clear which shapes this connector joins.", ink, ids[index]))

    boxes = {index: shape.geometry for index, shape in shapes.items()}
    blocks: dict[int, list[Run]] = {}
    for index, group in enumerate(groups):
        if group.label == WRITING:
            owner = _owner_of(region, group, ids, boxes, traced, spans[:count], owners, learnt)
            blocks.setdefault(~index if owner is None else owner, []).extend(group.ink)
    text = tuple(Text(ink_id("t", joined(ink)), joined(ink), ids.get(owner)) for owner, ink in blocks.items())
    return Findings(tuple(shapes.values()), tuple(connectors), (), text, findings.leftover(groups), tuple(doubts))


def _gaps(traced: Trace, spans: list[Span], owners: list[int], places: list[complex]) -> list[dict[int, float]]:
    """Return how far each place is from the groups near it."""
    near = passing(traced, spans, places, REACH)
    return [{owners[line]: gap for line, (gap, _) in reversed(found.items())} for found in near]


def _owner_of(
    region: Region,
    block: Group,
    ids: Mapping[int, str],
    boxes: Mapping[int, Geometry],
    traced: Trace,
    lines: list[Span],
    owners: list[int],
    learnt: bool,
) -> int | None:
    """Return the group that a block of writing labels: as learnt, else the shape round it or a connector near."""
    share, owner = max(((s, k) for role, k, s in block.links if role == "labels" and k in ids), default=(0, None))
    if share > 0.3:
        return owner
    center = findings.box_of(findings.points_of(region, block.ink)).center
    for index, box in boxes.items():
        offset = complex(center[0] - box.center[0], center[1] - box.center[1]) * np.exp(-1j * box.angle)
        if abs(offset.real) < box.size[0] / 2 and abs(offset.imag) < box.size[1] / 2:
            return index
    if learnt:
        return owner
    return next(iter(_gaps(traced, lines, owners, [traced.from_page(center)])[0]), None)
