"""The grammar of what is written or typed beside a part: its name, its value and how it behaves."""

import re
from math import degrees, isclose, pi, sqrt
from typing import NamedTuple

from fastsketch.domains.circuits.quantities import NUMBER, PREFIX, Quantity, normalised, parse_quantity
from fastsketch.errors import InkError

MAX_LENGTH = 200
UNITS = {
    "resistor": "Ω",
    "capacitor": "F",
    "inductor": "H",
    "battery": "V",
    "voltage-source": "V",
    "ac-source": "V",
    "current-source": "A",
    "dependent-voltage-source": "",
    "dependent-current-source": "",
}
"""The parts that need a value, each with its unit. A gain has none."""

_NAME = re.compile(r"(?![Ωμ℧])[^\W\d_]\w{0,15}[-+']?")
_PART_NUMBER = re.compile(r"[1-3][NnS][A-Z]?[0-9]{3,4}[A-Z]?")
_FACTOR = rf"(?P<factor>[-+]? ?(?:{NUMBER}(?:/{NUMBER})? ?(?:{PREFIX})?[VA]??)?) ?\*? ?"
_STEP = re.compile(r"(?P<level>.*?) ?\*? ?u\(t\) ?(?P<unit>m?[VA])?")
_WAVE = re.compile(rf"{_FACTOR}(?P<shape>sin|cos) ?(?P<angle>.+?) ?(?P<unit>[mkμu]?[VA])?")
_ANGLE = re.compile(
    rf"(?:[ωw]|(?P<rate>(?:(?:(?>{NUMBER})(?:{PREFIX})?|π|pi) ?\*? ?){{0,3}}?)) ?\*? ?t"
    rf"(?: ?(?P<phase>[-+] ?{NUMBER}) ?(?P<degrees>°|deg)?)?"
)
_TONE = re.compile(
    rf"(?P<level>.*?) ?(?P<measure>(?i:rms|p-?p|pk|peak|dc|ac))?(?: ?∠ ?(?P<phase>[-+]?{NUMBER})°?)?"
    rf"(?:(?:^| ?[@;] ?|,? (?:at )?|(?<=[VA]),?)(?P<frequency>{NUMBER} ?(?:{PREFIX})?(?i:hz)))?"
)
_CONTROL = re.compile(
    rf"(?P<gain>[-+]? ?(?:{NUMBER}(?:/{NUMBER})? ?(?:{PREFIX})?)?) ?\*? ?"
    r"(?P<control>(?P<kind>[vViI])(?: ?\((?P<of>[^(),]+(?:,[^(),]+)?)\)|\w*))"
)


class Control(NamedTuple):
    """What a dependent source follows."""

    kind: str
    """`v` or `i`."""
    of: tuple[str, ...]
    """The part or nets in the brackets of `v(a,b)` or `i(R1)`; empty for a bare name such as `vx`."""
    written: str


class Value(NamedTuple):
    """What a label says. What it leaves unsaid is None."""

    name: str | None = None
    value: float | None = None
    """In SI units: a resistance, a gain, a wave's amplitude and so on."""
    unit: str = ""
    """As written, without its prefix."""
    wave: str | None = None
    """`sine`, or `step` for a source that is off before time 0."""
    frequency: float | None = None
    """In hertz."""
    phase: float = 0.0
    """Of the sine, in degrees."""
    control: Control | None = None
    closed: bool | None = None
    """A switch's state, if it is given in words."""
    time: float | None = None
    """When a switch changes over, in seconds."""


def parse_value(text: str, label: str | None = None) -> Value:
    """Read the label of a part, in the light of what the part is.

    >>> parse_value("R1 = 4k7", "resistor")[:2]
    ('R1', 4700.0)

    Raises
    ------
    InkError
        If the text is ambiguous or does not suit the part. The message gives the cause.
    """
    try:
        if len(text) > MAX_LENGTH:
            raise InkError(f"it has more than {MAX_LENGTH} characters")
        return _named(normalised(text), label)
    except InkError as error:
        raise InkError(f"cannot read {text[:40]!r}: {error}") from None


def _named(text: str, label: str | None) -> Value:
    if label == "switch" and (timed := re.fullmatch(r"(?:(.+?),? )??t ?= ?(.+?)[-+]?", text)):
        seconds = _in_unit(parse_quantity(timed[2]), "s")
        if seconds < 0:
            raise InkError("a simulation starts at t=0")
        return (_named(timed[1], label) if timed[1] else Value())._replace(time=seconds)
    first, *rest = re.split(r" ?[=:] ?", text)
    if not rest:
        word, _, tail = first.partition(" ")
        if _NAME.fullmatch(word) and not _says_something(first, label):
            first, rest = word, [tail] if tail else []
        else:
            return _unnamed(first, label)
    name = first if _NAME.fullmatch(first) else None
    values = [_unnamed(piece, label) for piece in (rest if name else [first, *rest])] or [Value()]
    if not all(isclose(other.value or 0, values[-1].value or 0, rel_tol=0.02) for other in values):
        raise InkError("its sides are not equal")
    if name == "β":
        name = None
    return values[-1]._replace(name=name or values[-1].name)


def _says_something(text: str, label: str | None) -> bool:
    """Tell the few values that start with a letter from names."""
    if label == "switch":
        return text.lower() in ("open", "closed", "on", "off")
    if label and label.startswith("dependent"):
        return bool(_CONTROL.fullmatch(text))
    return text.startswith(("sin", "cos"))


def _unnamed(text: str, label: str | None) -> Value:
    if not text:
        raise InkError("a name or a value is missing")
    if label in ("diode", "bjt", "fet") and _PART_NUMBER.fullmatch(text):
        return Value()
    if label == "switch":
        if not _says_something(text, label):
            raise InkError("a switch takes open, closed, or a time such as t=1ms")
        return Value(closed=text.lower() in ("closed", "on"))
    if label in ("diode", "fet", "ground"):
        raise InkError(f"a {label} takes a name and no value")
    if label and label.startswith("dependent"):
        return _dependent(text)
    if label in ("bjt", "op-amp"):
        return _positive(_in_unit(parse_quantity(text), ""), "", "gain")
    if label in ("resistor", "capacitor", "inductor"):
        return _passive(parse_quantity(text), label)
    found = _source(text)
    if label in UNITS and (label, found.unit) != ("ac-source", "A"):
        _in_unit(Quantity(0, found.unit), UNITS[label])
    return found


def _in_unit(quantity: Quantity, unit: str) -> float:
    if quantity.unit not in ("", unit):
        raise InkError(f"it is in {quantity.unit}, and this needs {unit or 'a plain number'}")
    return quantity.value


def _positive(value: float, unit: str, what: str) -> Value:
    if value <= 0:
        raise InkError(f"a {what} must be above zero")
    return Value(value=value, unit=unit)


def _passive(quantity: Quantity, label: str) -> Value:
    if label == "resistor" and quantity.unit == "S" and quantity.value:
        quantity = Quantity(1 / quantity.value, "Ω")
    value = _in_unit(quantity, UNITS[label])
    if label == "resistor" and value == 0:
        return Value(value=0.0, unit=quantity.unit)
    return _positive(value, quantity.unit, f"{label}'s value")


def _factor(text: str, unit: str = "") -> Quantity:
    """Read a multiplier, which may be a bare sign or nothing at all."""
    text = text.strip()
    return parse_quantity(f"{text}{'1' if text in ('', '+', '-') else ''}{unit}")


def _dependent(text: str) -> Value:
    found = _CONTROL.fullmatch(text)
    if not found:
        try:
            return Value(value=parse_quantity(text).value)
        except InkError:
            raise InkError("write a gain and what it multiplies, as in 2*v(a,b) or 50*i(R1)") from None
    of = tuple(name.strip() for name in found["of"].split(",")) if found["of"] else ()
    control = Control(found["kind"].lower(), of, found["control"])
    if control.kind == "i" and len(of) > 1:
        raise InkError("a current is that of one part, as in i(R1)")
    return Value(value=_factor(found["gain"]).value, control=control)


def _source(text: str) -> Value:
    if step := _STEP.fullmatch(text):
        if _NAME.fullmatch(step["level"]):
            return Value(step["level"], wave="step")
        return Value(None, *_factor(step["level"], step["unit"] or ""), wave="step")
    if wave := _WAVE.fullmatch(text):
        return _sinusoid(wave)
    tone = _TONE.fullmatch(text)
    assert tone, "every part of the pattern is optional"
    frequency = parse_quantity(tone["frequency"]).value if tone["frequency"] else None
    if frequency == 0:
        raise InkError("a frequency must be above zero")
    if frequency and not tone["level"]:
        return Value(wave="sine", frequency=frequency)
    level, unit = parse_quantity(tone["level"])
    measure = (tone["measure"] or "").lower().replace("-", "")
    if measure == "ac":
        raise InkError("AC could be peak or RMS; write Vpk or Vrms")
    if measure == "dc" and frequency:
        raise InkError("DC has no frequency")
    is_wave = frequency or tone["phase"] or measure not in ("", "dc")
    level *= {"rms": sqrt(2), "pp": 0.5}.get(measure, 1)
    phase = parse_quantity(tone["phase"] or "0").value
    return Value(None, level, unit, "sine" if is_wave else None, frequency, phase)


def _sinusoid(wave: re.Match[str]) -> Value:
    angle = _ANGLE.fullmatch(wave["angle"].removeprefix("(").removesuffix(")").strip())
    if not angle:
        raise InkError("write a wave as in 5sin(100t), 5cos(2π50t+30°) or 5V 50Hz")
    frequency = None
    if angle["rate"] is not None:
        frequency = 1 / (2 * pi)
        for factor in re.findall(rf"π|pi|{NUMBER}(?:(?!pi)(?:{PREFIX}))?", angle["rate"]):
            frequency *= pi if factor in ("π", "pi") else parse_quantity(factor).value
        if frequency == 0:
            raise InkError("a frequency must be above zero")
    phase = parse_quantity(angle["phase"] or "0").value
    if not angle["degrees"]:
        if abs(phase) > 2 * pi:
            raise InkError("the phase could be in degrees or radians; write ° for degrees")
        phase = degrees(phase)
    level, unit = _factor(wave["factor"], wave["unit"] or "")
    return Value(None, level, unit, "sine", frequency, phase + 90 * (wave["shape"] == "cos"))
