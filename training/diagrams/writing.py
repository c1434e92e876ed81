"""Handwriting to set among generated diagrams, composed from real characters and words."""

from collections import defaultdict
from functools import cache
from unicodedata import normalize

import numpy as np

from training.corpus import load, strokes_of
from training.diagrams.drawing import Dice, Path, arc, as_path, bounds, path

Block = list[Path]
"""Strokes about the origin, in lines of height 1."""
_SMALL, _HANGING = set("acemnorsuvwxz+="), set("gjpqyμ")
_PLAIN = {
    "-": [path(0, 0.5)],
    ".": [path(0.45j, 0.03 + 0.47j)],
    "<": [path(0.5 - 0.3j, 0, 0.5 + 0.3j)],
    ">": [path(-0.3j, 0.5, 0.3j)],
    "[": [path(0.3 - 0.6j, -0.6j, 0.6j, 0.3 + 0.6j)],
    "]": [path(-0.6j, 0.3 - 0.6j, 0.3 + 0.6j, 0.6j)],
}


def fitted(strokes: list[Path], height: float = 1.0) -> Block:
    center, size = bounds(strokes)
    return [(stroke - center) * (height / (size.imag or size.real or 1)) for stroke in strokes]


@cache
def _samples(*sets: str) -> dict[str, list[Block]]:
    found = defaultdict(list)
    for sample in (sample for name in sets for sample in load(name, "train")):
        block = fitted([as_path(stroke) for stroke in strokes_of(sample)])
        thinned = [s[np.linspace(0, len(s) - 1, min(len(s), 60)).astype(int)] for s in block]
        if sample["label"] == "word" or bounds(block)[1].real < 2.5:
            found["word" if sample["label"] == "word" else normalize("NFKC", sample["text"])].append(thinned)
    return found


def _line(dice: Dice, text: str) -> Block:
    """Write `text`; `_` makes the next character a subscript, and `@` stands for a real word."""
    glyphs = _samples("unipen-characters", "uji-characters", "detexify", "words")
    strokes, x, lowered, gap = [], 0.0, False, dice.uniform(0.05, 0.4)
    for character in text:
        if character in " _":
            x, lowered = x + 0.5 * (character == " "), character == "_"
            continue
        glyph = _PLAIN.get(character) or dice.choice(glyphs["word" if character == "@" else character])
        scale = dice.factor(0.1) * (0.6 if character in _SMALL else 1) * (0.6 if lowered else 1)
        y = 0.45 if lowered or character in _HANGING else 0.2 * (character in _SMALL)
        center, size = bounds(glyph)
        shift = complex(x + scale * (size.real / 2 - center.real), y + dice.gauss(0, 0.06))
        strokes += [stroke * scale + shift for stroke in glyph]
        x, lowered = x + scale * size.real + gap, False
    return strokes


def block(dice: Dice, lines: list[str]) -> Block:
    strokes = [s + 1.5j * row for row, text in enumerate(lines) for s in _line(dice, text)]
    center = bounds(strokes)[0]
    return [stroke - center for stroke in strokes]


def _number(dice: Dice) -> str:
    return dice.choice(("%d", "%d", "%d0", "%d00", "%d.5", ".%d", "1/%d", "4.%d", "1%d")) % dice.randint(1, 9)


def circuit_label(dice: Dice) -> Block:
    name = dice.choice("RRRCLVVIivZQDM") + dice.choice(("", "_", "_")) + dice.choice("1234LsoxinaBCfe0")
    value = _number(dice) + dice.choice(
        ("Ω", "Ω", "kΩ", " Ω", "k", "V", "V", "A", "mA", "μF", "F", "H", "mH", "M")
    )
    texts = [
        name,
        value,
        f"{name}={value}",
        dice.choice("abcABRCLVivZ12"),
        "@",
        f"t={_number(dice)}",
        "V_i_n",
        "@ @",
    ]
    label = block(dice, dice.choices(texts, [5, 7, 1, 3, 0.6, 0.3, 0.4, 0.2]))
    size, style = bounds(label)[1], dice.random()
    rule = path(-0.5, dice.scatter(0.03), 0.5) * size.real
    if style < 0.05:
        top, bottom = (
            block(dice, [dice.choice(("1", "1", "3", "2", "4", "5", "R", "jwC"))]) for _ in range(2)
        )
        rule = path(-0.5, 0.5) * (bounds(bottom)[1].real + dice.uniform(0.2, 0.7))
        unit = [s + rule[1] + 0.7 for s in block(dice, [dice.choice("ΩFHAV")])]
        return [*(s * 0.8 - 0.6j for s in top), rule, *(s * 0.8 + 0.6j for s in bottom), *unit]
    if style < 0.08:
        return [*label, rule + 1j * (size.imag / 2 + 0.15)]
    if style < 0.11 and size.real < 2:
        return [*label, path(*rule, rule[-1] - 0.3 - 0.2j) - 1j * (size.imag / 2 + 0.25)]
    if style < 0.13:
        corners = (size + 0.6 + 0.6j) / 2
        return [*label, path(-corners, corners.conjugate(), corners, -corners.conjugate(), -corners)]
    if style < 0.18 and size.real < 1:
        return [*label, arc(0, 0.85, dice.uniform(0, 7), 1.05 * dice.sign())]
    return label


def shape_label(dice: Dice) -> Block:
    def line() -> str:
        a, b = dice.choices("ijnkxyNABTFS", k=2)
        formulas = (
            f"{a}={b}+{_number(dice)}",
            f"{a}<{b}",
            f"{a}>=0",
            f"@ {a}",
            f"T[{a}]={b}",
            f"f({a})",
            f"{a}-{b}",
        )
        return dice.choice(("@", "@", "@ @", dice.choice(formulas), dice.choice(formulas)))

    return block(dice, [line() for _ in range(dice.choice((1, 1, 1, 2, 2, 3)))])


@cache
def doodles() -> list[Block]:
    inks = ([as_path(s) for s in strokes_of(doodle)] for doodle in load("quickdraw-doodles", "train"))
    return [fitted(ink) for ink in inks if 2 < len(ink) < 16]


def branch_label(dice: Dice) -> Block:
    return block(
        dice, [dice.choice(("Y", "N", "0", "1", "O", "yes", "no", "No", "YES", "NO", "T", "F", "@", "@"))]
    )
