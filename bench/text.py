"""Measure the handwriting reader, alone and in whole diagrams: python -m bench.text"""

import argparse
import time
from collections import Counter, defaultdict
from itertools import pairwise
from math import isclose
from pathlib import Path

import numpy as np

import fastsketch
from fastsketch.ink.strokes import Stroke
from fastsketch.text import network
from fastsketch.text.reader import readings
from training.corpus import Json, load, scorer, strokes_of
from training.text.samples import blocks_of

SCORE_BANDS = (0, 0.3, 0.5, 0.7, 0.9, 1)


def table(header: list[str], rows: list[list[object]]) -> None:
    cells = [[f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    for row in (header, ["---", *["--:"] * (len(header) - 1)], *cells):
        print(f"| {' | '.join(row)} |")
    print()


def timed(ink: list[Stroke]) -> float:
    start = time.thread_time()
    readings(ink)
    return time.thread_time() - start


def lone_blocks(split: str) -> None:
    rows, scores, whole = [], [], []
    for name in ("words", "flowcharts", "class-notes"):
        blocks = [block for sketch in load(name, split) for block in blocks_of(sketch)]
        best = [readings(ink)[0] for ink, _ in blocks]
        right, letters = np.transpose(
            [scorer().letters_right(b[1], m.label) for b, m in zip(blocks, best, strict=True)]
        )
        scores += [match.score for match in best]
        whole += list(right == letters)
        times = np.percentile([1e3 * min(timed(ink), timed(ink)) for ink, _ in blocks], [50, 99])
        shares = 100 * right.sum() / letters.sum(), 100 * np.mean(right == letters)
        rows.append([f"`{name}`", f"{len(blocks):,}", *shares, *(f"{each:.2f}" for each in times)])
    table(["True blocks of", "Blocks", "Letters right, %", "Blocks right, %", "Median, ms", "p99, ms"], rows)
    bands = np.digitize(scores, SCORE_BANDS[1:-1])
    limits = [f"{low} to {high}" for low, high in pairwise(SCORE_BANDS)]
    table(
        ["Score", *limits],
        [
            ["Blocks", *np.bincount(bands)],
            ["Right, %", *(100 * np.bincount(bands, whole) / np.bincount(bands))],
        ],
    )


def whole_flowcharts(split: str) -> None:
    judged, seconds = [], []
    for sketch in load("flowcharts", split):
        diagram = fastsketch.interpret(strokes_of(sketch), "flowcharts")
        start = time.thread_time()
        diagram.read()
        seconds.append(time.thread_time() - start)
        judged.append(scorer().judge(sketch, diagram.to_dict()))
    row = ["`flowcharts`", float(scorer().percentages(judged)["letters"]), 1e3 * np.median(seconds)]
    table(["Whole sketches of", "`letters`, %", "Reading, median ms"], [row])


def fates_of_values(sketch: Json, found: Json) -> Counter[str]:
    """Count what became of each written value, and the parts that took a number that is not theirs."""
    matched = scorer().match(scorer().Ink(sketch), sketch["symbols"], found["symbols"])
    doubted = {problem["subject"] for problem in found["problems"] if problem["kind"] == "doubtful-value"}
    fates: Counter[str] = Counter()
    for index, truth in enumerate(sketch["symbols"]):
        part = found["symbols"][matched[index]] if index in matched else None
        if not truth.get("value"):
            continue
        if part is None or part["value"] is None:
            fates["no value" if part else "no part"] += 1
        else:
            is_right = isclose(part["value"], truth["value"], rel_tol=1e-6)
            fates[("right" if is_right else "wrong") + ", doubted" * (part["id"] in doubted)] += 1
    return fates


def whole_circuits(split: str) -> None:
    by_writer: dict[str, Counter[str]] = defaultdict(Counter)
    seconds = defaultdict(list)
    for sketch in load("class-notes", split):
        if "symbols" in sketch:
            diagram = fastsketch.interpret(strokes_of(sketch), "circuits")
            start = time.thread_time()
            diagram.read()
            spent, fates = time.thread_time() - start, fates_of_values(sketch, diagram.to_dict())
            for writer in (sketch["writer"], "both"):
                by_writer[writer] += fates
                seconds[writer].append(spent)
    writers = sorted(by_writer, key=lambda writer: (writer == "both", writer))
    shares = {
        "Right (`values`), %": ("right", "right, doubted"),
        "Right but doubted, %": ("right, doubted",),
        "Wrong and doubted, %": ("wrong, doubted",),
        "Wrong and not doubted, %": ("wrong",),
        "Part found, with no value, %": ("no value",),
        "Part not found, %": ("no part",),
    }
    counts = [by_writer[writer] for writer in writers]
    rows: list[list[object]] = [["Written values", *(count.total() for count in counts)]]
    rows += [
        [name, *(100 * sum(c[f] for f in fates) / c.total() for c in counts)]
        for name, fates in shares.items()
    ]
    rows.append(["Reading a sketch, median ms", *(1e3 * np.median(seconds[writer]) for writer in writers)])
    table(["`class-notes`", *writers], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.text", description=__doc__)
    parser.add_argument("--split", default="test", choices=["train", "test"])
    parser.add_argument("--weights", type=Path, default=network.WEIGHTS, help="as written by training.text")
    args = parser.parse_args()
    network.WEIGHTS = args.weights
    lone_blocks(args.split)
    whole_flowcharts(args.split)
    whole_circuits(args.split)


if __name__ == "__main__":
    main()
