"""Record the animation in the README: `python -m bench.app_animation`."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from bench.browser import Server, Tab, chromium
from fastsketch import read_ink
from fastsketch.pen.web.greeting import EXAMPLES

IMAGES = Path(__file__).parents[1] / "docs/images"
WIDTH, HEIGHT = 1100, 570
PIXELS_A_FRAME = 70
FRAME_MS = 70


def record(tab: Tab) -> list[tuple[Image.Image, int]]:
    """Return frames and their lengths. Each is taken at rest, so a slow machine gives the same film."""
    page, frames = tab.page, []

    def shoot(milliseconds: int = FRAME_MS) -> None:
        frames.append((Image.open(io.BytesIO(page.screenshot())).convert("RGB"), milliseconds))

    shoot(900)
    tab.evaluate("canvas.viewport.set({ x: 150, y: 36, scale: 0.85 })")
    for stroke in read_ink(EXAMPLES / "circuits.json")[0]:
        points = np.array(tab.on_screen(stroke))
        frame_of = np.hypot(*np.diff(points, axis=0).T).cumsum() // PIXELS_A_FRAME
        tab.pen("mousePressed", points[0].tolist())
        for part in np.split(points[1:], np.flatnonzero(np.diff(frame_of)) + 1):
            tab.moves(part.tolist())
            shoot()
        tab.pen("mouseReleased", points[-1].tolist())
        tab.settle()
    expect(page.locator(".fs-label", has_text="4 kΩ")).to_be_visible()
    shoot(900)
    page.get_by_role("button", name="Simulate").click()
    expect(page.locator(".fs-readout")).to_have_count(2)
    shoot(1800)
    page.get_by_role("button", name="Tidy", exact=True).click()
    expect(page.locator(".fs-formal text").first).to_be_visible()
    page.wait_for_timeout(1500)
    shoot(2600)
    return frames


def quantised(pictures: list[Image.Image]) -> list[Image.Image]:
    """Give frames one palette, so that each is stored as its difference from the last."""
    strip = Image.fromarray(np.concatenate(pictures)).quantize(255, dither=Image.Dither.NONE)
    return [strip.crop((0, top, WIDTH, top + HEIGHT)) for top in range(0, strip.height, HEIGHT)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, reduced_motion="reduce")
        frames = record(Tab(page, server.url))
    pictures = [frame for frame, _ in frames]
    # The last two bring new colours.
    first, *rest = [*quantised(pictures[:-2]), *quantised(pictures[-2:])]
    first.save(
        IMAGES / "draw.gif", save_all=True, append_images=rest, duration=[ms for _, ms in frames], loop=0
    )


if __name__ == "__main__":
    main()
