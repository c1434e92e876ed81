"""The little language in which outlines are written.

A point is `x,y` from the top left of the box. Each is a sum of terms: a number, a parameter or their
product, times a length. The length is the box's side along that axis, unless `*w`, `*h` or `*m` names the
width, the height or the shorter side. So `1-snip*m,0` is on the top edge, a snip short of the right corner.

    M p              start a line at p
    p                go straight to p
    Q corner p       round `corner` off with a quarter of an ellipse that ends at p
    C a b p          a cubic curve
    A centre radii from,to    part of an ellipse; degrees, clockwise from the right
    P n              a regular polygon that fills the box
    S n              a star, with the parameter `inner` as its inner radius
    G n              a gear, likewise
    Z                close the line

Every point is linear in the lengths and in the parameters, so a path compiles to one array of weights.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
"""(points, 2, 1 + parameters, 3): x and y as weights on 1 and each parameter, times w, h and m."""
_CURVE_STEPS = 8
_LENGTHS = ("w", "h", "m")


def compile_path(path: str, parameters: Sequence[str]) -> list[Weights]:
    """Return the weights of each line of `path`."""
    lines: list[list[Weights]] = []
    words = iter(path.split())
    for word in words:
        if word in "PSG":
            lines.append([_radial(word, int(next(words)), parameters)])
        elif word == "M":
            lines.append([])
        else:
            lines[-1].append(_step(word, words, lines[-1], parameters))
    return [np.concatenate(line) for line in lines]


def _step(word: str, words: Iterator[str], line: list[Weights], parameters: Sequence[str]) -> Weights:
    def points(count: int) -> list[Weights]:
        return [_point(next(words), parameters) for _ in range(count)]

    t = np.linspace(0, 1, _CURVE_STEPS + 1)[1:, None, None, None]
    if word == "Z":
        return line[0][:1]
    if word == "Q":
        start, (corner, end) = line[-1][-1], points(2)
        return start + (corner - start) * np.sin(t * np.pi / 2) + (end - corner) * (1 - np.cos(t * np.pi / 2))
    if word == "C":
        start, (a, b, end) = line[-1][-1], points(3)
        return (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * a + t * b) + t**3 * end
    if word == "A":
        center, radii = points(2)
        first, last = map(float, next(words).split(","))
        angles = np.radians(np.linspace(first, last, int(abs(last - first) / 90 * _CURVE_STEPS) + 1))
        return center + radii * np.column_stack([np.cos(angles), np.sin(angles)])[:, :, None, None]
    return _point(word, parameters)[None]


def _point(text: str, parameters: Sequence[str]) -> Weights:
    weights = np.zeros((2, 1 + len(parameters), 3))
    for axis, expression in enumerate(text.split(",")):
        for sign, term in re.findall(r"([+-]?)([^+-]+)", expression):
            number, parameter, length = float(sign + "1"), 0, axis
            for factor in term.split("*"):
                if factor in _LENGTHS:
                    length = _LENGTHS.index(factor)
                elif factor in parameters:
                    parameter = 1 + parameters.index(factor)
                else:
                    number *= float(factor)
            weights[axis, parameter, length] += number
    return weights


def _radial(kind: str, count: int, parameters: Sequence[str]) -> Weights:
    """Place the corners of a polygon, star or gear. A polygon stands on a side; the others point up."""
    steps, is_outer = {
        "P": ([count / 2 + 0.5], [True]),
        "S": ([0, 0.5], [True, False]),
        "G": ([-0.17, 0.17, 0.28, 0.72], [True, True, False, False]),
    }[kind]
    angles = 2 * np.pi / count * (np.arange(count)[:, None] + steps).ravel()
    rays, outer = np.column_stack([np.sin(angles), -np.cos(angles)]), np.tile(is_outer, count)
    low, extent = rays[outer].min(axis=0), np.ptp(rays[outer], axis=0)
    weights = np.zeros((len(rays), 2, 1 + len(parameters), 3))
    for axis in range(2):
        weights[:, axis, 0, axis] = (rays[:, axis] * outer - low[axis]) / extent[axis]
        if kind != "P":
            weights[:, axis, 1 + parameters.index("inner"), axis] = rays[:, axis] * ~outer / extent[axis]
    return np.concatenate([weights, weights[:1]])
