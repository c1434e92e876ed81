"""Pen-up to label on screen, in the real app on loopback, on pages of 100 symbols: `python -m bench.app`."""

import argparse
import tempfile
import time
from math import pi
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from bench.browser import Server, Tab, chromium
from fastsketch import Sketch
from fastsketch.ink.strokes import Stroke
from training.app_examples import Sheet, divider, flowchart

PAUSE = 0.05
"""Seconds between strokes: just long enough for handwriting to be in the middle of being read."""
_STOPWATCH = """
window.times = [];
let lifted;
addEventListener("pointerup", (event) => (lifted = event.timeStamp), true);
canvas.connection.on("done", () => {
  const [start, labelled] = [lifted, performance.now()];
  // A message posted in an animation frame arrives once that frame has been laid out and painted.
  requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => times.push([labelled - start, performance.now() - start]);
    port2.postMessage(0);
  });
});
"""


def tiled(drawings: list[list[Stroke]]) -> list[Stroke]:
    places = (np.array([900 * (rank % 7), 800 * (rank // 7), 0]) for rank in range(len(drawings)))
    return [stroke + place for ink, place in zip(drawings, places, strict=True) for stroke in ink]


def ladder(rungs: int) -> list[Stroke]:
    sheet = Sheet("circuits")
    for left in range(0, 240 * rungs, 240):
        sheet.line((left, 0), (left + 72, 0))
        sheet.part("resistor", (left + 120, 0))
        sheet.line((left + 168, 0), (left + 240, 0), (left + 240, 110))
        sheet.part("capacitor", (left + 240, 120), pi / 2)
        sheet.line((left + 240, 130), (left + 240, 240), (left, 240))
    return sheet.strokes


def pages() -> dict[str, tuple[str, list[Stroke], int]]:
    """Each page's domain and ink, and how many of its strokes make the first 100 symbols."""
    return {
        "25 small circuits": ("circuits", tiled([divider(seed) for seed in range(30)]), 25 * len(divider())),
        "25 small flowcharts": (
            "flowcharts",
            tiled([flowchart(seed) for seed in range(28)]),
            25 * len(flowchart()),
        ),
        "one connected circuit": ("circuits", ladder(60), len(ladder(50))),
    }


def measure(browser: Browser, domain: str, ink: list[Stroke], ready: int, strokes: int) -> np.ndarray:
    """Return two times for each stroke: until its label is in the document, and until that is painted."""
    with tempfile.TemporaryDirectory() as folder:
        Sketch.from_ink(ink[:ready], domain).save(path := Path(folder, "page.fastsketch"))
        with Server(Path(folder), path) as server:
            tab = Tab(browser.new_page(viewport={"width": 1280, "height": 800}), server.url)
            tab.page.locator(".fs-label b:not(:empty)").first.wait_for(state="attached")
            tab.evaluate(_STOPWATCH)
            drawn = ink[ready:][:strokes]
            points = np.concatenate(drawn)[:, :2]
            tab.evaluate("canvas.viewport.fit(argument)", [*points.min(axis=0), *points.max(axis=0)])
            for stroke in drawn:
                tab.stroke(stroke)
                time.sleep(PAUSE)  # First, so that the driver does not compete with what it times.
                tab.settle()
            times = np.array(tab.page.evaluate("times"))
            tab.page.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strokes", type=int, default=60, help="the most strokes to time on each page")
    parser.add_argument("--vsync", action="store_true", help="wait for a 60 Hz screen's next frame, too")
    args = parser.parse_args()
    print(
        "| Page of 100 symbols | Strokes | Label set, median | p95 | Painted, median | p95 (target 16 ms) |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    with chromium(*([] if args.vsync else ["--disable-frame-rate-limit"])) as browser:
        for name, (domain, ink, ready) in pages().items():
            times = measure(browser, domain, ink, ready, args.strokes)
            cells = [f"{value:.1f} ms" for value in np.percentile(times, [50, 95], axis=0).T.ravel()]
            print(f"| {name} | {len(times)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
