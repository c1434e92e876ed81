"""Placing text in the tidy drawing: typed where it was read with confidence, and otherwise as ink."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fastsketch.diagram import Connector, Diagram, Layout, Symbol, Text
from fastsketch.domains.flowcharts.alignment import bounds
from fastsketch.domains.flowcharts.polylines import nearest_on
from fastsketch.ink.strokes import Point, Runs, Stroke, cut

CONFIDENT = 0.5
"""The least score at which a reading replaces its handwriting."""
LETTER_WIDTH, LINE_HEIGHT = 0.58, 1.25
"""Of a sans-serif font, in units of its size."""
_ROOM = {"decision": 0.62, "data": 0.75}
"""The share of a shape's box that text can fill."""


def with_captions(layout: Layout, diagram: Diagram, unit: float) -> Layout:
    """Add the diagram's text and leftover ink to a layout of its symbols and connectors."""
    items: list[Symbol | Connector] = [*layout.symbols, *layout.connectors]
    owners = {item.id: item for item in items}
    blocks: dict[str, list[Text]] = defaultdict(list)
    for block in diagram.text:
        blocks[block.owner if block.owner and block.owner in owners else block.id].append(block)
    words = {key: _words(owners.get(key), blocks.get(key, []), diagram) for key in (*owners, *blocks)}
    size = _text_size(layout.symbols, words, unit)
    drawn_centres = {symbol.id: symbol.geometry.center for symbol in diagram.symbols}

    captions: list[tuple[str, Point, str]] = []
    ink = _kept(diagram, None, diagram.leftover, np.zeros(2))
    for key, text in words.items():
        runs = tuple(run for block in blocks.get(key, ()) for run in block.ink)
        if not (text or runs):
            continue
        xy = np.concatenate([np.empty((0, 2)), *(part[:, :2] for part in cut(diagram.strokes, runs))])
        written = (xy.min(axis=0) + xy.max(axis=0)) / 2 if len(xy) else None
        owner = owners.get(key)
        if isinstance(owner, Symbol):
            centre = np.array(owner.geometry.center)
            if written is not None and (not text or _is_outside(written, owner)):
                centre += written - drawn_centres[key]
        elif owner:
            extent = size * text_extent(text) if text else np.ptp(xy, axis=0) if len(xy) else np.zeros(2)
            centre = _beside(owner.route, written, extent, size)
        elif written is None:
            continue
        else:
            centre = written
        if text:
            captions.append((key, (float(centre[0]), float(centre[1])), text))
        elif text is None and written is not None:
            ink += _kept(diagram, key, runs, centre - written)
    return replace(layout, captions=tuple(captions), ink=tuple(ink), text_size=size)


def text_extent(text: str) -> Stroke:
    """Return the width and height of typed text, in units of the font's size."""
    lines = text.split("\n")
    return np.array([LETTER_WIDTH * max(1, *map(len, lines)), LINE_HEIGHT * len(lines)])


def _words(owner: Symbol | Connector | None, blocks: Sequence[Text], diagram: Diagram) -> str | None:
    """Return what to type for an item, or None if its handwriting is to stay."""
    if owner and owner.id in diagram.typed:
        return diagram.typed[owner.id]
    if any(b.id not in diagram.typed and (b.text is None or b.score < CONFIDENT) for b in blocks):
        return None
    return (owner and owner.text) or "\n".join(diagram.typed.get(b.id, b.text or "") for b in blocks)


def _text_size(symbols: Sequence[Symbol], words: dict[str, str | None], unit: float) -> float:
    """Return the largest size at which every shape holds its text, within what looks right."""
    size = 0.3 * unit
    for symbol in symbols:
        if text := words[symbol.id]:
            left, top, right, bottom = bounds(symbol.geometry)
            room = _ROOM.get(symbol.label, 0.88) * np.array([right - left, bottom - top])
            size = min(size, float((room / text_extent(text)).min()))
    return max(size, 0.15 * unit)


def _is_outside(point: Stroke, symbol: Symbol) -> bool:
    left, top, right, bottom = bounds(symbol.geometry)
    return not (left <= point[0] <= right and top <= point[1] <= bottom)


def _beside(route: Sequence[Point], written: Stroke | None, extent: Stroke, size: float) -> Stroke:
    """Return a centre for a connector's label: next to its route, near where it was written."""
    corners = np.array(route)
    if written is None:
        longest = int(np.hypot(*np.diff(corners, axis=0).T).argmax())
        written = corners[longest : longest + 2].mean(axis=0)
    places, _, legs = nearest_on(route, written[None])
    centre, leg = places[0], corners[legs[0] : legs[0] + 2]
    along = int(np.ptp(leg, axis=0).argmax())
    low, high = sorted(leg[:, along])
    inset = min(extent[along] / 2 + 0.3 * size, (high - low) / 2)
    centre[along] = min(max(centre[along], low + inset), high - inset)
    across = 1 - along
    side = np.sign(written[across] - centre[across]) or (1 if along else -1)
    centre[across] += side * (extent[across] / 2 + 0.35 * size)
    return centre


def _kept(
    diagram: Diagram, owner: str | None, runs: Runs, shift: Stroke
) -> list[tuple[str | None, int, Stroke]]:
    parts = zip(runs, cut(diagram.strokes, runs), strict=True)
    return [(owner, run[0], part[:, :2] + shift) for run, part in parts if len(part)]
