"""Which way a circuit symbol faces, by the conventions of `outlines`."""

from fastsketch.ink.strokes import Point


def place(label: str, center: Point, pins: tuple[Point, ...]) -> tuple[complex, bool]:
    places = [complex(*pin) for pin in pins]
    if len(places) == 1:
        return complex(*center) - places[0], False
    if len(places) == 2:
        return places[1] - places[0], False
    first, second, odd = places if label == "op-amp" else (places[0], places[2], places[1])
    facing = ((first + second) / 2 - odd) * (-1 if label == "op-amp" else 1)
    # Square to the pair is a second opinion, and the better one where a gate is off to one side.
    square = -1j * (second - first)
    mirrored = (facing * square.conjugate()).real < 0
    return facing + (-square if mirrored else square), mirrored
