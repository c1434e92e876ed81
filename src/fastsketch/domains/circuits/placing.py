"""Lay a circuit symbol's outline over its ink, by the conventions of `outlines`."""

from fastsketch.diagram import Geometry
from fastsketch.ink.strokes import Point, Stroke
from fastsketch.parse.nets.pins import lying_along


def place(label: str, points: Stroke, pins: tuple[Point, ...]) -> Geometry:
    places = [complex(*pin) for pin in pins]
    if len(places) == 1:
        return lying_along(points, complex(*points.mean(axis=0)) - places[0])
    if len(places) == 2:
        return lying_along(points, places[1] - places[0])
    if label == "op-amp":
        first, second, odd = places
        facing = odd - (first + second) / 2
    else:
        first, odd, second = places
        facing = (first + second) / 2 - odd
    # The pair lies square across the symbol, while a gate may be off to one side.
    axis = -1j * (second - first)
    mirrored = (facing * axis.conjugate()).real < 0
    return lying_along(points, -axis if mirrored else axis, mirrored)
