"""Giving every net and part its one name: the written one, or else a number in drawing order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from fastsketch.diagram import Diagram, Problem, Symbol, Wire
from fastsketch.domains.circuits.values import UNITS, Value, parse_value
from fastsketch.errors import InkError

GROUND = "0"
SUPPLY = re.compile(r"(?i)v_?(cc|dd|ee|ss|bb|gg)")
LETTERS = {
    "resistor": "R",
    "capacitor": "C",
    "inductor": "L",
    "switch": "S",
    "ac-source": "V",
    "battery": "V",
    "voltage-source": "V",
    "dependent-voltage-source": "E",
    "current-source": "I",
    "dependent-current-source": "G",
    "diode": "D",
    "bjt": "Q",
    "fet": "Q",
    "op-amp": "U",
}


class NetLabel(NamedTuple):
    wire: Wire
    name: str
    supply: Value | None
    """The voltage at which the label holds the net, if it is a supply rail."""


def in_drawing_order(symbols: Iterable[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda symbol: min(symbol.ink, default=()))


def net_labels(diagram: Diagram) -> list[NetLabel]:
    """Return what is written or typed on wires.

    A bare voltage in a circuit that has its own source is someone's working, not a supply.
    """
    written = {text.owner: (text.text, text.id in diagram.typed) for text in diagram.text if text.text}
    has_source = any(UNITS.get(symbol.label) in ("V", "A") for symbol in diagram.symbols)
    labels = []
    for wire in diagram.wires:
        text, is_typed = written.get(wire.id, ("", False))
        text, is_typed = diagram.typed.get(wire.id, text).strip(), is_typed or wire.id in diagram.typed
        if text.lower() in ("0", "gnd", "ground"):
            labels.append(NetLabel(wire, GROUND, None))
        elif text:
            with suppress(InkError):
                said = parse_value(text, "voltage-source")
                is_meant = is_typed or not has_source or text[0] in "+-−" or SUPPLY.fullmatch(said.name or "")
                if said.value is not None and (said.unit or said.name) and is_meant:
                    labels.append(NetLabel(wire, said.name or f"{said.value:+g}V", said))
                elif said.name or text.isdecimal():
                    labels.append(NetLabel(wire, said.name or text, None))
    return labels


def name_nets(diagram: Diagram) -> Diagram:
    """Make all grounds one net, join the nets that have the same name, and number the rest."""
    names = {net: GROUND for s in diagram.symbols if s.label == "ground" for net in s.nets}
    neighbours = defaultdict(set)
    for symbol in diagram.symbols:
        if len(set(symbol.nets)) == 2 == len(symbol.nets):
            for net, other in (symbol.nets, symbol.nets[::-1]):
                neighbours[net].add(other)
    doubted = {doubt.subject for doubt in diagram.doubts if doubt.kind == "doubtful-value"}
    spellings: dict[str, str] = {}
    clashes = []
    for wire, written, _ in sorted(net_labels(diagram), key=lambda label: label.wire.id in doubted):
        key = written.casefold() if len(written) > 1 else written
        if wire.net in names or (wire.id in doubted and key in spellings):
            continue
        name = spellings.setdefault(key, written)
        if any(names.get(other) == name for other in neighbours[wire.net]):
            message = f"Both ends of a part are named {name}; they are kept apart. Rename one."
            clashes.append(Problem("clashing-name", message, wire.ink, wire.id))
        else:
            names[wire.net] = name
    numbered = _unused("n", set(spellings))
    pins = (net for symbol in in_drawing_order(diagram.symbols) for net in symbol.nets)
    for net in (*pins, *(wire.net for wire in diagram.wires)):
        if net not in names:
            names[net] = next(numbered)
    return replace(
        diagram,
        symbols=tuple(replace(s, nets=tuple(names[net] for net in s.nets)) for s in diagram.symbols),
        wires=tuple(replace(wire, net=names[wire.net]) for wire in diagram.wires),
        doubts=(*diagram.doubts, *clashes),
    )


def name_parts(diagram: Diagram) -> Diagram:
    """Number the parts that have no name, and those whose name another part already has."""
    parts = [symbol for symbol in in_drawing_order(diagram.symbols) if symbol.label != "ground"]
    owners: dict[str, Symbol] = {}
    for part in sorted(parts, key=lambda part: part.id not in diagram.typed):
        if part.name:
            owners.setdefault(part.name.casefold(), part)
    taken = {*owners, *(wire.net.casefold() for wire in diagram.wires)}
    numbered: dict[str, Iterator[str]] = {}
    names, clashes = {}, []
    for part in parts:
        if part.name and owners[part.name.casefold()] is part:
            continue
        kind = diagram.domain.kinds.get(part.label)
        prefix = LETTERS.get(part.label) or (kind.spice.strip()[0].upper() if kind and kind.spice else "X")
        names[part.id] = next(numbered.setdefault(prefix, _unused(prefix, taken)))
        if part.name:
            message = f"Two parts are named {part.name}, so this one is called {names[part.id]}."
            clashes.append(Problem("clashing-name", message, part.ink, part.id))
    symbols = tuple(replace(s, name=names[s.id]) if s.id in names else s for s in diagram.symbols)
    return replace(diagram, symbols=symbols, doubts=(*diagram.doubts, *clashes))


def _unused(prefix: str, taken: set[str]) -> Iterator[str]:
    return (name for number in count(1) if (name := f"{prefix}{number}").casefold() not in taken)
