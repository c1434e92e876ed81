"""Group loose strokes into connectors by geometry, for locators that find only the shapes."""

from fastsketch.ink.trace import Trace
from fastsketch.parse.connectors.routes import Polylines
from fastsketch.parse.proximity import passing, stroke_spans


def connectors_among(traced: Trace, drawn: Polylines, loose: range, shapes: range) -> list[list[int]]:
    """Give each loose stroke to a longer one if it is that one's head, or carries on from its end."""
    spans, lines = stroke_spans(traced), {k: drawn.line(k) for k in loose}
    ends = [end for k in loose for end in (lines[k][0], lines[k][-1])]
    others = passing(traced, spans[loose.start : loose.stop], ends, 0.6)
    on_shape = passing(traced, spans[shapes.start : shapes.stop], ends, 0.45)
    reach = [max(abs(z - lines[k][0]) for z in lines[k]) for k in loose]
    ties: dict[int, tuple[float, int]] = {}
    for end, near in enumerate(others):
        owner = end // 2
        for other, (distance, foot) in near.items():
            is_head = reach[other] < min(1.8, 1.3 * reach[owner]) and (
                reach[other] < 0.7 * reach[owner] or other > owner
            )
            meets = min(abs(foot - ends[2 * other]), abs(foot - ends[2 * other + 1])) < 0.3
            goes_on = meets and not on_shape[end] and reach[other] <= reach[owner]
            if other != owner and (is_head or goes_on):
                ties[other] = min(ties.get(other, (9.0, 0)), (distance, owner))
    leader = list(range(len(reach)))

    def first(k: int) -> int:
        while leader[k] != k:
            leader[k] = k = leader[leader[k]]
        return k

    for other, (_, owner) in ties.items():
        leader[first(other)] = first(owner)
    groups: dict[int, list[int]] = {}
    for k in range(len(reach)):
        groups.setdefault(first(k), []).append(loose[k])
    return list(groups.values())
