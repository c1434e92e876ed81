"""Time the pen path on the corpus's test ink, and print the tables of docs/embedding.md.

    python -m bench.live [speed] [start] [memory] [files] [user] [editing] [--cycles N]

Times are CPU time. Y is what dollarpy's $P takes for one symbol among 16 templates, in the same run.
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import dollarpy
import numpy as np

from bench import live_user
from bench.formats import table
from fastsketch import Sketch, classify, interpret, read_text
from fastsketch.domains.profile import Profile
from fastsketch.ink.strokes import Stroke, cut
from training import corpus
from training.gennari import symbols_of

DOMAINS = ("circuits", "flowcharts")
load = cache(corpus.load)

_MEMORY = """
import pickle, sys, psutil, fastsketch
strokes, domain, cycles = pickle.load(sys.stdin.buffer)
sketch = fastsketch.Sketch.from_ink(strokes, domain)
print(len(sketch.diagram.symbols), psutil.Process().memory_info().rss)
sketch, sizes = fastsketch.Sketch(domain), []
for count in 500, cycles:
    for index in range(count):
        sketch.erase(sketch.add_stroke(strokes[index % 100]).stroke)
        sketch.drop_history(keep=10)
    sizes.append(psutil.Process().memory_info().rss)
print(sizes[1] - sizes[0])
"""


def ms(work: Callable[..., object], *arguments: Any) -> float:
    start = process_time()
    work(*arguments)
    return 1e3 * (process_time() - start)


def median_ms(work: Callable[[Any], object], inputs: list[Any]) -> float:
    work(inputs[0])
    return float(np.median([ms(work, item) for item in inputs]))


@cache
def drawings(name: str) -> list[list[Stroke]]:
    return [corpus.strokes_of(sketch) for sketch in load(name, "test")]


def tiled(sketches: Iterable[list[Stroke]]) -> list[list[Stroke]]:
    """Lay drawings of one size in rows of six, with a quarter of that size between them."""
    tiles = []
    for index, strokes in enumerate(sketches):
        points, corner = np.concatenate(strokes)[:, :2], 1250 * np.array(divmod(index, 6))[::-1]
        low, scale = points.min(axis=0), 1000 / np.ptp(points, axis=0).max()
        tiles.append([np.column_stack([(s[:, :2] - low) * scale + corner, s[:, 2:]]) for s in strokes])
    return tiles


def yardstick() -> float:
    def cloud(sketch: corpus.Json) -> list[dollarpy.Point]:
        return [
            dollarpy.Point(x, y, n)
            for n, s in enumerate(corpus.strokes_of(sketch))
            for x, y, *_ in s.tolist()
        ]

    templates = {sketch["label"]: sketch for sketch in load("mmg", "train")}
    recogniser = dollarpy.Recognizer([dollarpy.Template(label, cloud(s)) for label, s in templates.items()])
    return median_ms(recogniser.recognize, [cloud(sketch) for sketch in load("mmg", "test")[::40]])


def stroke_times(domain: str, sketches: list[list[Stroke]], profile: Profile | None = None) -> list[float]:
    pages = ((Sketch(domain, profile=profile), strokes) for strokes in sketches)
    return [ms(page.add_stroke, stroke) for page, strokes in pages for stroke in strokes]


def corrected_thrice(domain: str) -> Profile:
    profile = Profile()
    for label, ink in symbols_of(load(domain, "train")[0])[:3]:
        profile.learn(domain, label, ink)
    return profile


def full_page(domain: str) -> list[str]:
    """Draw, erase and undo the same strokes alone and among 29 other drawings."""
    tiles, times = tiled(drawings(domain)[:30]), np.zeros((2, 3))
    for index in (8, 15, 22):
        others = [stroke for tile in tiles if tile is not tiles[index] for stroke in tile]
        for row, sketch in enumerate((Sketch(domain), Sketch.from_ink(others, domain))):
            ids = range(len(others) * row, len(others) * row + len(tiles[index]))
            times[row, 0] += sum(ms(sketch.add_stroke, stroke) for stroke in tiles[index])
            times[row, 1:] += np.sum([(ms(sketch.erase, id), ms(sketch.undo)) for id in ids[::3]], axis=0)
    return [domain, *(f"{ratio:.2f}x" for ratio in times[1] / times[0])]


def speed(_: argparse.Namespace) -> None:
    y = yardstick()
    rows = [
        (
            "`classify`, all the stencil shapes",
            median_ms(lambda s: classify(s, "shapes"), drawings("hhreco")),
            0.01,
        )
    ]
    for domain in DOMAINS:
        sketches = drawings(domain)
        rows.append((f"`interpret`, {domain}", median_ms(partial(interpret, domain=domain), sketches), 0.25))
        some = sketches[:: 1 + len(sketches) // 33]
        median, p99 = np.percentile(stroke_times(domain, some), [50, 99])
        adapted = np.median(stroke_times(domain, some, corrected_thrice(domain)))
        rows += [
            (f"`add_stroke`, {domain}, median", median, 0.05),
            (f"`add_stroke`, {domain}, p99", p99, 0.2),
            (f"`add_stroke`, {domain}, median after three corrections", adapted, 0.05),
        ]
    blocks = [
        cut(dict(enumerate(strokes)), text["ink"])
        for sketch, strokes in zip(load("flowcharts", "test")[::9], drawings("flowcharts")[::9], strict=True)
        for text in sketch["text"]
    ]
    rows.append(("`read_text`, a flowchart's block", median_ms(read_text, blocks), 0.25))
    print(f"Y = {y:.1f} ms\n")
    table(
        ["Call", "ms", "Share of Y", "Target"],
        [[name, f"{t:.3f}", f"{t / y:.3f}", f"{goal}"] for name, t, goal in rows],
    )
    table(
        ["30 drawings against one (target 2x)", "`add_stroke`", "`erase`", "`undo`"],
        [*map(full_page, DOMAINS)],
    )


def start(_: argparse.Namespace) -> None:
    first_stroke = (
        "import fastsketch; fastsketch.Sketch({!r}).add_stroke([(0, 0), (90, 0), (90, 50), (0, 50)])"
    )
    programs = {"`import numpy`": "import numpy"} | {
        name: first_stroke.format(name) for name in (*DOMAINS, "shapes")
    }
    best = dict.fromkeys(programs, np.inf)
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its byte code, whatever this shell says.
        environment = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        for name, code in list(programs.items()) * 6:
            began = perf_counter()
            subprocess.run([sys.executable, "-c", code], env=environment, check=True)
            best[name] = min(best[name], 1e3 * (perf_counter() - began))
    rows = [[name, f"{time:.0f}", f"{time / best['`import numpy`']:.2f}x"] for name, time in best.items()]
    table(["New process, to the first stroke's answer (target 2.5x)", "Wall ms", "Against NumPy"], rows)


def big_page(domain: str, symbols: int = 1000) -> list[Stroke]:
    counts = np.cumsum([len(sketch["symbols"]) for sketch in load(domain, "test")] * 9)
    return [s for tile in tiled((drawings(domain) * 9)[: np.searchsorted(counts, symbols) + 1]) for s in tile]


def memory(options: argparse.Namespace) -> None:
    rows = []
    for domain in DOMAINS:
        job = pickle.dumps((big_page(domain), domain, options.cycles))
        run = subprocess.run([sys.executable, "-c", _MEMORY], input=job, stdout=subprocess.PIPE, check=True)
        symbols, size, growth = map(int, run.stdout.split())
        rows.append([domain, f"{symbols:,}", f"{size / 1e6:.0f}", f"{growth / 1e6:.1f}"])
    growth_title = f"Growth over {options.cycles:,} strokes added and erased, MB"
    table(["Memory", "Symbols", "Whole process, MB (target 150)", growth_title], rows)


def files(_: argparse.Namespace) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bench.fastsketch")
        for name, strokes in (
            ("One circuit", drawings("circuits")[0]),
            ("1,000 symbols", big_page("circuits")),
        ):
            sketch = Sketch.from_ink(strokes, "circuits")
            sketch.diagram.read()
            times = [median_ms(sketch.save, [path] * 3), median_ms(Sketch.load, [path] * 3)]
            size, costs = path.stat().st_size, []
            for target in None, path:
                sketch.autosave(target)
                costs.append(
                    np.median([(ms(sketch.add_stroke, strokes[0]), sketch.undo())[0] for _ in range(40)])
                )
            rows.append([name, f"{size / 1e3:,.0f}", *(f"{t:.2f}" for t in (*times, costs[1] - costs[0]))])
    table(["Page", "kB", "`save`, ms", "`load`, ms", "`autosave` adds to a stroke, ms"], rows)


def user(_: argparse.Namespace) -> None:
    circuits = load("circuits", "test")
    rows = [
        [name, *live_user.corrections(circuits, learn)]
        for name, learn in (("Learning", True), ("No learning", False))
    ]
    table(
        ["Simulated user", "Symbols before", "Symbols after", "Precision after", "Gestures a circuit"], rows
    )
    rows = [
        [name, *live_user.flicker(load(name, "test")[::step], name)]
        for name, step in zip(DOMAINS, (1, 9), strict=True)
    ]
    table(["Flicker", "Symbols", "Far strokes after them", "Changed label", "Changed id"], rows)


def editing(_: argparse.Namespace) -> None:
    sets = {
        "circuits": "circuits",
        "class-notes": "circuits",
        "flowcharts": "flowcharts",
        "logic-circuits": "circuits",
    }
    rows = [[name, *live_user.false_scribbles(load(name, "train"), domain)] for name, domain in sets.items()]
    table(["Training ink", "Strokes", "Taken for scribbles"], rows)
    rows = [
        [name, *live_user.scribbles(load(name, "test")[::step], name)]
        for name, step in zip(DOMAINS, (2, 9), strict=True)
    ]
    table(["Generated scribbles", "Symbols", "Deleted, %"], rows)
    rows = [["shapes", *live_user.formal_edits(400)]]
    table(["Generated edits of formal shapes", "Events", "Right shape, %"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (speed, start, memory, files, user, editing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--cycles", type=int, default=3000, help="strokes to add and erase for `memory`")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
