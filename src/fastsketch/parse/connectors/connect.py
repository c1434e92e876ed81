"""From the groups of a diagram of shapes and arrows to its graph."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from fastsketch.diagram import Connector, Problem, Symbol, SymbolKind, ink_id
from fastsketch.ink.memory import remembering
from fastsketch.ink.strokes import Stroke, cut, joined
from fastsketch.ink.trace import Trace
from fastsketch.parse import findings
from fastsketch.parse.connectors.ends import EndScorer
from fastsketch.parse.connectors.lines import Lines, Plan, lines_of, plan_of
from fastsketch.parse.connectors.linking import Link, link
from fastsketch.parse.connectors.writing import bound_text
from fastsketch.parse.stages import WRITING, Findings, Group, Region

END_SCORER = EndScorer(Path(__file__).with_name("ends.npz"))
_LEAST_LOOP, _LEAST_STUB = 3.0, 0.3


def shapes_among(region: Region, groups: Sequence[Group]) -> dict[int, Symbol]:
    return {
        index: findings.as_symbol(
            ink_id("s", group.ink), group, group.geometry or findings.box_of(region, group.ink)
        )
        for index, group in enumerate(groups)
        if findings.is_symbol(group)
    }


@partial(remembering, most=4, most_points=20_000)
def _linked(strokes: Sequence[Stroke], plan: Plan, scorer: EndScorer) -> tuple[Lines, dict[int, Link]]:
    """Most strokes of a diagram are writing, which leaves this as it was."""
    lines = lines_of(strokes, plan)
    return lines, link(lines, plan.group_count + len(plan.loose), scorer)


def connect_arrows(
    region: Region,
    groups: Sequence[Group],
    kinds: Mapping[str, SymbolKind],
    scorer: EndScorer = END_SCORER,
    sure: float = findings.SURE,
) -> Findings:
    """Join shapes by their connectors, and report each of either that scores less than `sure`."""
    shapes = shapes_among(region, groups)
    plan = plan_of(region, groups, shapes)
    strokes, links = _linked(cut(region.strokes, plan.runs), plan, scorer)
    slips = [k for k, tie in links.items() if _is_a_slip(tie)]
    spare = joined([*findings.leftover(groups), *(run for k in slips for run in links[k].ink)])
    links = {k: tie for k, tie in links.items() if k not in slips}
    ids = {k: shape.id for k, shape in shapes.items()} | {k: ink_id("c", tie.ink) for k, tie in links.items()}
    connectors = tuple(_as_connector(ids[k], tie, ids, strokes.traced) for k, tie in links.items())
    doubts = findings.label_doubts(list(shapes.values()), groups, sure)
    for connector in connectors:
        if connector.source is None or connector.target is None:
            message = f"This connector {'leads to' if connector.source else 'starts at'} no shape."
            doubts.append(Problem("loose-end", message, connector.ink, connector.id))
        elif connector.score < sure:
            message = "It is not clear which shapes this connector joins."
            doubts.append(Problem("unsure-link", message, connector.ink, connector.id))

    learnt = any(group.links for group in groups)
    text = bound_text(region, (g for g in groups if g.label == WRITING), ids, shapes, strokes, learnt)
    return Findings(tuple(shapes.values()), connectors, (), text, spare, tuple(doubts))


def _is_a_slip(tie: Link) -> bool:
    """Tell a short line that comes straight back to its shape, or a speck that leads nowhere."""
    if tie.source is None or tie.target is None:
        return tie.route.length < _LEAST_STUB
    return tie.source == tie.target and tie.route.length < _LEAST_LOOP


def _as_connector(id: str, tie: Link, ids: Mapping[int, str], traced: Trace) -> Connector:
    line, _, tail_ink, head_ink, _ = tie.route
    heads = 2 if 0 < 0.5 * head_ink < tail_ink else int(head_ink + tail_ink > 0)
    source, target = (None if end is None else ids.get(end) for end in (tie.source, tie.target))
    return Connector(
        id, tie.ink, source, target, tuple(map(traced.to_page, line)), heads, round(tie.score, 3)
    )
