"""The tidy schematic as CircuiTikZ: a whole LaTeX document, or the figure alone."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from fastsketch.diagram import Diagram
from fastsketch.formats.writing import Writer, has_pins
from fastsketch.ink.strokes import Point

if TYPE_CHECKING:
    from fastsketch.domains.circuits.schematic.parts import Part

_CENTIMETRES = 0.5
"""One grid step."""
# Each is drawn from its first pin to its second.
_BIPOLES = {
    "resistor": "R",
    "capacitor": "C",
    "inductor": "L",
    "switch": "nos",
    "closed": "ncs",
    "ac-source": "sV",
    "battery": "battery",
    "voltage-source": "V",
    "dependent-voltage-source": "cV",
    "current-source": "I",
    "dependent-current-source": "cI",
    "diode": "D",
}
# The node, its anchors in the order of the pins, and whether the package puts the first pin below.
_NODES = {
    "npn": ("npn", "C B E", False),
    "pnp": ("pnp", "C B E", True),
    "n-jfet": ("njfet", "D G S", False),
    "p-jfet": ("pjfet", "D G S", True),
    "n-mosfet": ("nmos", "D G S", False),
    "p-mosfet": ("pmos", "D G S", True),
    "op-amp": ("op amp", "+ - out", True),
}
_USUAL_VARIANTS = {"bjt": "npn", "fet": "n-jfet"}
_DOCUMENT = r"""\documentclass{article}
\usepackage[%s]{geometry}
\usepackage{circuitikz}
\pagestyle{empty}
\begin{document}
\centering\vspace*{\fill}
%s
\vspace*{\fill}
\end{document}
"""
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"${sign}$" for sign in "<>|-+"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "°": r"$^\circ$",
    "∠": r"$\angle$",
    "*": r"$\cdot$",
    "−": "$-$",
    **{
        letter: f"$\\{name.title() if letter.isupper() else name.lower()}$"
        for letter in "αβγδεθλμπρστφψωΓΔΘΛΠΣΦΨΩ"
        for name in [unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")]
    },
}


def write(diagram: Diagram, *, style: str = "us", document: bool = True) -> str:
    from fastsketch.domains.circuits.tidy import schematic

    drawn = schematic(diagram, style)
    (left, top), (wide, high) = drawn.frame()

    def at(point: Point) -> str:
        x, y = (point[0] - left) * _CENTIMETRES, (top + high - point[1]) * _CENTIMETRES
        return f"({round(x, 3) + 0.0:g},{round(y, 3) + 0.0:g})"

    lines = [line for number, part in enumerate(drawn.parts, 1) for line in _part(part, f"P{number}", at)]
    if any(part.symbol.label == "fet" for part in drawn.parts):
        lines.insert(0, "\\ctikzset{tripoles/mos style/arrows}")
    lines += [f"\\draw {' -- '.join(map(at, corners))};" for _, corners in drawn.wires]
    lines += [f"\\draw {at(cell)} node[circ] {{}};" for cell in drawn.junctions]
    lines += [
        f"\\draw {at(tag.at)} node[ocirc] {{}} {at(tag.caption.center)} node {{{_name(tag.net)}}};"
        for tag in drawn.tags
    ]
    for part in drawn.parts:
        for _, _, text, side, edge in drawn.captions[part.symbol.id]:
            anchor = ("", "[right, inner sep=0]", "[left, inner sep=0]")[side]
            lines.append(
                f"\\node{anchor} at {at(edge)} {{{(_name if text == part.symbol.name else _text)(text)}}};"
            )
    if style == "iec":
        lines += [line for part in drawn.parts for line in _direction(part, at)]
    options = "european, american inductors" if style == "iec" else "american, cute inductors"
    figure = "\n".join(
        [f"\\begin{{circuitikz}}[{options}]", *(f"  {line}" for line in lines), "\\end{circuitikz}"]
    )
    if not document:
        return figure + "\n"
    page = f"paperwidth={wide * _CENTIMETRES:g}cm, paperheight={high * _CENTIMETRES:g}cm, margin=0cm"
    return _DOCUMENT % (page, figure)


def _part(part: Part, node: str, at: Callable[[Point], str]) -> Iterator[str]:
    symbol, ends = part.symbol, [at(part.terminal(pin)) for pin in range(len(part.ends))]
    if not part.is_standard:
        yield from (f"\\draw {' -- '.join(map(at, (line + part.at).tolist()))};" for line in part.lines)
    elif symbol.label == "ground":
        yield f"\\draw {ends[0]} node[ground, rotate={(90 - 90 * part.turns) % 360}] {{}};"
    elif symbol.label in _BIPOLES:
        yield f"\\draw {ends[0]} to[{_BIPOLES.get(symbol.variant or '', _BIPOLES[symbol.label])}] {ends[1]};"
    else:
        shape, anchors, is_flipped = (
            _NODES.get(symbol.variant or "") or _NODES[_USUAL_VARIANTS.get(symbol.label, symbol.label)]
        )
        flip = ", yscale=-1" * (is_flipped != bool(part.geometry.parameters.get("flip_y")))
        # A transistor's node stands on the line through its collector and emitter.
        first, last = part.terminal(0), part.terminal(2)
        center = part.at if shape == "op amp" else ((first[0] + last[0]) / 2, (first[1] + last[1]) / 2)
        yield f"\\node[{shape}, rotate={-90 * part.turns % 360}{flip}] ({node}) at {at(center)} {{}};"
        for anchor, end, exit in zip(anchors.split(), ends, part.exits, strict=True):
            yield f"\\draw ({node}.{anchor}) {'-|' if exit % 2 else '|-'} {end};"


def _direction(part: Part, at: Callable[[Point], str]) -> Iterator[str]:
    """The package's IEC sources look the same either way round, so they need a mark."""
    (x, y), (i, j) = part.at, part.ends[0] if part.ends else (0, 0)
    if part.is_standard and part.symbol.label.endswith("voltage-source"):
        yield f"\\node at {at((x + 0.65 * i + 0.3 * j, y + 0.65 * j - 0.3 * i))} {{$+$}};"
    elif part.is_standard and part.symbol.label.endswith("current-source"):
        head = at((x - 0.75 * i, y - 0.75 * j))
        yield f"\\node[currarrow, rotate={-90 * part.turns % 360}] at {head} {{}};"


def _text(text: str) -> str:
    def plain(letter: str) -> str:
        base = unicodedata.normalize("NFKD", letter)[0]
        return _ESCAPES.get(base) or (base if " " <= base <= "~" else "?")

    return "".join(map(plain, text))


def _name(name: str) -> str:
    """Set R1 and Vout with a subscript, as a textbook does."""
    found = re.fullmatch(r"([A-Za-z])_?([0-9]+)|([RCLVIvi])_?([A-Za-z0-9]{1,3})", name)
    return f"${name[0]}_\\mathrm{{{found[2] or found[4]}}}$" if found else _text(name)


WRITER = Writer("CircuiTikZ", (".tex",), write, has_pins)
