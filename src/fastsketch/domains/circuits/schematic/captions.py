"""Names and values beside their parts, on whichever side has room."""

from collections.abc import Iterable
from math import ceil, floor
from typing import NamedTuple

from fastsketch.diagram import Symbol
from fastsketch.domains.circuits.quantities import format_quantity
from fastsketch.domains.circuits.schematic.parts import Cell, Part
from fastsketch.domains.circuits.values import UNITS, Value, parse_value
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Point

TEXT_SIZE = 0.9
_LETTER_WIDTH = 0.58 * TEXT_SIZE
_LINE_HEIGHT = 1.1
_GAP = 0.45


class Caption(NamedTuple):
    owner: str
    center: Point
    text: str
    side: int
    """1 if it is to the right of its owner, -1 to the left, 0 above or below."""
    edge: Point
    """The middle of its end nearest the owner, for formats that measure their own text."""


def value_text(symbol: Symbol) -> str:
    """Return a part's value as a schematic shows it: tidied if it is a plain number, else as written."""
    try:
        said = parse_value(symbol.text, symbol.label) if symbol.text else Value()
    except InkError:
        return " ".join((symbol.text or "").split())
    if said != Value(*said[:3]):
        text = " ".join((symbol.text or "").split())
        return text.removeprefix(said.name or "").lstrip(" =:")
    return (
        ""
        if symbol.value is None
        else format_quantity(symbol.value, said.unit or UNITS.get(symbol.label, ""))
    )


class Captioner:
    def __init__(self, taken: Iterable[Cell]) -> None:
        self.taken = set(taken)

    def beside_part(self, part: Part) -> list[Caption]:
        symbol = part.symbol
        lines = [line for line in (symbol.name, value_text(symbol)) if line]
        wide, high = (side / 2 for side in part.geometry.size[:: -1 if part.turns % 2 else 1])
        wide, high = max(wide, part.reach[0] - 0.1), max(high, part.reach[1] - 0.2)
        is_level = all(exit % 2 == 0 for exit in part.exits)
        sides = [
            *([] if is_level else [(1, 0), (-1, 0)]),
            (0, -1),
            (0, 1),
            (1, -1),
            (1, 1),
            (-1, -1),
            (-1, 1),
        ]
        return self._placed(symbol.id, lines, part.at, (wide, high), sides) if lines else []

    def beside_wire(self, owner: str, name: str, cell: Cell, outward: Cell) -> list[Caption]:
        sides = [outward, (0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1)]
        return self._placed(owner, [name], cell, (0.0, 0.0), sides)

    def _placed(
        self, owner: str, lines: list[str], at: Cell, half: Point, sides: list[Cell]
    ) -> list[Caption]:
        widths = [_LETTER_WIDTH * len(line) for line in lines]
        wide, high = max(widths) / 2, _LINE_HEIGHT * len(lines) / 2
        options: list[tuple[int, int, float, float, int, set[Cell]]] = []
        for dx, dy in sides:
            x, y = at[0] + dx * (half[0] + _GAP + wide), at[1] + dy * (half[1] + _GAP / 2 + high)
            columns = range(ceil(x - wide - 0.3), floor(x + wide + 0.3) + 1)
            cells = {(i, j) for i in columns for j in range(ceil(y - high), floor(y + high) + 1)}
            options.append((len(cells & self.taken), len(options), x, y, dx, cells))
            if not options[-1][0]:
                break
        _, _, x, y, dx, cells = min(options)
        self.taken |= cells
        rows = [y - high + (row + 0.5) * _LINE_HEIGHT for row in range(len(lines))]
        return [
            Caption(owner, (x - dx * (wide - width / 2), row), line, dx, (x - dx * wide, row))
            for row, line, width in zip(rows, lines, widths, strict=True)
        ]
