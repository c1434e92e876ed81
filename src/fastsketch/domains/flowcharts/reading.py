"""The page-wide pass over a flowchart: read its writing, and hand the text to shapes and connectors."""

from collections import defaultdict
from dataclasses import replace
from typing import TypeVar

import numpy as np

from fastsketch.diagram import Connector, Diagram, Symbol, Text
from fastsketch.text.blocks import block_readings, ink_of
from fastsketch.text.lines import split_lines

Owner = TypeVar("Owner", Symbol, Connector)


def read(diagram: Diagram) -> Diagram:
    """Return the diagram with every block read. Typed text outranks writing, and scores 1.

    A block that scores under 0.5 is not read with confidence.
    """
    texts = tuple(_read_text(text, diagram) for text in diagram.text)
    owned = defaultdict(list)
    for text in texts:
        owned[text.owner].append(text)
    return replace(
        diagram,
        text=texts,
        symbols=tuple(_labelled(symbol, owned[symbol.id], diagram) for symbol in diagram.symbols),
        connectors=tuple(_labelled(arrow, owned[arrow.id], diagram) for arrow in diagram.connectors),
    )


def _read_text(text: Text, diagram: Diagram) -> Text:
    if text.id in diagram.typed:
        return replace(text, text=diagram.typed[text.id], score=1.0, alternatives=())
    if text.text is not None:
        return text
    best, *others = block_readings(ink_of(diagram, text.ink))
    return replace(text, text=best.label, score=best.score, alternatives=tuple(others))


def _labelled(owner: Owner, texts: list[Text], diagram: Diagram) -> Owner:
    if owner.id in diagram.typed:
        return replace(owner, text=diagram.typed[owner.id] or None)
    if len(texts) < 2:
        return replace(owner, text=texts[0].text or None) if texts else owner
    blocks = [
        (np.concatenate([stroke[:, :2] for stroke in ink_of(diagram, t.ink)]), t.text or "") for t in texts
    ]
    blocks.sort(key=lambda block: block[0][:, 0].min())
    lines = split_lines([points for points, _ in blocks])
    text = "\n".join(" ".join(blocks[index][1] for index in line).strip() for line in lines)
    return replace(owner, text=text.strip() or None)
