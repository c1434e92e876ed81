"""What follows a stroke's answer: readings, problems and the tidy view. These run in the worker."""

from typing import Any

import numpy as np

from fastsketch.diagram import Diagram, Problem, Symbol
from fastsketch.domains.circuits.quantities import format_quantity
from fastsketch.domains.circuits.values import UNITS
from fastsketch.errors import InkError
from fastsketch.formats.writing import has_pins
from fastsketch.ink.strokes import Stroke
from fastsketch.pen.scene import hue_of, lines_of, spoken
from fastsketch.pen.web.protocol import Watch, encode

Json = dict[str, Any]

MOST_PROBLEMS = 50
_VALUE_EXAMPLES = {"Ω": "4k7", "F": "100n", "H": "10m", "V": "9V", "A": "2mA"}


def details(diagram: Diagram, watch: Watch, fitted: list[Stroke] | None) -> bytes:
    read = diagram.read()
    return encode(
        {
            "type": "details",
            "captions": _captions(read),
            "problems": [_problem(read, problem) for problem in read.problems[:MOST_PROBLEMS]],
            "problemCount": len(read.problems),
            "fitted": fitted,
            "tidy": _tidy(read, watch.style) if watch.view == "tidy" else None,
        }
    )


def about_item(diagram: Diagram, id: str) -> Json:
    """Describe what can be corrected on an item. Writing on a symbol is corrected through the symbol."""
    read = diagram.read()
    items: dict[str | None, Any] = {
        item.id: item for group in (read.symbols, read.connectors, read.wires, read.text) for item in group
    }
    if id not in items:
        raise InkError("that is no longer on the page")
    item = items[id]
    blocks = [text for text in read.text if id in (text.id, text.owner)]
    symbol = item if isinstance(item, Symbol) else None
    is_wired, is_wire = has_pins(read.domain), item in read.wires
    prompt = "Name or supply" if is_wire else "Value or name" if symbol and is_wired else "Text"
    example = (
        "out, or Vcc=9V" if is_wire else _VALUE_EXAMPLES.get(UNITS.get(symbol.label, "")) if symbol else None
    )
    offered = [words for p in read.problems if p.subject == id for words in _readings_offered(read, p)]
    if len(blocks) == 1:
        offered += [match.label for match in blocks[0].alternatives]
    text = read.typed.get(id) or getattr(item, "text", None) or " ".join(b.text or "" for b in blocks)
    return {
        "item": id,
        "label": symbol and symbol.label,
        "variant": symbol and symbol.variant,
        "prompt": "The writing says" if item in blocks else prompt,
        "example": example,
        "multiline": not is_wired,
        "text": text,
        "readings": [words for words in dict.fromkeys(offered) if words and words != text][:5],
        "isTyped": id in read.typed,
    }


def _captions(read: Diagram) -> dict[str, str]:
    """Each reading is shown once: on the tag of the item that owns it, or else by the writing."""
    captions = {symbol.id: _caption(symbol) for symbol in read.symbols}
    for text in read.text:
        if not captions.get(text.owner or ""):
            captions[text.id] = text.text or "?"
    for id, typed in read.typed.items():
        captions[id] = captions.get(id) or typed
    return {id: " ".join(caption.split()) for id, caption in captions.items() if caption}


def _caption(symbol: Symbol) -> str:
    if not symbol.pins:
        return symbol.text or ""
    unit = UNITS.get(symbol.label)
    is_plain = symbol.value is not None and unit and symbol.label != "ac-source"
    value = format_quantity(symbol.value or 0.0, unit or "") if is_plain else symbol.text
    return " · ".join(dict.fromkeys(filter(None, (symbol.name, value))))


def _readings_offered(read: Diagram, problem: Problem) -> list[str]:
    return [words for words in problem.alternatives if words not in read.domain.kinds]


def _problem(read: Diagram, problem: Problem) -> Json:
    def cure(words: str) -> Json:
        if words in read.domain.kinds:
            return {
                "words": spoken(words),
                "action": {"type": "relabel", "item": problem.subject, "label": words},
            }
        return {"words": words, "action": {"type": "text", "item": problem.subject, "text": words}}

    return {
        "message": problem.message,
        "lines": lines_of(read, problem.ink),
        "subject": problem.subject,
        "alternatives": [cure(words) for words in problem.alternatives] if problem.subject else [],
    }


def _tidy(read: Diagram, style: str) -> Json:
    layout = read.tidy(style)
    hues = {label: hue_of(rank) for rank, label in enumerate(read.domain.kinds)}
    routes = [(np.array(link.route), link.heads) for link in layout.connectors if len(link.route) > 1]
    return {
        "replaces": [
            item.id for group in (read.symbols, read.connectors, read.wires, read.text) for item in group
        ]
        + [stroke for _, stroke, _ in layout.ink],
        "symbols": [{"hue": hues[s.label], "outline": layout.outlines[s.id]} for s in layout.symbols],
        "lines": [route for route, _ in routes] + [points for _, points in layout.wires],
        "heads": [way[-2:] for route, heads in routes for way in (route, route[::-1])[:heads]],
        "ink": [points[:, :2] for _, _, points in layout.ink if len(points)],
        "junctions": layout.junctions,
        "captions": [{"owner": owner, "at": at, "text": text} for owner, at, text in layout.captions],
        "textSize": layout.text_size,
    }
