"""The shape knowledge graph: which shapes are one edit apart, and where they differ (Wu 2014)."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fastsketch.errors import InkError
from fastsketch.files import shipped

CORRECTION, REPLACEMENT, ENHANCEMENT = MODES = ("correction", "replacement", "enhancement")
Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of a shape's box."""
_COLORS = {CORRECTION: "#d1495b", REPLACEMENT: "#8d99ae", ENHANCEMENT: "#00798c"}


class Edge(NamedTuple):
    modes: tuple[str, ...]
    """A mined edge has one."""
    areas: tuple[Area, ...] = ()
    """Where the two shapes differ; none means everywhere."""


@dataclass(frozen=True)
class ShapeGraph:
    labels: tuple[str, ...]
    edges: Mapping[tuple[str, str], Edge]

    def leaving(self, label: str) -> Mapping[str, Edge]:
        """Return the edges from `label`, by the label that each leads to."""
        return self._by_source.get(label, {})

    @cached_property
    def _by_source(self) -> dict[str, dict[str, Edge]]:
        table: dict[str, dict[str, Edge]] = {}
        for (source, target), edge in self.edges.items():
            table.setdefault(source, {})[target] = edge
        return table

    def with_edge(self, source: str, target: str, mode: str) -> "ShapeGraph":
        """Return this graph with one more way to turn `source` into `target`."""
        self._check(source, target)
        if mode not in MODES:
            raise InkError(f"there is no editing mode {mode!r}; choose from {', '.join(MODES)}")
        old = self.edges.get((source, target), Edge(()))
        edge = old._replace(modes=tuple(dict.fromkeys([*old.modes, mode])))
        return ShapeGraph(self.labels, {**self.edges, (source, target): edge})

    def without_edge(self, source: str, target: str) -> "ShapeGraph":
        self._check(source, target)
        return ShapeGraph(
            self.labels, {ends: e for ends, e in self.edges.items() if ends != (source, target)}
        )

    def _check(self, *labels: str) -> None:
        for label in labels:
            if label not in self.labels:
                raise InkError(f"the graph has no shape {label!r}")

    def to_json(self) -> str:
        rows = ",\n".join(json.dumps([*ends, *edge]) for ends, edge in sorted(self.edges.items()))
        return f'{{"labels": {json.dumps(self.labels)}, "edges": [\n{rows}\n]}}\n'

    @classmethod
    def from_json(cls, text: str) -> "ShapeGraph":
        data = json.loads(text)
        edges = {(a, b): Edge(tuple(modes), tuple(map(tuple, areas))) for a, b, modes, areas in data["edges"]}
        return cls(tuple(data["labels"]), edges)

    def to_dot(self, modes: tuple[str, ...] = MODES) -> str:
        """Draw the edges of these modes for Graphviz."""
        names = {label: f"n{k}" for k, label in enumerate(self.labels)}
        arrows = {(*ends, mode) for ends, edge in self.edges.items() for mode in edge.modes if mode in modes}
        lines = [
            "digraph {",
            "overlap=false; outputorder=edgesfirst; node [shape=none]; edge [arrowsize=0.6]",
        ]
        for label in sorted({label for arrow in arrows for label in arrow[:2]}):
            lines.append(f"{names[label]} [label={_quoted(label)}]")
        for source, target, mode in sorted(arrows):
            is_mutual = (target, source, mode) in arrows
            if source < target or not is_mutual:
                style = f'color="{_COLORS[mode]}", dir={"both" if is_mutual else "forward"}'
                lines.append(f"{names[source]} -> {names[target]} [{style}]")
        return "\n".join([*lines, "}\n"])


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def read_graph(package: str) -> ShapeGraph:
    """Read the graph that ships in a domain's folder."""
    return ShapeGraph.from_json(shipped(package, "graph.json").read_text(encoding="utf-8"))
