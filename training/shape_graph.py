"""Mine the shape knowledge graphs and draw them: `python -m training.shape_graph`. Needs Graphviz."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path

from fastsketch.domains.flowcharts import shapes as flowcharts
from fastsketch.domains.shapes import stencil
from fastsketch.symbols.graph import CORRECTION, ENHANCEMENT, REPLACEMENT, ShapeGraph
from fastsketch.symbols.mining import mine
from fastsketch.symbols.stencil import Stencil

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "shape-graph.svg"
Manual = Iterable[tuple[str, str, str]]

# In these enhancements the old shape becomes a small part of the new, which a match in one box cannot see.
SHAPES_BY_HAND = [
    *(
        (old, new, ENHANCEMENT)
        for old in ("ellipse", "circle")
        for new in ("can", "cone", "inverted-cone", "funnel")
    ),
    *((old, new, ENHANCEMENT) for old in ("ellipse", "circle") for new in ("donut", "no-symbol")),
    *((old, new, ENHANCEMENT) for old in ("rectangle", "square", "parallelogram") for new in ("cube",)),
    *((old, "frame", ENHANCEMENT) for old in ("rectangle", "square")),
    *(("triangle", new, ENHANCEMENT) for new in ("pyramid", "6-point-star")),
    ("simple-arrow", "striped-arrow", ENHANCEMENT),
    ("simple-arrow", "simple-double-arrow", CORRECTION),
]
NOT_ENHANCED_INTO = {"can": "rectangle", "database": "rectangle"}
"""A can nearly holds a rectangle, but strokes added across a rectangle's ends mean to reshape it."""
FLOWCHARTS_BY_HAND = [
    *((old, new, REPLACEMENT) for old, new in permutations(flowcharts.EVERYDAY, 2)),
    *((old, new, CORRECTION) for old, new in permutations(("process", "data", "terminator"), 2)),
    ("process", "subprocess", ENHANCEMENT),
    ("terminator", "database", ENHANCEMENT),
]


def build(shapes: Stencil, by_hand: Manual) -> ShapeGraph:
    graph = mine({label: outline.draw(outline.usual()) for label, outline in shapes.outlines.items()})
    for (old, new), mined in graph.edges.items():
        if ENHANCEMENT in mined.modes and NOT_ENHANCED_INTO.get(new) == shapes[old].family:
            graph = graph.without_edge(old, new)
    for edge in by_hand:
        graph = graph.with_edge(*edge)
    return graph


def picture(graph: ShapeGraph, shapes: Stencil) -> str:
    """Lay out the corrections and enhancements, and draw each shape in the place of its name."""
    dot = graph.to_dot((CORRECTION, ENHANCEMENT)).replace(
        "shape=none", "shape=circle, width=0.7, fixedsize=true, penwidth=0"
    )
    svg = subprocess.run(["neato", "-Tsvg"], input=dot, capture_output=True, text=True, check=True).stdout

    def outline(text: re.Match[str]) -> str:
        shape = shapes[text[3].replace("&#45;", "-")]
        lines = [line * 52 + [float(text[1]), float(text[2]) - 4] for line in shape.draw(shape.usual())]
        path = " ".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line) for line in lines)
        return f'<path d="{path}" fill="white" stroke="black"><title>{text[3]}</title></path>'

    return re.sub(r'<text [^>]*x="([-\d.]+)" y="([-\d.]+)"[^>]*>([^<]+)</text>', outline, svg)


def main() -> None:
    for module, by_hand in ((flowcharts, FLOWCHARTS_BY_HAND), (stencil, SHAPES_BY_HAND)):
        graph = build(module.STENCIL, by_hand)
        Path(module.__file__).with_name("graph.json").write_text(graph.to_json())
        print(module.__name__, dict(Counter(mode for edge in graph.edges.values() for mode in edge.modes)))
    PICTURE.parent.mkdir(parents=True, exist_ok=True)
    PICTURE.write_text(picture(graph, stencil.STENCIL))


if __name__ == "__main__":
    main()
