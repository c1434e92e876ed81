"""Generated ink for the live tests, and ways to look at a sketch."""

from dataclasses import replace
from math import pi

import numpy as np

from fastsketch import Sketch
from fastsketch.diagram import Geometry
from fastsketch.domains.domain import resolve


def pen(line, step=3.0, wobble=0.7):
    """Draw a polyline in small steps with a slow wobble."""
    line = np.asarray(line, dtype=float)
    along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    stops = np.union1d(np.arange(0, along[-1], step), along)
    xy = np.column_stack([np.interp(stops, along, column) for column in line.T])
    return xy + wobble * np.sin(stops[:, None] / (17, 23) + line[0])


def shape(label, center, size=(160, 80), angle=0.0, domain="flowcharts"):
    return [pen(line) for line in resolve(domain).outline(label, Geometry(center, size, angle), None)[0]]


def arrow(start, end):
    start, end = complex(*start), complex(*end)
    barbs = [end + 16 * (start - end) / abs(start - end) * np.exp(turn) for turn in (0.5j, -0.5j)]
    return [pen([(z.real, z.imag) for z in line]) for line in ((start, end), (barbs[0], end, barbs[1]))]


def word(x, y, height=20):
    """Write "HELL" from the top left."""
    letters = [
        [(0, 0), (0, 1)], [(0, 0.5), (0.6, 0.5)], [(0.6, 0), (0.6, 1)],
        [(1.5, 0), (0.9, 0), (0.9, 1), (1.5, 1)], [(0.9, 0.5), (1.4, 0.5)],
        [(1.8, 0), (1.8, 1), (2.3, 1)], [(2.6, 0), (2.6, 1), (3.1, 1)],
    ]  # fmt: skip
    return [pen(np.multiply(line, height) + np.array((x, y)), 2, 0.3) for line in letters]


def flowchart():
    """A process that holds a word, above a decision, above a terminator."""
    return [
        *shape("process", (200, 100)),
        *word(168, 90),
        *arrow((200, 142), (200, 237)),
        *shape("decision", (200, 290), (160, 100)),
        *arrow((200, 342), (200, 437)),
        *shape("terminator", (200, 470), (160, 60)),
    ]


def part(label, center, size, angle=0.0):
    return shape(label, center, size, angle, "circuits")


def circuit():
    """A battery on the left, with a resistor on top and one on the right."""
    return [
        *part("voltage-source", (100, 200), (70, 70), pi / 2),
        pen([(100, 165), (100, 100), (210, 100)]),
        *part("resistor", (250, 100), (80, 30)),
        pen([(290, 100), (400, 100), (400, 160)]),
        *part("resistor", (400, 200), (80, 30), pi / 2),
        pen([(400, 240), (400, 300), (100, 300), (100, 235)]),
    ]


def scribble(center, size, passes=12):
    x = np.linspace(-0.5, 0.5, passes + 1)
    return pen(np.column_stack([x, np.resize([-0.5, 0.5], passes + 1)]) * size + center)


def loop(center, radii):
    turn = np.linspace(0, 1.95 * pi, 40)
    return np.column_stack([np.cos(turn), np.sin(turn)]) * radii + center


def scoring(score):
    """The flowcharts domain, with one score for every symbol."""
    real = resolve("flowcharts")

    def structure(region, groups, kinds):
        found = real.structure(region, groups, kinds)
        return found._replace(symbols=tuple(replace(symbol, score=score) for symbol in found.symbols))

    return replace(real, structure=structure)


def drawn(strokes, domain, **options):
    sketch = Sketch(domain, **options)
    for stroke in strokes:
        sketch.add_stroke(stroke)
    return sketch


def symbol_at(sketch, point):
    return min(sketch.diagram.symbols, key=lambda s: np.hypot(*np.subtract(s.geometry.center, point)))


def labels(sketch):
    return {symbol.id: symbol.label for symbol in sketch.diagram.symbols}


def edges(sketch):
    return {link.id: (link.source, link.target) for link in sketch.diagram.connectors}


def owners(sketch):
    return {text.id: text.owner for text in sketch.diagram.text}


def wiring(sketch):
    nets = {}
    for symbol in sketch.diagram.symbols:
        for net in symbol.nets:
            nets.setdefault(net, []).append(symbol.id)
    return sorted(map(sorted, nets.values()))


def everything(diagram):
    """All that a diagram holds before its handwriting is read, in a form that `==` compares."""
    return diagram, {id: stroke.tobytes() for id, stroke in diagram.strokes.items()}
