"""The scene of a version 6 reMarkable page: blocks of tagged fields that describe a tree of groups.

The layout is the one that the `rmscene` project worked out. That package pins `packaging` below 24, which
current build and test tools cannot live with, so the few blocks that hold ink are read here.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.limits import MAX_NESTING
from fastsketch.ink.limits import MAX_STROKES
from fastsketch.ink.strokes import Stroke

Id = tuple[int, int]
"""An author, and that author's count of edits."""

_GROUP_FACTS, _GROUP_ITEM, _LINE_ITEM, _TEXT = 2, 4, 5, 7
_VISIBLE, _ANCHOR, _ANCHOR_X = 3, 7, 10
_ID, _NESTED = 0xF, 0xC
_ROOT: Id = (0, 1)
_START: Id = (0, 0)
_MAX_BLOCKS = 2 * MAX_STROKES
_MAX_LETTERS = 200_000
_POINTS = {
    1: np.dtype([("xy", "<f4", 2), ("motion", "<f4", 2), ("width", "<f4"), ("pressure", "<f4")]),
    2: np.dtype(
        [("xy", "<f4", 2), ("speed", "<u2"), ("width", "<u2"), ("direction", "u1"), ("pressure", "u1")]
    ),
}
# The file does not store the heights of typed lines. These are the estimates of the `rmc` converter.
_LINE_HEIGHTS = {2: 150, 4: 35, 5: 35, 6: 35, 7: 35}
_PLAIN_LINE, _FIRST_LINE, _NO_LINE = 70, -88, 100


class Line(NamedTuple):
    tool: int
    color: int
    xy: Stroke
    width: float


class _Cursor:
    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data, self.position = data, position

    def take(self, size: int) -> bytes:
        self.position += size
        if self.position > len(self.data):
            raise InkError("the file is cut off or damaged: a field runs past its block")
        return self.data[self.position - size : self.position]

    def number(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.data[self.position]
            self.position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    def id(self) -> Id:
        return self.take(1)[0], self.number()

    def field(self) -> tuple[int, Any]:
        """Return a field's index, and its value: an id, or else its bytes."""
        index, kind = divmod(self.number(), 16)
        if kind == _ID:
            return index, self.id()
        return index, self.take(_integer(self.take(4)) if kind == _NESTED else kind)


def _fields(data: bytes, last: int, start: int = 0) -> dict[int, Any]:
    """Read fields as far as index `last`. Newer firmware adds others after the known ones."""
    cursor, fields = _Cursor(data, start), {}
    for _ in range(last + 1):
        if cursor.position >= len(data) or last in fields:
            break
        index, fields[index] = cursor.field()
    return fields


def _integer(data: bytes) -> int:
    return int.from_bytes(data, "little")


def lines_of(data: bytes, start: int) -> Iterator[Line]:
    """Yield the lines that are visible, at their places on the page, layer by layer."""
    children: dict[Id, dict[Id, Line | Id | None]] = defaultdict(dict)
    facts: dict[Id, dict[int, Any]] = {}
    text = b""
    for kind, version, block in _blocks(data, start):
        if kind == _GROUP_FACTS:
            fields = _fields(block, _ANCHOR_X)
            facts[fields[1]] = {
                index: _fields(fields[index], 2)[2]
                for index in (_VISIBLE, _ANCHOR, _ANCHOR_X)
                if index in fields
            }
        elif kind in (_GROUP_ITEM, _LINE_ITEM):
            fields = _fields(block, 6)
            parent, key, value = fields[1], fields[2], fields.get(6)  # A deleted item has no value.
            item = value and (_line(value, version) if kind == _LINE_ITEM else _fields(value, 2, 1)[2])
            children[parent][key] = item
        elif kind == _TEXT:
            text = block
    if not facts:
        raise InkError("the file is cut off: it has no layers")
    line_tops = _line_tops(text) if text and any(_ANCHOR in own for own in facts.values()) else {}

    def walk(group: Id, offset: Stroke, depth: int) -> Iterator[Line]:
        own = facts.get(group, {})
        if depth > MAX_NESTING:
            raise InkError(f"groups are nested more than {MAX_NESTING} deep, which is the limit")
        if own.get(_VISIBLE) == b"\0":
            return
        if _ANCHOR in own and _ANCHOR_X in own:
            offset = offset + np.array(
                [*struct.unpack("<f", own[_ANCHOR_X]), line_tops.get(own[_ANCHOR], _NO_LINE)]
            )
        for item in children.pop(group, {}).values():
            if isinstance(item, Line):
                yield item._replace(xy=item.xy + offset)
            elif item:
                yield from walk(item, offset, depth + 1)

    return walk(_ROOT, np.zeros(2), 0)


def _blocks(data: bytes, position: int) -> list[tuple[int, int, bytes]]:
    blocks: list[tuple[int, int, bytes]] = []
    while position < len(data):
        header = data[position : position + 8]
        end = position + 8 + _integer(header[:4])
        if end > len(data):
            raise InkError("the file is cut off")
        if len(blocks) == _MAX_BLOCKS:
            raise InkError(f"the page has more than {_MAX_BLOCKS:,} blocks, which is the limit")
        blocks.append((header[7], header[6], data[position + 8 : end]))
        position = end
    return blocks


def _line(value: bytes, version: int) -> Line:
    if version not in _POINTS:
        raise InkError(f"its strokes are of version {version}, and up to {max(_POINTS)} are read")
    fields = _fields(value, 5, 1)
    points = np.frombuffer(fields[5], _POINTS[version])
    width = float(points["width"][len(points) // 2]) / (4 if version == 2 else 1) if len(points) else 0.0
    return Line(_integer(fields[1]), _integer(fields[2]), points["xy"], width)


def _line_tops(block: bytes) -> dict[Id, float]:
    """Return the y of the typed line that each character is on. Ink can be anchored to a character."""
    fields = _fields(block, 3)
    content = _fields(fields[2], 2)
    styles = {}
    cursor = _Cursor(_fields(content[2], 1)[1])
    for _ in range(cursor.number()):
        paragraph, _stamp, (_, style) = cursor.id(), cursor.field(), cursor.field()
        styles[paragraph] = style[1]
    top = struct.unpack("<2d", fields[3])[1] + _FIRST_LINE
    tops, paragraph = {_START: top}, _START
    for letter_id, letter in _letters(_fields(content[1], 1)[1]):
        if letter == "\n":  # A line break starts its paragraph, and carries that paragraph's style.
            top += _LINE_HEIGHTS.get(styles.get(paragraph, 1), _PLAIN_LINE)
            paragraph = letter_id
        tops[letter_id] = top
    return tops


def _letters(data: bytes) -> Iterator[tuple[Id, str]]:
    """Yield the typed characters in reading order. Each names the one that it was typed after."""
    cursor, count = _Cursor(data), 0
    after: dict[Id, list[tuple[Id, str]]] = defaultdict(list)
    for _ in range(cursor.number()):
        item = _fields(cursor.field()[1], 6)
        (author, first), left, deleted = item[2], item[3], _integer(item[5])
        string = _Cursor(item.get(6, b"\0\1"))
        text = string.take(string.number() + 1)[1:].decode()
        length = deleted or len(text) or 1  # A change of font takes up one id.
        count += length
        if count > _MAX_LETTERS:
            raise InkError(f"the page has more than {_MAX_LETTERS:,} typed characters, which is the limit")
        for step in range(length):
            after[left].append(((author, first + step), text[step : step + 1]))
            left = (author, first + step)
    waiting = [(_START, "")]
    while waiting:  # Of those typed after the same character, the latest stands first.
        yield (letter := waiting.pop())
        waiting += sorted(after.pop(letter[0], ()), key=lambda entry: entry[0][::-1])
