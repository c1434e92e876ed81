"""Numbers with SI prefixes and units, as engineers write them."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from fastsketch.errors import InkError

NUMBER = r"(?:[0-9]+(?:[.,][0-9]+|\.)?|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?"
PREFIX = r"(?i:meg)|[fpPnNuUμmkKMGT]"
_UNIT = r"(?i:ohms?|volts?|amps?|farads?|henr(?:y|ies|ys)|hz|mhos?|sec)|[ΩRrFfHhVvAaSs℧]"
_QUANTITY = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<top>{NUMBER})(?: ?/ ?(?P<bottom>{NUMBER}))?"
    rf" ?(?P<prefix>{PREFIX})? ?(?P<unit>{_UNIT})?"
)
_INFIX = re.compile(rf"([-+]?[0-9]+)({PREFIX}|[RrΩVv])([0-9]+) ?({_UNIT})?")
_POWERS = {"f": -15, "p": -12, "n": -9, "u": -6, "μ": -6, "m": -3, "": 0, "k": 3, "meg": 6, "g": 9, "t": 12}
_UNITS = {"o": "Ω", "ω": "Ω", "r": "Ω", "℧": "S", "m": "S", "f": "F", "h": "H", "v": "V", "a": "A", "s": "s"}
_SMALLEST, _LARGEST = 1e-18, 1e15


class Quantity(NamedTuple):
    value: float
    """In SI units."""
    unit: str
    """Ω, S, F, H, V, A, Hz, s, or empty if none was written."""


def normalised(text: str) -> str:
    """Return `text` with one spelling of each sign, such as the two mus, and single spaces."""
    # Flattening would make 103 of 10³ and 11/2 of 1½.
    if re.search(r"[0-9][⁰¹²³⁴-⁹⁻¼-¾⅐-⅞]", text):
        raise InkError("write powers as 1e3 and mixed fractions as 1.5")
    flat = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–—⁄×·⋅", "---/***"))
    return " ".join(flat.split())


def parse_quantity(text: str) -> Quantity:
    """Read normalised text such as `4k7`, `4,7 kΩ` or `1/2 H`. The error gives the cause alone."""
    if infix := _INFIX.fullmatch(text):
        whole, mark, fraction, unit = infix.groups("")
        text = f"{whole}.{fraction}{mark}{unit}"
    found = _QUANTITY.fullmatch(text)
    if not found:
        raise InkError("it is not a number with a unit, such as 4k7, 2.2μF or 1/2 H")
    prefix, unit = found["prefix"] or "", _unit(found["unit"] or "")
    if prefix == "f" and not unit:
        raise InkError("f could be femto or farad; write fF or F")
    if prefix == "M" and unit in ("F", "H"):
        raise InkError(f"M{unit} could be mega, milli or micro; write m{unit} or μ{unit}")
    bottom = _decimal(found["bottom"] or "1")
    if not bottom:
        raise InkError("it divides by zero")
    exact = (_decimal(found["top"]) / bottom).scaleb(6 if prefix == "M" else _POWERS[prefix.lower()])
    if exact and not _SMALLEST <= float(exact) <= _LARGEST:
        raise InkError(f"its size is not between {_SMALLEST:g} and {_LARGEST:g}")
    return Quantity(float(-exact if found["sign"] == "-" else exact), unit)


def format_quantity(value: float, unit: str = "", digits: int = 4) -> str:
    """Write a value for people: `format_quantity(4700, "Ω")` is `4.7 kΩ`."""
    rounded = Decimal(f"{value + 0.0:.{digits}g}")
    step = rounded.adjusted() // 3 if rounded else 0
    if not -5 <= step <= 4:
        return f"{value:.{digits}g} {unit}".strip()
    prefix = "fpnμm kMGT"[step + 5].strip()
    return f"{rounded.scaleb(-3 * step).normalize():f}{' ' if unit else ''}{prefix}{unit}"


def _decimal(digits: str) -> Decimal:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", digits):
        raise InkError(f"the comma could mean {digits.replace(',', '')} or {digits.replace(',', '.')}")
    return Decimal(digits.replace(",", "."))


def _unit(written: str) -> str:
    if written.lower() == "hz":
        return "Hz"
    return written if written in ("", "S") else _UNITS[written[0].lower()]
