"""From the outline of an SVG element to polylines."""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np
import svgelements

from fastsketch.errors import InkError
from fastsketch.ink.strokes import Stroke

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_ONE_POLYLINE = re.compile(r"\s*(?:M[-+\d.,\seEL]*|m[-+\d.,\seEl]*)")
_CURVE_STEPS = np.linspace(0, 1, 17)[1:, None]
_WEIGHTS = {
    degree: np.hstack(
        [
            math.comb(degree, k) * _CURVE_STEPS**k * (1 - _CURVE_STEPS) ** (degree - k)
            for k in range(degree + 1)
        ]
    )
    for degree in (2, 3)
}


def polylines(element: Element) -> Iterator[Stroke]:
    """Yield each subpath of a `path`, `polyline` or `line`. A lone move draws nothing."""
    if element.tag == "line":
        ends = [length(element.get(name, "0")) for name in ("x1", "y1", "x2", "y2")]
        yield np.array(ends).reshape(2, 2)
    elif element.tag == "polyline":
        yield _pairs(element.get("points", ""))
    elif _ONE_POLYLINE.fullmatch(data := element.get("d", "")):  # Most ink; reading it whole is far quicker.
        xy = _pairs(data)
        if len(xy) > 1:
            yield xy.cumsum(axis=0) if "m" in data else xy
    else:
        yield from _subpaths(data)


def length(text: str) -> float:
    """Return a length in user units; 0 for a share of something else, such as a percentage."""
    try:
        return float(text)
    except ValueError:
        value = svgelements.Length(text).value(ppi=96)
        return float(value) if isinstance(value, int | float) else 0.0


def _pairs(text: str) -> Stroke:
    numbers = _NUMBER.findall(text)
    if len(numbers) % 2:
        raise InkError(f"the line {text.strip()[:30]!r} has an x with no y")
    return np.array(numbers, dtype=np.float64).reshape(-1, 2)


def _subpaths(data: str) -> Iterator[Stroke]:
    if len(data) > 2_000_000:
        raise InkError("a path with curves has more than 2,000,000 characters, which is the limit")
    points: list[tuple[float, float]] = []
    for segment in svgelements.Path(data):
        if isinstance(segment, svgelements.Move):
            if len(points) > 1:
                yield np.array(points)
            points = []
        if isinstance(segment, svgelements.Arc):
            points += segment.npoint(np.linspace(0, 1, 2 + int(abs(segment.sweep) * 8))[1:]).tolist()
        elif isinstance(segment, svgelements.QuadraticBezier | svgelements.CubicBezier):
            points += _flattened([(point.x, point.y) for point in segment])
        else:
            points.append((segment.end.x, segment.end.y))
    if len(points) > 1:
        yield np.array(points)


def _flattened(controls: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Return points along a Bézier curve: few if it is nearly straight, as most pieces of ink are."""
    legs, chord = sum(map(math.dist, controls, controls[1:])), math.dist(controls[0], controls[-1])
    stride = 8 if legs <= 1.01 * chord else 4 if legs <= 1.05 * chord else 1
    return (_WEIGHTS[len(controls) - 1][stride - 1 :: stride] @ np.array(controls)).tolist()
