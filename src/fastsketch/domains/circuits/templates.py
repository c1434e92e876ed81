"""The SPICE line of a taught part. It is rebuilt from known words, so it can never be a command."""

import re
from typing import NamedTuple

from fastsketch.diagram import SymbolKind
from fastsketch.domains.circuits.quantities import normalised, parse_quantity
from fastsketch.errors import InkError

GROUND = -1
VALUE = "{value}"
# Element letter: how many nodes it takes, and the models that may follow them in place of numbers.
_ELEMENTS = {
    **dict.fromkeys("RCLVI", (2, ())),
    **dict.fromkeys("EG", (4, ())),
    "D": (2, ("D",)),
    "Q": (3, ("NPN", "PNP")),
    "J": (3, ("NJF", "PJF")),
    "M": (3, ("NMOS", "PMOS")),
}


class Template(NamedTuple):
    letter: str
    pins: tuple[int, ...]
    """For each node, the index of its pin, or `GROUND`."""
    value: float | None = None
    """None if it is the value given to the part, or if the element takes a model."""
    model: str | None = None


def check_template(kind: SymbolKind) -> Template:
    """Parse `kind.spice`, a line such as `R{name} {a} {b} {value}` or `D{name} {0} {1} D`.

    Raises
    ------
    InkError
        If it is anything but one element with its nodes and a value or a built-in model.
    """
    try:
        return _parsed(kind.spice or "", kind.pins)
    except InkError as error:
        raise InkError(f"the SPICE line of {kind.label!r} cannot be used: {error}") from None


def _parsed(line: str, pins: tuple[str, ...]) -> Template:
    if len(line) > 200 or not line.isprintable():
        raise InkError("it must be one line of at most 200 characters")
    head, *words = re.findall(r"(?:\{[^{}]*\}|\S)+", normalised(line)) or [""]
    letter = head[:1].upper()
    if letter not in _ELEMENTS or not re.fullmatch(r"\w*(\{name\})?", head):
        raise InkError(f"it must start with one of {' '.join(_ELEMENTS)} and {{name}}, as in R{{name}}")
    count, models = _ELEMENTS[letter]
    places = {"0": GROUND} | {f"{{{key}}}": at for at, pin in enumerate(pins) for key in (at, pin)}
    if letter == "M" and len(words) == 5 and words[3] == words[2]:
        del words[3]
    if letter in "VI" and len(words) == 4 and words[2].upper() == "DC":
        del words[2]
    if len(words) != count + 1 or not all(word in places for word in words[:count]):
        nodes = " ".join(["0", *(f"{{{pin}}}" for pin in pins)])
        raise InkError(
            f"{letter} takes {count} nodes (of {nodes}) and then one {'model' if models else 'value'}"
        )
    template, last = Template(letter, tuple(places[word] for word in words[:count])), words[-1]
    if not models:
        return template if last == VALUE else template._replace(value=parse_quantity(last).value)
    if last.upper() not in models:
        raise InkError(f"the model of {letter} is {' or '.join(models)}")
    return template._replace(model=last.upper())
