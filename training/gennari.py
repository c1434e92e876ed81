"""Rebuild the statistics of the paper's method for circuits: `python -m training.gennari`, a few seconds."""

import json
from collections.abc import Sequence
from pathlib import Path

from fastsketch.domains.circuits import gennari
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.files import write_atomically
from fastsketch.ink.strokes import Stroke, cut
from fastsketch.parse.gennari import Definitions, GennariParams
from training import corpus
from training.diagrams.circuit_parts import STYLES
from training.diagrams.drawing import Dice, as_xy
from training.hand import Hand

Labelled = list[tuple[str, list[Stroke]]]
WEIGHT = 10
"""A shipped definition counts as this many examples, as the paper's default training data does."""
FEWEST_EXAMPLES = 10
GENERATED = 60


def symbols_of(sketch: corpus.Json) -> Labelled:
    strokes = dict(enumerate(corpus.strokes_of(sketch)))
    return [(symbol["label"], cut(strokes, symbol["ink"])) for symbol in sketch["symbols"]]


def generated_symbols(label: str) -> Labelled:
    dice = Dice(0)
    parts = (STYLES[label](dice) for _ in range(GENERATED))
    return [
        (label, Hand.random(dice.arrays).draw([as_xy(line) for line in part.lines], dice.arrays))
        for part in parts
    ]


def definitions_from(sketches: Sequence[corpus.Json], params: GennariParams) -> Definitions:
    """Learn from the sketches' symbols, and from generated ink for labels of which they have too few."""
    examples = [example for sketch in sketches for example in symbols_of(sketch)]
    labels = [label for label, _ in examples]
    examples += [
        e for label in KINDS if labels.count(label) < FEWEST_EXAMPLES for e in generated_symbols(label)
    ]
    learnt = Definitions().learn(examples, params).by_label
    return Definitions({label: learnt[label]._replace(weight=WEIGHT) for label in KINDS})


def main() -> None:
    definitions = definitions_from(corpus.load("circuits", "train"), gennari.PARAMS)
    rows = (f"{json.dumps(label)}: {json.dumps(fields)}" for label, fields in definitions.to_dict().items())
    write_atomically(Path(gennari.__file__).with_suffix(".json"), "{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
