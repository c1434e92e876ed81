"""Embed a Sketch in a canvas of your own: teach it two symbols, draw, and offer alternatives on a tap.

The canvas here prints what a real one would paint. Run it with `python examples/embed.py`.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch import Domain, Sketch
from fastsketch.live.changes import Changes


class Canvas:
    def __init__(self, domain: Domain) -> None:
        self.sketch = Sketch(domain)
        self.captions: dict[str, str] = {}

    def pen_up(self, points: ArrayLike, button_held: bool = False) -> None:
        changes = self.sketch.gesture(points) if button_held else self.sketch.add_stroke(points)
        if changes.tapped in self.captions:
            self.show_menu(changes.tapped)
        self.repaint(changes)

    def show_menu(self, id: str) -> None:
        choices = self.sketch.alternatives(id)[:3]
        print("menu:", ", ".join(f"{label} {score:.0%}" for label, score in choices))
        self.repaint(self.sketch.relabel(id, choices[1].label))  # The user picks the second.

    def repaint(self, changes: Changes) -> None:
        for id in changes.removed:
            self.captions.pop(id, None)
        for symbol in self.sketch.diagram.symbols:
            if symbol.id in changes.added + changes.changed:
                self.captions[symbol.id] = symbol.label


rng = np.random.default_rng(0)
SYMBOLS = {
    "valve": [(-40, -25), (40, 25), (40, -25), (-40, 25), (-40, -25)],
    "tank": [(-30, -40), (-30, 20), (0, 40), (30, 20), (30, -40), (-30, -40)],
}


def by_hand(corners: ArrayLike, x: float = 0.0) -> NDArray[np.float64]:
    """Stand in for the user's pen."""
    xy = np.add(corners, (x, 0)) + rng.normal(0, 1.5, np.shape(corners))
    return np.linspace(xy[:-1], xy[1:], 15, axis=1).reshape(-1, 2)


examples = {label: [[by_hand(corners)] for _ in range(5)] for label, corners in SYMBOLS.items()}
canvas = Canvas(Domain.learn("plumbing", examples))

canvas.pen_up(by_hand(SYMBOLS["tank"]))
canvas.pen_up(by_hand([(30, 0), (160, 0)]))
canvas.pen_up(by_hand(SYMBOLS["valve"], x=200))
print("drawn:", *canvas.captions.values())

canvas.pen_up([(200, 0)], button_held=True)
print("corrected:", *canvas.captions.values())

canvas.repaint(canvas.sketch.undo())
print("undone:", *canvas.captions.values())
