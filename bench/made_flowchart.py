"""A flowchart that is known without recognition, for timing and testing the tidy layout and the writers."""

from collections.abc import Sequence

import numpy as np

from fastsketch.diagram import Connector, Diagram, Geometry, Symbol, Text
from fastsketch.domains.domain import resolve
from fastsketch.ink.strokes import Point, Runs, Stroke

SHAPES = (
    ("terminator", (200, 40), (120, 50), "Start"),
    ("data", (200, 140), (150, 50), "Read n"),
    ("decision", (200, 260), (150, 80), "n < 3?"),
    ("process", (430, 260), (130, 50), "n = n + 1"),
    ("process", (200, 390), (130, 50), "Print n"),
    ("document", (200, 500), (130, 70), "Report"),
    ("connection", (200, 600), (36, 36), None),
)
ARROWS = (
    (0, 1, ((200, 68), (200, 112)), None),
    (1, 2, ((200, 168), (200, 217)), None),
    (2, 3, ((278, 260), (362, 260)), "yes"),
    (3, 1, ((430, 232), (430, 140), (270, 140)), None),
    (2, 4, ((200, 303), (200, 362)), "no"),
    (4, 5, ((200, 418), (200, 462)), None),
    (5, 6, ((200, 532), (200, 580)), None),
)


def flowchart(copies: int = 1, seed: int = 0) -> Diagram:
    """Return copies of a loop, side by side, each a little askew and with its writing read."""
    domain, rng = resolve("flowcharts"), np.random.default_rng(seed)
    strokes: list[Stroke] = []
    symbols, connectors, text = [], [], []

    def ink(lines: Sequence[Stroke]) -> Runs:
        strokes.extend(lines)
        return tuple((len(strokes) - len(lines) + n, 0, len(line)) for n, line in enumerate(lines))

    def write(owner: str, words: str | None, at: Point | Stroke) -> None:
        if words:
            along = np.linspace(-1, 1, 40)
            wave = np.column_stack([3.0 * len(words) * along, 6 * np.sin(20 * along)]) + at
            text.append(Text(f"t{len(text)}", ink([wave]), owner, words, 0.9))

    for copy in range(copies):
        corner = 700.0 * np.array(divmod(copy, 10))
        for number, (label, centre, size, words) in enumerate(SHAPES):
            x, y = (corner + centre + rng.uniform(-3, 3, 2)).tolist()
            width, height = (size * rng.uniform(0.96, 1.04, 2)).tolist()
            geometry = Geometry((x, y), (width, height), rng.uniform(-0.04, 0.04))
            outline, _ = domain.outline(label, geometry, None)
            symbols.append(Symbol(f"s{copy}_{number}", label, ink(outline), geometry, text=words))
            write(symbols[-1].id, words, (x, y))
        for number, (source, target, corners, words) in enumerate(ARROWS):
            route = corner + corners + rng.uniform(-3, 3, (len(corners), 2))
            ends = (f"s{copy}_{source}", f"s{copy}_{target}")
            drawn = tuple((x, y) for x, y in route.tolist())
            connectors.append(Connector(f"c{copy}_{number}", ink([route]), *ends, drawn, text=words))
            write(connectors[-1].id, words, route.mean(axis=0) + np.array([15, -12]))
    return Diagram(
        domain, dict(enumerate(strokes)), tuple(symbols), tuple(connectors), text=tuple(text), is_read=True
    )
