"""Ink for training on lone symbols: real ink from the sets that models may learn from, and generated ink."""

from collections.abc import Sequence

import numpy as np

from fastsketch.ink.strokes import Stroke
from fastsketch.symbols.idm import turning
from fastsketch.symbols.outlines import Outline
from training import corpus

Ink = list[Stroke]


def real(name: str, split: str = "train") -> list[tuple[str, Ink]]:
    """Return the labelled symbols of a corpus set, without time."""
    return [(s["label"], [x[:, :2] for x in corpus.strokes_of(s)]) for s in corpus.load(name, split)]


def flowchart_items(split: str = "train") -> list[tuple[str, Ink]]:
    """Return the shapes, `connectors` and `text` of the real flowcharts, cut out."""
    items = []
    for sketch in corpus.load("flowcharts", split):
        strokes = corpus.strokes_of(sketch)
        for kind in ("symbols", "connectors", "text"):
            items += [
                (item.get("label", kind), [strokes[run[0]] for run in item["ink"]]) for item in sketch[kind]
            ]
    return [item for item in items if item[1]]


def formal(outline: Outline, rng: np.random.Generator) -> Ink:
    ways = outline.ways
    return ways[rng.integers(len(ways))].draw(outline.sample(rng))


def placed(ink: Sequence[Stroke], center: Sequence[float], size: float, angle: float = 0.0) -> Ink:
    """Return the ink with its box about `center` and its longer side `size` long, then turned."""
    points = np.concatenate(ink)[:, :2]
    low, high = points.min(axis=0), points.max(axis=0)
    turn = turning(angle).T * (size / max(*(high - low), 1e-9))
    shift = center - (low + high) / 2 @ turn
    return [stroke[:, :2] @ turn + shift for stroke in ink]
