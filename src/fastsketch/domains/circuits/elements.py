"""A read diagram as electrical elements: what the checks, the netlist and the simulator all work on."""

from collections import Counter
from contextlib import suppress
from math import cos, sin
from typing import NamedTuple

from fastsketch.diagram import Diagram, Symbol, SymbolKind, find_name
from fastsketch.domains.circuits import templates
from fastsketch.domains.circuits.names import GROUND, LETTERS, in_drawing_order, net_labels
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.domains.circuits.values import Control, Value, parse_value
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Runs

DEFAULT_VALUE = 1.0
"""For a part with no value, in its SI unit (Gennari 2005, section 5)."""
DEFAULT_HERTZ = 1000.0
_MODELS = {
    "n-jfet": "NJF",
    "p-jfet": "PJF",
    "n-mosfet": "NMOS",
    "p-mosfet": "PMOS",
    "npn": "NPN",
    "pnp": "PNP",
}


class Element(NamedTuple):
    letter: str
    """SPICE's, with U for an op-amp. E and G stand for H and F too."""
    name: str
    nets: tuple[str, ...]
    """In SPICE's order. A part that works either way round runs rightwards or downwards."""
    said: Value
    subject: str
    """The id of the symbol, or of a supply rail's wire."""
    ink: Runs
    model: str | None = None
    sensed_nets: tuple[str, ...] = ()
    """The two nets whose voltage a dependent source follows."""
    sensed_part: str | None = None
    """The name of the part whose current a dependent source follows."""

    @property
    def value(self) -> float:
        return DEFAULT_VALUE if self.said.value is None else self.said.value

    @property
    def hertz(self) -> float:
        return self.said.frequency or DEFAULT_HERTZ

    def is_short(self, at_start: bool = False) -> bool:
        """Whether it is a plain conductor, before or after any switch has changed over."""
        if self.letter == "S":
            return bool(self.said.closed) != (self.said.time is not None and not at_start)
        return self.letter == "R" and self.value == 0


class Circuit(NamedTuple):
    elements: tuple[Element, ...]
    reference: str
    """The net at 0 V: ground, if any is drawn."""
    unmodelled: tuple[Symbol, ...]
    """Parts that SPICE has no line for."""

    @property
    def nets(self) -> list[str]:
        return list(dict.fromkeys(net for element in self.elements for net in element.nets))

    def having(self, letters: str) -> list[Element]:
        return [element for element in self.elements if element.letter in letters]


def circuit_of(diagram: Diagram) -> Circuit:
    """Return the elements of a diagram whose nets and parts have been named."""
    elements, unmodelled = [], []
    for symbol in in_drawing_order(diagram.symbols):
        kind = diagram.domain.kinds.get(symbol.label)
        if kind and kind.spice and len(symbol.nets) == len(kind.pins):
            elements.append(_taught(symbol, kind))
        elif symbol.label not in KINDS or len(symbol.nets) != len(KINDS[symbol.label].pins):
            unmodelled.append(symbol)
        elif symbol.label != "ground":
            elements.append(_built_in(symbol))
    used = Counter(net for element in elements for net in element.nets)
    rails = {}
    for wire, name, supply in net_labels(diagram):
        if supply and wire.net in used and wire.net != GROUND:
            rails[wire.net, supply] = Element("V", name, (wire.net, GROUND), supply, wire.id, wire.ink)
    parts = {element.name: element for element in elements}
    reference = GROUND if rails or GROUND in used or not used else _reference(elements, used)
    written = {label.wire.net for label in net_labels(diagram)}
    elements = [_sensing(element, parts, used, written, reference) for element in elements]
    return Circuit((*elements, *rails.values()), reference, tuple(unmodelled))


def _reference(elements: list[Element], used: Counter[str]) -> str:
    source = next((element for element in elements if element.letter in "VI"), None)
    return source.nets[source.letter == "V"] if source else used.most_common(1)[0][0]


def _said(symbol: Symbol) -> Value:
    said = Value()
    with suppress(InkError):  # Whoever set the text has reported that it cannot be read.
        said = parse_value(symbol.text, symbol.label) if symbol.text else said
    return said._replace(value=symbol.value)


def _built_in(symbol: Symbol) -> Element:
    said, nets, kind = _said(symbol), symbol.nets, KINDS[symbol.label]
    variant = symbol.variant or next(iter(kind.variants), "")
    letter = LETTERS[symbol.label] if symbol.label != "fet" else "J" if variant.endswith("jfet") else "M"
    if kind.pins == ("a", "b") and cos(symbol.geometry.angle) + sin(symbol.geometry.angle) < 0:
        nets = nets[::-1]
    if symbol.label == "ac-source":
        said, letter = said._replace(wave=said.wave or "sine"), "I" if said.unit == "A" else "V"
        # A positive half wave raises the end that is not grounded, or else the upper or left one.
        nets = nets[::-1] if (nets[0] == GROUND) != (letter == "I") else nets
    if letter == "S" and said.closed is None:
        said = said._replace(closed=variant == "closed")
    model = "D" if letter == "D" else _MODELS.get(variant)
    return Element(letter, symbol.name or symbol.id, nets, said, symbol.id, symbol.ink, model)


def _taught(symbol: Symbol, kind: SymbolKind) -> Element:
    letter, pins, value, model = templates.check_template(kind)
    nets = tuple(GROUND if pin == templates.GROUND else symbol.nets[pin] for pin in pins)
    said = _said(symbol) if value is None else Value(value=value)
    if letter not in "VI":
        said = Value(value=said.value)
    nets, sensed = (nets[:2], nets[2:]) if letter in "EG" else (nets, ())
    return Element(letter, symbol.name or symbol.id, nets, said, symbol.id, symbol.ink, model, sensed)


def _sensing(
    element: Element, parts: dict[str, Element], nets: Counter[str], written: set[str], reference: str
) -> Element:
    """Find what a dependent source follows. If the drawing does not settle it, it follows nothing."""
    control: Control | None = element.said.control
    if control is None:
        return element
    if not control.of:
        # A bare name's direction is in an arrow or in signs that are not read, unless it is a node's.
        net = find_name(control.written, written) or find_name(control.written[1:], written)
        is_found = control.kind == "v" and net in nets
        return element._replace(sensed_nets=(net, reference)) if net and is_found else element
    found = [reference if name == GROUND else find_name(name, nets) for name in control.of]
    if control.kind == "v" and all(found):
        return element._replace(sensed_nets=tuple(net for net in (*found, reference)[:2] if net))
    part = parts.get(find_name(control.of[0], parts) or "")
    if part is None or len(part.nets) != 2 or len(control.of) != 1:
        return element
    return (
        element._replace(sensed_nets=part.nets)
        if control.kind == "v"
        else element._replace(sensed_part=part.name)
    )
