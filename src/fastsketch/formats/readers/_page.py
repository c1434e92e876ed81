"""Collecting one page of strokes within the limits, and the small conversions that readers share."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastsketch.errors import InkError
from fastsketch.ink.limits import MAX_POINTS
from fastsketch.ink.strokes import Ink, Pen, Stroke, as_stroke, check_page_size

_NO_PEN = Pen()
_CHUNK = 1 << 20
_HEX_COLOR = re.compile(r"#([0-9a-f]{6})(?:[0-9a-f]{2})?|#([0-9a-f]{3})[0-9a-f]?")


class PageBuilder:
    def __init__(self) -> None:
        self.ink = Ink()
        self._points = 0

    def expect(self, points: int) -> None:
        """Refuse a stroke that will not fit, before the work of decoding it."""
        check_page_size(len(self.ink) + 1, self._points + points)

    def add(self, points: ArrayLike, pen: Pen = _NO_PEN, keep_empty: bool = False) -> None:
        stroke = as_stroke(points, len(self.ink))
        if len(stroke) or keep_empty:
            self.expect(len(stroke))
            if pen != _NO_PEN:
                self.ink.pens[len(self.ink)] = pen
            self.ink.append(stroke)
            self._points += len(stroke)

    def add_columns(self, columns: list[Any], pen: Pen = _NO_PEN, keep_empty: bool = False) -> None:
        """Add a stroke that is stored as a list of x, a list of y and perhaps a list of times."""
        index = len(self.ink)
        if not all(isinstance(column, list) for column in columns) or len(set(map(len, columns))) != 1:
            raise InkError(f"stroke {index} needs lists of x, y (and t) of the same length")
        self.expect(len(columns[0]))
        try:
            table = np.array(columns, dtype=np.float64)
        except (ValueError, TypeError) as error:
            raise InkError(f"stroke {index} holds something that is not a number: {error}") from None
        self.add(table.T, pen, keep_empty)


def pen_of(color: Any, width: Any) -> Pen:
    """Keep what is usable of a colour and a width. Looks never make a file unreadable."""
    match = _HEX_COLOR.fullmatch(color.strip().lower()) if isinstance(color, str) else None
    digits = match and (match[1] or "".join(digit * 2 for digit in match[2]))
    try:
        size = float(width)
    except (TypeError, ValueError, OverflowError):
        size = 0.0
    return Pen(f"#{digits}" if digits else None, size if 0 < size < math.inf else None)


def check_numbers(texts: list[str]) -> None:
    """Refuse a page whose lists of x and y hold too many points, by a count that is quicker than parsing."""
    if sum(map(len, texts)) < 4 * MAX_POINTS:
        return
    numbers = 0
    for text in texts:
        for start in range(0, len(text), _CHUNK):
            codes = np.frombuffer(text[start : start + _CHUNK + 1].encode("ascii", "replace"), np.uint8)
            in_number = (codes >= ord(".")) & (codes <= ord("9"))
            numbers += int(np.count_nonzero(in_number[1:] > in_number[:-1]) + (start == 0 and in_number[0]))
            check_page_size(0, numbers // 2)


def turned(xy: Stroke, angle: float, about: ArrayLike = (0.0, 0.0)) -> Stroke:
    """Turn points clockwise on the screen by `angle` radians."""
    if not angle:
        return xy
    cos, sin = math.cos(angle), math.sin(angle)
    return (xy - np.asarray(about)) @ np.array([[cos, sin], [-sin, cos]]) + np.asarray(about)


def box_centre(xy: Stroke) -> Stroke:
    return (xy.min(axis=0) + xy.max(axis=0)) / 2


def no_pen_ink(found: str) -> InkError:
    return InkError(f"the file has no pen ink, only {found}")
