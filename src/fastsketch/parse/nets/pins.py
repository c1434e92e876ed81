"""Where a symbol's pins are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Pin(NamedTuple):
    symbol: int
    place: complex
    outward: complex
    """The direction in which a lead would leave it."""
    center: complex
    radius: float
    """Of the symbol's body."""


def pins_at(symbol: int, places: Sequence[complex], center: complex, radius: float) -> list[Pin]:
    middle = sum(places) / len(places) if len(places) > 1 else center
    return [
        Pin(symbol, place, (place - middle) / (abs(place - middle) or 1), center, radius) for place in places
    ]


def guessed_places(
    ink: NDArray[np.complex128], wire_ends: NDArray[np.complex128], count: int
) -> list[complex]:
    """Put pins where wires end on the symbol, well apart, and any others at its extremes. Top left first."""
    ink = ink[:: 1 + len(ink) // 200]
    center = ink.mean()
    wire_ends = wire_ends[abs(wire_ends - center) < abs(ink - center).max() + 0.6][:200]
    gaps = abs(wire_ends[:, None] - ink)
    places = np.concatenate([ink[gaps.argmin(axis=1)], ink])
    costs = np.concatenate([gaps.min(axis=1), np.full(len(ink), 0.7)])
    chosen: list[complex] = []
    for _ in range(count):
        apart = abs(places[:, None] - (chosen or [center])).min(axis=1)
        best = int(np.argmin(costs - 0.3 * apart + (apart < 0.1) * bool(chosen)))
        chosen.append(complex(places[best]))
        costs[best] = np.inf
    return sorted(chosen, key=lambda place: place.real + place.imag)
