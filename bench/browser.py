"""Driving the real app in headless Chromium, for its tests, its benchmark and its animation."""

import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from playwright.sync_api import Browser, Page, expect, sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 30_000
_BUTTONS = {"tip": ("left", 1), "barrel": ("right", 2)}
_MOVES = """([points, buttons]) => {
  const { pointerId, target } = window.landing;
  const pen = { pointerType: "pen", pointerId, buttons, pressure: 0.5, bubbles: true };
  for (const [clientX, clientY] of points) {
    target.dispatchEvent(new PointerEvent("pointermove", { ...pen, clientX, clientY }));
  }
}"""


class Server:
    """`fastsketch draw` in a process of its own, on loopback."""

    def __init__(self, data: Path, *arguments: str | Path) -> None:
        start = "import sys; from fastsketch.cli import main; sys.exit(main())"
        self.command = [sys.executable, "-c", start, "draw", "--no-browser", "--data", data, *arguments]
        self.start("--port", "0")

    def start(self, *arguments: str) -> None:
        self.process = subprocess.Popen([*self.command, *arguments], stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.url = self.process.stdout.readline().split()[-1]

    def stop(self, kill: bool = False) -> int:
        (self.process.kill if kill else self.process.terminate)()
        self.process.communicate()
        return self.process.returncode

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.returncode is None:
            self.stop()


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    if not (path := shutil.which("chromium")):
        raise SystemExit("this needs `chromium` on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags]))
        browser.close()


class Tab:
    """One page of the app, and a pen to use on it. Positions are in the units of the ink."""

    def __init__(self, page: Page, url: str, module: str = "./static/app/main.js") -> None:
        self.page, self._module = page, module
        self.errors: list[str] = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.add_init_script("addEventListener('pointerdown', (e) => (window.landing = e), true)")
        self._session = page.context.new_cdp_session(page)
        page.goto(url)
        self.settle()

    def evaluate(self, body: str, argument: Any = None) -> Any:
        """Run the body of an async function that has `canvas` and `argument`."""
        return self.page.evaluate(
            f"async (argument) => {{ const {{ canvas }} = await import('{self._module}'); {body} }}", argument
        )

    def settle(self) -> None:
        """Wait until the server has confirmed every edit."""
        is_settled = self.evaluate(
            """const { connection } = canvas;
            return new Promise((resolve) => {
              const look = () => connection.online && !connection.unconfirmed && resolve(true);
              connection.on("status", look);
              setTimeout(resolve, argument, false);
              look();
            });""",
            PATIENCE_MS,
        )
        assert is_settled, "the server did not answer"

    def on_screen(self, points: ArrayLike) -> list[list[float]]:
        return self.evaluate(
            "return argument.map((p) => canvas.viewport.toClient(p))", np.asarray(points)[:, :2].tolist()
        )

    def stroke(self, points: ArrayLike, tool: str = "tip") -> None:
        self.screen_stroke(self.on_screen(points), tool)

    def screen_stroke(self, points: list[list[float]], tool: str = "tip") -> None:
        """The browser's own input lands and lifts the pen. The moves between are scripted, for speed."""
        self.pen("mousePressed", points[0], tool)
        if len(points) > 1:
            self.moves(points[1:], tool)
        self.pen("mouseReleased", points[-1], tool)

    def moves(self, points: list[list[float]], tool: str = "tip") -> None:
        self.page.evaluate(_MOVES, [points, _BUTTONS[tool][1]])

    def pen(self, type: str, point: list[float], tool: str = "tip") -> None:
        button, buttons = _BUTTONS[tool]
        pressed = (
            {"buttons": 0, "force": 0} if type == "mouseReleased" else {"buttons": buttons, "force": 0.5}
        )
        event = {
            "type": type,
            "x": point[0],
            "y": point[1],
            "button": button,
            "clickCount": 1,
            "pointerType": "pen",
        }
        self._session.send("Input.dispatchMouseEvent", event | pressed)

    def draw(self, strokes: Iterable[ArrayLike]) -> None:
        for stroke in strokes:
            self.stroke(stroke)
        self.settle()
