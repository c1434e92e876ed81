"""What people write on circuits, and how often: the prior under which handwriting is read."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from fastsketch.domains.circuits.names import SUPPLY
from fastsketch.domains.circuits.values import UNITS
from fastsketch.ink.strokes import Stroke
from fastsketch.text.alphabet import ALPHABET, BLANK
from fastsketch.text.blocks import by_ink
from fastsketch.text.decoding import ink_chances
from fastsketch.text.grouping import LONGEST
from fastsketch.text.network import Frames, network
from fastsketch.text.views import views

Role = tuple[str, str]
"""`value` or `name` with the label of the part, or NODE, or LOOSE."""
NODE = ("name", "wire")
LOOSE = ("note", "")
"""A current, a voltage across a part, or a value of something that is not drawn."""
REMARK = 3e-4
"""The weight of ink that reads as no label at all. A value with its unit, beside its part, weighs 1."""

# The share of each character's chance that goes to one that looks like it and is commoner in circuits.
LOOKS_LIKE = {
    "l1": 0.8, "|1": 1, "I1": 0.3, "/1": 0.05, "(1": 0.1, ")1": 0.1, "O0": 0.8, "o0": 0.15, "D0": 0.05,
    "S5": 0.3, "s5": 0.1, "Z2": 0.2, "z2": 0.4, "b6": 0.1, "G6": 0.2, "g9": 0.5, "q9": 0.3, "y4": 0.3,
    "Kk": 1, "hk": 0.2, "UV": 0.7, "uV": 0.1, "rV": 0.05, "YV": 0.2, "fF": 0.2, "Pp": 0.4, "Mμ": 0.05,
    "Mm": 0.05, "nΩ": 0.1, "rΩ": 0.05, "πΩ": 0.1, "ΔA": 0.7, "_-": 0.5, ",.": 0.1,
}  # fmt: skip
PREFIXES = {
    "Ω": {"": 1, "k": 1, "M": 0.3, "Meg": 0.3, "m": 0.01},
    "F": {"": 0.7, "μ": 1, "u": 0.5, "n": 0.5, "p": 0.5, "m": 0.15},
    "H": {"": 1, "m": 1, "μ": 0.3, "u": 0.15, "n": 0.03},
    "V": {"": 1, "m": 0.15, "k": 0.01, "μ": 0.01},
    "A": {"": 1, "m": 0.7, "μ": 0.1, "u": 0.05},
}
INITIALS = {
    "R": ("resistor",), "C": ("capacitor",), "L": ("inductor",), "Z": ("resistor", "capacitor", "inductor"),
    "V": ("voltage-source", "battery", "ac-source"), "E": ("voltage-source", "battery", "ac-source"),
    "I": ("current-source",), "D": ("diode",), "Q": ("bjt", "fet"), "T": ("bjt", "fet"), "M": ("fet",),
    "S": ("switch",), "U": ("op-amp",),
}  # fmt: skip
SOURCES = (*INITIALS["V"], *INITIALS["I"])
DEPENDENT = ("dependent-voltage-source", "dependent-current-source")

_SUBSCRIPT = r"(?:[1-9][0-9]?|[0A-Za-z]|[A-Za-z][1-9]|(?i:in|out|eq|th|oc|sc|ref|load|[bcegds]{2}|a[bc]))?"
_COMMON_SUBSCRIPT = re.compile(r"[1-4oLsSfabBCDE]?|[a-z]{2,}|([A-Z])\1")
_NAME = rf"[RCLZVEIDQTMSUvirc]{_SUBSCRIPT}"
_WHOLE = r"(?:0|[1-9][0-9]{0,5})"
_AMOUNT = rf"{_WHOLE}/[1-9][0-9]{{0,3}}|{_WHOLE}?[.,][0-9]{{1,4}}|{_WHOLE}"
_VALUE = re.compile(
    rf"(?:(?P<name>{_NAME})=)?(?P<sign>[-+]?)(?P<amount>{_AMOUNT})"
    rf"(?:(?P<prefix>Meg|[kMmμunp]?)|(?P<infix>[kMμunpR])[1-9][0-9]?)(?P<unit>[ΩRFHVvA]?|[oO]hms?)"
)
_WAVE = re.compile(
    rf"(?:{_NAME}(?:\(t\))?=)?-?(?:(?:{_AMOUNT})?(?:sin|cos)\(?(?:[0-9π]{{0,6}}|w)t\)?|(?:{_AMOUNT}|[VI])u\(t\))[VA]?"
    rf"|(?:{_AMOUNT})m?V(?:rms|pp|pk|DC|dc|(?:rms)?,?(?:{_AMOUNT})[kM]?H[zZ])"
)
_GAIN = re.compile(rf"-?(?:{_AMOUNT})[VvIi]{_SUBSCRIPT}")
_NOTE = re.compile(rf"[-+]|[VvIi]{_SUBSCRIPT}(?:[-+]|\(t\))?|(?:[Pt]|{_NAME})(?:[<>]=?|=)(?:0[-+]?|{_NAME})")


class Reading(NamedTuple):
    """What some ink may say."""

    texts: Mapping[Role, Mapping[str, float]]
    """For each role that it could play, the weight of each text: its chance by the ink, times its prior."""
    weights: Mapping[Role, float]
    """The sum of each role's texts."""

    @property
    def sense(self) -> float:
        return max(self.weights.values(), default=0)


@by_ink
def read_label(ink: Sequence[Stroke]) -> Reading:
    chances: dict[str, float] = defaultdict(float)
    arrangements = views(ink) if len(ink) <= LONGEST else []
    for strokes in arrangements:
        frames = np.log(np.exp(network().frames(strokes)) @ _confusions() + np.float32(1e-30))
        for text, chance in ink_chances(frames).items():
            chances[text] += chance / len(arrangements)
    return weighed(chances)


def weighed(chances: Mapping[str, float]) -> Reading:
    texts: dict[Role, dict[str, float]] = {}
    for text, chance in chances.items():
        for role, prior in roles(text).items():
            texts.setdefault(role, {})[text] = chance * prior
    return Reading(texts, {role: sum(each.values()) for role, each in texts.items()})


@cache
def _confusions() -> Frames:
    shares = np.zeros((BLANK + 1, BLANK + 1), np.float32)
    for pair, share in LOOKS_LIKE.items():
        shares[ALPHABET.index(pair[0]), ALPHABET.index(pair[1])] = share
    shares[ALPHABET.index(" "), BLANK] = 1
    return shares + np.diag(1 - shares.sum(axis=1))


@lru_cache(maxsize=1 << 15)
def roles(text: str) -> dict[Role, float]:
    """Return how usual a text, with no spaces, is in each role."""
    found: dict[Role, float] = {}
    if value := _VALUE.fullmatch(text):
        found |= _value_roles(value)
    elif re.fullmatch(_NAME, text):
        found |= _name_roles(text)
    elif _WAVE.fullmatch(text):
        found |= {("value", label): 1.0 for label in SOURCES}
    elif re.fullmatch(r"[12]N[0-9]{3,4}", text):
        found |= {("value", label): 1.0 for label in ("diode", "bjt", "fet")}
    if _GAIN.fullmatch(text):
        found |= {("value", label): 0.2 for label in DEPENDENT}
    if re.fullmatch(r"t=0|t=[1-9][0-9]*m?s|open|closed", text):
        found["value", "switch"] = 1.0
    if re.fullmatch(r"[a-eA-E]|(?i:in|out|gnd)", text):
        found[NODE] = 0.2 if text != "A" else 0.05
    if _NOTE.fullmatch(text):
        found[LOOSE] = 0.2 if len(text) > 1 or text in "i+-" else 0.05
    return found


def _name_roles(name: str) -> dict[Role, float]:
    usual = (0.5 if len(name) > 1 else 0.15) * (1 if name[0] in "RCLVI" else 0.5)
    usual *= 1 if _COMMON_SUBSCRIPT.fullmatch(name[1:]) else 0.3
    # A source's name has to outweigh the same text as a note of a voltage or a current.
    found = {("name", label): usual * (3 if label in SOURCES else 1) for label in INITIALS[name[0].upper()]}
    if name[0] in "Vv" and len(name) > 1:
        # A voltage named after a part is the one across it.
        found[NODE] = 1.0 if SUPPLY.fullmatch(name) else 0.0 if name[1] in "RLC" else 0.4
    return {role: weight for role, weight in found.items() if weight} | {LOOSE: 0.02 * usual}


def _value_roles(value: re.Match[str]) -> dict[Role, float]:
    name, sign, amount, prefix, infix, unit = value.groups("")
    digits = [part.strip("0") for part in re.split("[/.,]", amount)]
    usual = (
        0.3 ** max(len("".join(digits)) - 2, 0)
        * (0.03 if amount == "0" else 1)
        * (0.3 if "," in amount else 1)
    )
    usual *= (
        (0.1 if infix else 1) * (0.5 if unit == "v" else 1) * (0.05 if sign == "+" else 0.3 if sign else 1)
    )
    usual *= 0.1 if unit == "R" else 1
    prefix, unit = prefix or infix.strip("R"), unit.upper() if unit in "ΩFHVvA" else "Ω"
    found: dict[Role, float] = {}
    for label, wanted in UNITS.items():
        if wanted and unit in (wanted, "") and (not sign or label in SOURCES):
            has_unit = 1 if unit else 0.4 if prefix and label not in SOURCES else 0.03
            is_named_so = 1 if not name or label in INITIALS[name[0].upper()] else 0.02
            if weight := usual * has_unit * is_named_so * PREFIXES[wanted].get(prefix, 0):
                found["value", label] = weight
    if found:
        found[LOOSE] = max(found.values()) * (0.025 if name else 0.015 if unit in "VA" else 0.003)
    if unit == "V" and not prefix:
        found[NODE] = 1.0 if sign or SUPPLY.fullmatch(name) else 0.1 * usual
    elif value[0] in "123456789" and len(amount) == 1:
        found[NODE] = 0.02
    return found
