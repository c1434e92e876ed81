"""Time and memory of `interpret` on large pages and on the worst ink: `python -m bench.huge_ink`."""

import time
import tracemalloc

import numpy as np

import fastsketch
from fastsketch.ink.strokes import Stroke
from training.app_examples import divider, flowchart

DOMAINS = ("circuits", "flowcharts", "shapes")


def tiled(ink: list[Stroke], copies: int, pitch: float) -> list[Stroke]:
    size = np.ptp(np.concatenate(ink)[:, :2], axis=0) * pitch
    return [stroke[:, :2] + size * divmod(copy, 10) for copy in range(copies) for stroke in ink]


def pages(domain: str) -> dict[str, list[Stroke]]:
    usual, rng = divider() if domain == "circuits" else flowchart(), np.random.default_rng(0)
    hatching = [np.linspace((k, 0), (k + 300, 600), 30) for k in range(1000)]
    return {
        "one drawing": usual,
        "10 drawings": tiled(usual, 10, 1.6),
        "100 drawings": tiled(usual, 100, 1.6),
        "100 drawings that touch": tiled(usual, 100, 1.0),
        "one stroke of 100,000 points": [rng.normal(size=(100_000, 2)).cumsum(axis=0)],
        "2,000 strokes on one spot": list(rng.normal(size=(2000, 8, 2)).cumsum(axis=1)),
        "2,000 strokes of cross-hatching": hatching + [line[:, ::-1] for line in hatching],
    }


def cost(ink: list[Stroke], domain: str) -> str:
    """Each run gets its own copy of the ink, moved, so that nothing is remembered from the last."""
    fastsketch.interpret([stroke + 1 for stroke in ink[:40]], domain)
    start = time.process_time()
    fastsketch.interpret(ink, domain)
    seconds = time.process_time() - start
    moved = [stroke + 2 for stroke in ink]
    tracemalloc.start()
    fastsketch.interpret(moved, domain)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{1e3 * seconds:,.0f} ms, {peak / 1e6:.0f} MB"


def main() -> None:
    inks = {domain: pages(domain) for domain in DOMAINS}
    print("| Ink |", *(f"`{domain}` |" for domain in DOMAINS), "\n|---|---|---|---|")
    for title in inks["circuits"]:
        print(f"| {title} |", *(f"{cost(inks[domain][title], domain)} |" for domain in DOMAINS), flush=True)


if __name__ == "__main__":
    main()
