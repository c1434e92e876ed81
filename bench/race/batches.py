"""Time each kernel's batch form on one thread and on all: `python -m bench.race.batches`."""

import os
import timeit
from functools import partial

import numpy as np

from bench.race import ink
from bench.race.report import figure
from fastsketch import kernels


def main() -> None:
    drawings, cores = ink.generated_drawings(), os.cpu_count() or 1
    timed = [stroke for drawing in drawings for stroke in drawing] * 10
    strokes = kernels.ragged(stroke[:, :2] for stroke in timed)
    others = kernels.ragged(stroke[::-1, 1::-1] for stroke in timed)
    a, b = map(kernels.ragged, zip(*ink.outlines(drawings, 100, 300), strict=True))
    segments = next(ink.sketches(drawings, 30_000, 1))
    jobs = {
        "fit_line": (len(timed), strokes),
        "oriented_box": (len(timed), strokes),
        "fit_arc": (len(timed), strokes),
        "chamfer": (len(timed), (*strokes, *others)),
        "match_shapes": (len(a[1]) - 1, (*a, *b)),
        "segment_points": (len(timed), kernels.ragged(timed)),
        "sweep_candidates": (300, (*segments, np.arange(0, 30_001, 100))),
    }
    print(f"| Batch | Items | 1 thread, ms | {cores} threads, ms | Speed-up |\n| --- |{' ---: |' * 4}")
    for name, (items, arguments) in jobs.items():
        batch = partial(getattr(kernels, f"{name}_batch"), *arguments)
        one, many = (1000 * min(timeit.repeat(partial(batch, threads=n), number=1)) for n in (1, cores))
        print(f"| `{name}_batch` | {items:,} | {figure(one)} | {figure(many)} | {one / many:.1f}x |")


if __name__ == "__main__":
    main()
