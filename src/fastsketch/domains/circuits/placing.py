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
    first, second, odd = places if label == "op-amp" else (places[0], places[2], places[1])
    facing = ((first + second) / 2 - odd) * (-1 if label == "op-amp" else 1)
    # Square to the pair is a second opinion, and the better one where a gate is off to one side.
    square = -1j * (second - first)
    mirrored = (facing * square.conjugate()).real < 0
    return lying_along(points, facing + (-square if mirrored else square), mirrored)
