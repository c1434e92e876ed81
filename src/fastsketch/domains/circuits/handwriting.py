"""Reading the writing on a circuit: values and names go to their parts, and node names to their nets."""

from dataclasses import replace
from functools import lru_cache

from fastsketch.diagram import Diagram, Match, Problem, Symbol, Text, Wire, ink_id
from fastsketch.domains.circuits.binding import Bond, bind
from fastsketch.domains.circuits.labels import LOOSE, REMARK, weighed
from fastsketch.domains.circuits.lettering import Label, find_labels
from fastsketch.domains.circuits.names import SUPPLY
from fastsketch.domains.circuits.values import Value, parse_value
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Run, Runs
from fastsketch.text.blocks import block_readings, ink_of

SURE = 0.85
"""A value whose strokes, reading and owner are together less likely than this is doubtful."""
MISREAD = 1e-3
"""The weight of a label's saying something that the reader did not think of."""
ALTERNATIVES = 4
SPELLINGS = 16
PREFIX = "t"


def read_labels(diagram: Diagram) -> Diagram:
    """Return the circuit with its unread writing regrouped into labels, read, and bound to owners."""
    labels = [_as_typed(label, diagram) for label in find_labels(diagram)]
    diagram = _without({run[0] for label in labels for run in label.ink if _is_whole(run, diagram)}, diagram)
    bonds = {bond.label: bond for bond in bind(labels, diagram)} if labels else {}
    symbols = {symbol.id: symbol for symbol in diagram.symbols}
    texts, doubts, node_names = {}, [], set()
    for index, bond in bonds.items():
        label, owner = labels[index], bond.owner
        found, said = _meanings(label, bond)
        if said is None:
            continue
        text = texts[index] = _text(label, found, owner.id)
        is_supply = said.value is not None or SUPPLY.fullmatch(said.name or "")
        if isinstance(owner, Symbol):
            symbols[owner.id] = _labelled(symbols[owner.id], found[0].label, said)
        elif not is_supply and found[0].label.casefold() in node_names:
            # Equal names join nets, and a second `a` or `Vo` is more often on another circuit of the page.
            texts[index] = replace(text, owner=None)
        else:
            node_names.add(found[0].label.casefold())
        if text.score < SURE and (bond.role[0] == "value" or (isinstance(owner, Wire) and is_supply)):
            doubts.append(_doubt(text, owner))
    read = [texts.get(index) or _loose(label, diagram) for index, label in enumerate(labels)]
    return replace(
        diagram,
        symbols=tuple(symbols.values()),
        text=(*(text for text in diagram.text if text.text is not None), *read),
        doubts=(*diagram.doubts, *doubts),
    )


def _is_whole(run: Run, diagram: Diagram) -> bool:
    return run[2] - run[1] == len(diagram.strokes[run[0]])


def _without(written: set[int], diagram: Diagram) -> Diagram:
    """Take the strokes that turned out to be writing out of the wires and the leftover ink."""

    def rest(ink: Runs) -> Runs:
        return tuple(run for run in ink if run[0] not in written)

    wires = tuple(replace(wire, ink=ink) for wire in diagram.wires if (ink := rest(wire.ink)) or not wire.ink)
    return replace(diagram, wires=wires, leftover=rest(diagram.leftover))


def _as_typed(label: Label, diagram: Diagram) -> Label:
    """Let a corrected reading find its owner by what it now says."""
    typed = diagram.typed.get(ink_id(PREFIX, label.ink), "")
    reading = weighed({typed.replace(" ", ""): 1.0})
    return label._replace(reading=reading, wholeness=1.0) if reading.texts else label


def _meanings(label: Label, bond: Bond) -> tuple[list[Match], Value | None]:
    """Rank what a label may mean for its owner, in one spelling each, and parse the best."""
    kind = bond.owner.label if isinstance(bond.owner, Symbol) else None
    scale = bond.chance * label.wholeness / (label.reading.weights[bond.role] + MISREAD)
    meanings: dict[Value, Match] = {}
    for text, weight in sorted(label.reading.texts[bond.role].items(), key=lambda item: -item[1])[:SPELLINGS]:
        if said := _parsed(text, kind):
            key = said._replace(name=None, unit="") if bond.role[0] == "value" else said
            first = meanings.get(key, Match(text, 0.0))
            meanings[key] = Match(first.label, min(first.score + weight * scale, 1.0))
    ranked = sorted(meanings.values(), key=lambda match: -match.score)
    return ranked, _parsed(ranked[0].label, kind) if ranked else None


@lru_cache(maxsize=4096)
def _parsed(text: str, kind: str | None) -> Value | None:
    """Parse a label on a part of some kind, or on a wire. Return None if it makes no sense there."""
    if kind is None and text.isdecimal():
        return Value(name=text)
    try:
        return parse_value(text, kind or "voltage-source")
    except InkError:
        return None


def _labelled(symbol: Symbol, text: str, said: Value) -> Symbol:
    symbol = replace(symbol, name=symbol.name or said.name)
    if said == Value(said.name):
        return replace(symbol, text=symbol.text or text)
    return replace(symbol, value=said.value, text=text)


def _text(label: Label, found: list[Match], owner: str | None) -> Text:
    best, *others = found
    return Text(
        ink_id(PREFIX, label.ink), label.ink, owner, best.label, best.score, tuple(others[:ALTERNATIVES])
    )


def _loose(label: Label, diagram: Diagram) -> Text:
    """Read a label that has no owner: as a circuit's label if it looks like one, or else as a remark."""
    if label.reading.sense < 10 * REMARK or LOOSE not in label.reading.texts:
        return _text(label, block_readings(ink_of(diagram, label.ink)), None)
    texts = label.reading.texts[max(label.reading.weights, key=label.reading.weights.__getitem__)]
    found = [Match(text, weight / (label.reading.sense + REMARK)) for text, weight in texts.items()]
    return _text(label, sorted(found, key=lambda match: -match.score), None)


def _doubt(text: Text, owner: Symbol | Wire) -> Problem:
    what = f"{owner.label.replace('-', ' ')}'s value" if isinstance(owner, Symbol) else "supply"
    choices = (text.text or "", *(match.label for match in text.alternatives if match.score > 1e-3))
    others = f" It could be {' or '.join(choices[1:3])}." if choices[1:] else ""
    message = f"This {what} seems to be {text.text}.{others} Confirm it or type the right one."
    return Problem("doubtful-value", message, text.ink, owner.id, choices)
