"""Bind writing to the shape or connector that it labels."""

from cmath import rect
from collections import Counter
from collections.abc import Iterable, Mapping

from fastsketch.diagram import Symbol, Text, ink_id
from fastsketch.ink.strokes import Point, Run, joined
from fastsketch.parse.connectors.lines import Lines
from fastsketch.parse.findings import box_of
from fastsketch.parse.proximity import passing
from fastsketch.parse.stages import Group, Region

_WELL_INSIDE = 0.8
_LEAST_STROKES = 3
_LEAST_LINK, _BESIDE = 0.3, 2.5


def bound_text(
    region: Region,
    blocks: Iterable[Group],
    ids: Mapping[int, str],
    shapes: Mapping[int, Symbol],
    lines: Lines,
    learnt: bool,
) -> tuple[Text, ...]:
    """Return one `Text` for each shape or connector that has writing, and one for each other block."""
    owned: dict[int, list[Run]] = {}
    for number, block in enumerate(blocks):
        ties = [(s, k) for role, k, s in block.links if role == "labels" and k in ids and s >= _LEAST_LINK]
        if len(ties) > 1:
            center = box_of(region, block.ink).center
            ties = [(s, k) for s, k in ties if k not in shapes or _depth(center, shapes[k]) < 1] or ties
        owner = max(ties)[1] if ties else ~number
        if ties and len(block.ink) < 2 * _LEAST_STROKES:
            owned.setdefault(owner, []).extend(block.ink)
            continue
        box = box_of(region, block.ink)
        if not ties:
            owner = _shape_round(box.center, shapes, 1, owner)
        if owner < 0 and not learnt:
            (near,) = passing(lines.traced, lines.spans, [lines.traced.from_page(box.center)], _BESIDE)
            owner = next((k for line in near if (k := lines.owners[line]) in ids and k not in shapes), owner)
        corners = [
            (box.center[0] + way * box.size[0], box.center[1] + way * box.size[1]) for way in (-0.5, 0.5)
        ]
        if len(block.ink) < 2 * _LEAST_STROKES or (
            owner in shapes and all(_depth(c, shapes[owner]) < 1.3 for c in corners)
        ):
            owned.setdefault(owner, []).extend(block.ink)
            continue
        # Words side by side in two shapes look like one line.
        centers = [box_of(region, (run,)).center for run in block.ink]
        votes = Counter(_shape_round(center, shapes, _WELL_INSIDE, -1) for center in centers)
        hosts = {k: shapes[k] for k, count in votes.items() if k in shapes and count >= _LEAST_STROKES}
        for run, center in zip(block.ink, centers, strict=True):
            owned.setdefault(_shape_round(center, hosts, 1.1, owner), []).append(run)
    inks = {owner: joined(runs) for owner, runs in owned.items()}
    return tuple(Text(ink_id("t", ink), ink, ids.get(owner)) for owner, ink in inks.items())


def _shape_round(point: Point, shapes: Mapping[int, Symbol], limit: float, otherwise: int) -> int:
    return min([(limit, otherwise), *((_depth(point, shape), k) for k, shape in shapes.items())])[1]


def _depth(point: Point, shape: Symbol) -> float:
    """Return 0 at the centre of the shape's box and 1 on its edge."""
    box = shape.geometry
    offset = (complex(*point) - complex(*box.center)) * rect(2, -box.angle)
    return max(abs(offset.real) / (box.size[0] or 1e-300), abs(offset.imag) / (box.size[1] or 1e-300))
