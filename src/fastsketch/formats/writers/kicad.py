"""The tidy schematic as a KiCad 8 sheet, with its symbols embedded. KiCad joins what touches exactly."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count, pairwise
from typing import TYPE_CHECKING
from uuid import NAMESPACE_OID, uuid5

from fastsketch.diagram import Diagram
from fastsketch.formats.writing import Writer, has_pins
from fastsketch.ink.strokes import Point

if TYPE_CHECKING:
    from fastsketch.domains.circuits.schematic.parts import Part
    from fastsketch.domains.circuits.tidy import Schematic

_MILLIMETRES = 2.54
"""One grid step."""
_FONT = "(font (size 1.524 1.524))"
_STROKE = "(stroke (width 0) (type default))"
# Room for the sheet's frame and title block, in grid steps.
_BORDER, _TITLE_BLOCK = 4, 16


def write(diagram: Diagram, *, style: str = "us") -> str:
    from fastsketch.domains.circuits.tidy import schematic

    return _Sheet(diagram, schematic(diagram, style)).text()


class _Sheet:
    def __init__(self, diagram: Diagram, drawn: Schematic) -> None:
        self.kinds, self.drawn = diagram.domain.kinds, drawn
        self.corner, self.size = drawn.frame()
        # The same drawing gives the same file, so that it can be kept under version control.
        self.root = uuid5(NAMESPACE_OID, repr([part.at for part in drawn.parts]))
        self._serials = count()
        self._library: dict[str, str] = {}
        self._references = {part.symbol.name for part in drawn.parts}

    def text(self) -> str:
        items = [self._symbol(part, number) for number, part in enumerate(self.drawn.parts, 1)]
        items += [
            f"(wire (pts (xy {self._at(a)}) (xy {self._at(b)})) {_STROKE} {self._uuid()})"
            for _, corners in self.drawn.wires
            for a, b in pairwise(corners)
        ]
        items += [
            f"(junction (at {self._at(cell)}) (diameter 0) (color 0 0 0 0) {self._uuid()})"
            for cell in self.drawn.junctions
        ]
        items += [
            f"(label {_quoted('GND' if net == '0' else net)} (at {self._at(cell)} 0)"
            f" (effects {_FONT} (justify left bottom)) {self._uuid()})"
            for net, cell, _ in self.drawn.tags
        ]
        wide, high = self.size[0] + 2 * _BORDER, self.size[1] + _BORDER + _TITLE_BLOCK
        paper = '"A4"' if wide <= 116 and high <= 82 else f'"User" {_mm(max(wide, 60))} {_mm(high)}'
        library = "".join(f"\n    {body.replace('@', name)}" for body, name in self._library.items())
        head = [
            f'(kicad_sch (version 20231120) (generator "fastsketch") (uuid "{self.root}") (paper {paper})'
        ]
        tail = '(sheet_instances (path "/" (page "1")))'
        return "\n  ".join([*head, f"(lib_symbols{library})", *items, tail]) + ")\n"

    def _uuid(self) -> str:
        return f'(uuid "{uuid5(self.root, str(next(self._serials)))}")'

    def _at(self, point: Point) -> str:
        return f"{_mm(point[0] - self.corner[0] + _BORDER)} {_mm(point[1] - self.corner[1] + _BORDER)}"

    def _reference(self, name: str) -> str:
        """KiCad takes a reference that does not end in a number for one that is still to be given."""
        stem = re.sub(r"\W", "_", name)
        if stem == name and name[-1] in "0123456789":
            return name
        reference = next(f"{stem}{n}" for n in count(1) if f"{stem}{n}" not in self._references)
        self._references.add(reference)
        return reference

    def _symbol(self, part: Part, number: int) -> str:
        symbol, angle = part.symbol, -90 * part.turns % 360
        is_ground = symbol.label == "ground"
        kind = self.kinds.get(symbol.label)
        body = " ".join(_definition(part, kind.pins if kind else (), is_ground))
        stem = re.sub(r"[^A-Za-z0-9]", "-", "-".join(filter(None, (symbol.label, symbol.variant))))
        name = self._library.setdefault(body, f"{stem}-{len(self._library) + 1}")
        reference = f"#PWR{number:02}" if is_ground else self._reference(symbol.name or "X")
        captions = self.drawn.captions[symbol.id]
        value = "GND" if is_ground else captions[1].text if captions[1:] else ""
        fields = []
        for key, text, shown in (("Reference", reference, captions[:1]), ("Value", value, captions[1:])):
            # A field turns with its symbol, so a quarter turn of its own keeps it level.
            at = f"(at {self._at(shown[0].center if shown else part.at)} {angle % 180})"
            fields.append(
                f'(property "{key}" {_quoted(text)} {at} (effects {_FONT}{" (hide yes)" * (not shown)}))'
            )
        pins = [f'(pin "{pin + 1}" {self._uuid()})' for pin in range(len(part.ends))]
        instance = f'(instances (project "" (path "/{self.root}" (reference {_quoted(reference)}) (unit 1))))'
        place = f'(symbol (lib_id "fastsketch:{name}") (at {self._at(part.at)} {angle}) (unit 1)'
        return (
            "\n    ".join([f"{place} (in_bom yes) (on_board yes) {self._uuid()}", *fields, *pins, instance])
            + ")"
        )


def _definition(part: Part, pin_names: tuple[str, ...], is_ground: bool) -> Iterator[str]:
    """Yield the library symbol, with @ for its name. A library has it unturned, and with y up."""

    def at(point: Point) -> str:
        unturned = complex(*point) * (-1j) ** part.turns
        return f"{_mm(unturned.real)} {_mm(-unturned.imag)}"

    yield f'(symbol "fastsketch:@" (pin_numbers hide) (pin_names hide){" (power)" * is_ground}'
    yield "(in_bom yes) (on_board yes)"
    prefix = "#PWR" if is_ground else re.sub(r"[^A-Z]", "X", (part.symbol.name or "X")[0].upper())
    for key, text in (("Reference", prefix), ("Value", "GND" if is_ground else "")):
        yield f'(property "{key}" "{text}" (at 0 0 0) (effects {_FONT}))'
    yield '\n      (symbol "@_1_1"'
    for line in part.lines:
        points = " ".join(f"(xy {at(point)})" for point in line.tolist())
        yield f"\n        (polyline (pts {points}) {_STROKE} (fill (type none)))"
    for pin, (end, exit) in enumerate(zip(part.ends, part.exits, strict=True)):
        name = "GND" if is_ground else re.sub(r"\W", "_", pin_names[pin]) if pin < len(pin_names) else "~"
        inward = (180 - 90 * (exit - part.turns)) % 360
        yield (
            f"\n        (pin {'power_in' if is_ground else 'passive'} line (at {at(end)} {inward}) (length 0)"
            f' (name "{name}" (effects {_FONT})) (number "{pin + 1}" (effects {_FONT})))'
        )
    yield "))"


def _mm(steps: float) -> str:
    return f"{round(steps * _MILLIMETRES, 3) + 0.0:.10g}"


def _quoted(text: str) -> str:
    # Braces would start KiCad's markup and its ${variables}.
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return '"' + plain.translate({92: "\\\\", 34: '\\"', 123: "(", 125: ")"}) + '"'


WRITER = Writer("KiCad schematic", (".kicad_sch",), write, has_pins)
