"""What another device's ink costs in `symbols`, on the test splits: `python -m bench.devices`."""

from collections.abc import Callable

import numpy as np

import fastsketch
from fastsketch.ink.strokes import Stroke
from training.corpus import Json, load, scorer, strokes_of

Change = Callable[[Stroke, float], tuple[Stroke, np.ndarray]]
"""From a stroke and the drawing's size to a new stroke, and the old index of each of its points."""
_RANDOM = np.random.default_rng(0)


def each_point(move: Callable[[Stroke, float], Stroke]) -> Change:
    return lambda stroke, size: (move(stroke, size), np.arange(len(stroke)))


def resampled(density: float) -> Change:
    def change(stroke: Stroke, size: float) -> tuple[Stroke, np.ndarray]:
        at = np.append(np.arange(0, len(stroke) - 1, 1 / density), len(stroke) - 1)
        return np.column_stack([np.interp(at, range(len(stroke)), c) for c in stroke.T]), at.round().astype(
            int
        )

    return change


def hooked(stroke: Stroke, size: float) -> tuple[Stroke, np.ndarray]:
    """Flick both ends in any direction, by up to 5% of the stroke's length and 2% of the drawing."""
    reach = min(0.05 * np.hypot(*np.diff(stroke[:, :2], axis=0).T).sum(), 0.02 * size)
    index = np.array([0, *range(len(stroke)), len(stroke) - 1])
    points, flicks = stroke[index], reach * _RANDOM.random(2) * np.exp(2j * np.pi * _RANDOM.random(2))
    points[[0, -1], :2] += np.column_stack([flicks.real, flicks.imag])
    return points, index


CHANGES: dict[str, Change] = {
    "as recorded": each_point(lambda s, _: s),
    "scaled by 0.001": each_point(lambda s, _: s * [1e-3, 1e-3, 1][: s.shape[1]]),
    "scaled by 1000": each_point(lambda s, _: s * [1e3, 1e3, 1][: s.shape[1]]),
    "moved by 5 million": each_point(lambda s, _: s + 5e6),
    "4 times as dense": resampled(4),
    "half as dense": resampled(0.5),
    "rounded to pixels, 600 across": each_point(lambda s, size: np.round(s[:, :2] * 600 / size)),
    "hooks at both ends": hooked,
    "no clock": each_point(lambda s, _: s[:, :2]),
    "frozen clock": each_point(lambda s, _: np.column_stack([s[:, :2], np.zeros(len(s))])),
}


def judged(sketch: Json, domain: str, change: Change) -> dict[str, tuple[int, int]]:
    strokes = strokes_of(sketch)
    size = np.ptp(np.concatenate(strokes)[:, :2], axis=0).max()
    changed, old = zip(*(change(stroke, size) for stroke in strokes), strict=True)
    found = [
        {"label": symbol.label, "ink": [(s, old[s][a], old[s][b - 1] + 1) for s, a, b in symbol.ink]}
        for symbol in fastsketch.interpret(changed, domain).symbols
    ]
    return {
        "symbols": (
            len(scorer().match(scorer().Ink(sketch), sketch["symbols"], found)),
            len(sketch["symbols"]),
        )
    }


def main() -> None:
    sets = {name: load(name, "test") for name in ("circuits", "flowcharts")}
    print("| Ink | `circuits` | `flowcharts` |\n|---|---|---|")
    for title, change in CHANGES.items():
        figures = [
            scorer().percentages(judged(s, name, change) for s in sets[name])["symbols"] for name in sets
        ]
        print(f"| {title} |", *(f"{figure:.1f} |" for figure in figures))


if __name__ == "__main__":
    main()
