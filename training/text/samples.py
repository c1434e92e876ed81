"""The real handwriting of the corpus, as lines with transcripts."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastsketch.ink.strokes import Stroke, cut
from fastsketch.text.alphabet import ALPHABET
from fastsketch.text.lines import split_lines
from training.corpus import Json, load, strokes_of

CHARACTER_SETS = ("unipen-characters", "uji-characters", "detexify", "characters")
TEXT_SETS = ("words", "flowcharts", "class-notes")
OPEN_SETS = ("words", "unipen-characters", "uji-characters", "detexify")

# What the transcripts spell out or add, and what the ink shows.
AS_WRITTEN = {"sqrt(delta)": "√Δ", "delta": "Δ", "/(2a)": "/2a", "≤": "<=", "≥": ">=", "ω": "w", "µ": "μ"}
MISTRANSCRIBED = {"F=F.M"}
"""The ink has a star or a cross."""


class Sample(NamedTuple):
    lines: list[list[Stroke]]
    text: str
    writer: str = ""
    cased: bool = True
    """Whether the transcript's capitals can be trusted."""


def is_held_out(sketch: Json) -> bool:
    """Pick an eighth of the training writers to choose settings on; a third of class-notes' sketches."""
    if sketch["id"].startswith("class-notes"):
        return zlib.crc32(sketch["id"].encode()) % 3 == 0
    return zlib.crc32((sketch["writer"] or sketch["id"]).encode()) % 8 == 0


def strokes_in(box: list[float], strokes: list[Stroke]) -> list[int]:
    """Return the strokes that lie nearly whole in a labelled box."""
    low, high = np.reshape(box, (2, 2))
    margin = 0.12 * (high - low).min()
    inside = [((s[:, :2] >= low - margin) & (s[:, :2] <= high + margin)).all(axis=1).mean() for s in strokes]
    return [index for index, share in enumerate(inside) if share > 0.8]


def blocks_of(sketch: Json) -> Iterator[tuple[list[Stroke], str]]:
    """Yield the ink and the transcript of each piece of writing."""
    strokes = strokes_of(sketch)
    if isinstance(sketch.get("text"), str):
        yield strokes, sketch["text"]
        return
    for text in sketch.get("text", []):
        ink = (
            cut(strokes, text["ink"])
            if "ink" in text
            else [strokes[i] for i in strokes_in(text["box"], strokes)]
        )
        if ink and text["text"]:
            yield ink, text["text"]


def real_samples(name: str, held_out: bool) -> list[Sample]:
    samples = []
    for sketch in load(name, "train"):
        if is_held_out(sketch) != held_out:
            continue
        for ink, text in blocks_of(sketch):
            for spelt, written in AS_WRITTEN.items() if name != "words" else ():
                text = text.replace(spelt, written)
            if text in MISTRANSCRIBED or not set(text) <= set(ALPHABET):
                continue
            ink = [stroke[:, :2] for stroke in ink]
            lines = [[ink[i] for i in line] for line in split_lines(ink)] if name == "flowcharts" else [ink]
            samples.append(
                Sample(lines, text, f"{name}/{sketch['writer']}", name not in ("words", "flowcharts"))
            )
    return samples
