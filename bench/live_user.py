"""A simulated user on real ink: the gestures that correct a circuit, edits, flicker and scribbles."""

from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from fastsketch import Diagram, InkError, Sketch
from fastsketch.domains.profile import Profile
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.ink.strokes import Stroke, cut
from fastsketch.live.geometry import distances, extent, spread
from fastsketch.live.scribble import is_sweeping
from fastsketch.symbols.graph import read_graph
from training.corpus import Json, load, scorer, strokes_of
from training.edits import events


def _symbols(diagram: Diagram) -> list[Json]:
    return [{"id": s.id, "label": s.label, "ink": s.ink, "geometry": s.geometry} for s in diagram.symbols]


def _found_at(judge: Any, truth: Json, diagram: Diagram) -> Json | None:
    strokes = {run[0] for run in truth["ink"]}
    near = [found for found in _symbols(diagram) if any(run[0] in strokes for run in found["ink"])]
    best = max(near, key=lambda found: judge.overlap(truth, found), default=None)
    return best if best and judge.overlap(truth, best) >= 0.5 else None


def _lasso(points: Stroke) -> Stroke:
    """Go round the ink at a tenth of its size."""
    turn = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    around = (points[:, None] + 0.1 * extent(points) * np.column_stack([np.cos(turn), np.sin(turn)])).reshape(
        -1, 2
    )
    corners = ConvexHull(around).vertices
    return around[[*corners, corners[0]]]


def _correct(sketch: Sketch, truth: Json) -> int:
    """Circle what was missed, tap what is misnamed and strike what is false. Return the gestures made."""
    judge, gestures = scorer().Ink(truth), 0
    for _ in range(2):
        for symbol in truth["symbols"]:
            if not _found_at(judge, symbol, sketch.diagram):
                gestures += _tried(
                    sketch, _lasso(np.concatenate(cut(sketch.diagram.strokes, symbol["ink"]))[:, :2])
                )
            if (found := _found_at(judge, symbol, sketch.diagram)) and found["label"] != symbol["label"]:
                sketch.relabel(found["id"], symbol["label"])
                gestures += 1
        found = _symbols(sketch.diagram)
        for index in set(range(len(found))) - set(scorer().match(judge, truth["symbols"], found).values()):
            geometry = found[index]["geometry"]
            gestures += _tried(
                sketch, geometry.center + max(geometry.size) * np.array([[-0.6, -0.6], [0.6, 0.6]])
            )
    return gestures


def _tried(sketch: Sketch, gesture: Stroke) -> int:
    with suppress(InkError):
        sketch.gesture(gesture, tolerance=extent(gesture) / 10)
    return 1


def corrections(circuits: list[Json], learn: bool) -> list[str]:
    """Each writer corrects their circuits in turn and then confirms them (Gennari 2005, section 5)."""
    profiles: dict[str, Profile] = {}
    totals: Counter[str] = Counter()
    for truth in circuits:
        profile = profiles.setdefault(truth["writer"], Profile())
        sketch = Sketch.from_ink(strokes_of(truth), "circuits", profile=profile, learn=learn)
        judge = scorer().Ink(truth)
        totals["before"] += len(scorer().match(judge, truth["symbols"], _symbols(sketch.diagram)))
        totals["gestures"] += _correct(sketch, truth)
        totals["after"] += len(scorer().match(judge, truth["symbols"], _symbols(sketch.diagram)))
        totals.update(symbols=len(truth["symbols"]), found=len(sketch.diagram.symbols))
        sketch.confirm()
    shares = [
        totals["before"] / totals["symbols"],
        totals["after"] / totals["symbols"],
        totals["after"] / totals["found"],
    ]
    return [*(f"{100 * share:.1f}" for share in shares), f"{totals['gestures'] / len(circuits):.2f}"]


def false_scribbles(sketches: list[Json], domain: str) -> list[str]:
    """Count the real strokes that would delete something. Only those that sweep need the ink before them."""
    pages = [strokes_of(sketch) for sketch in sketches]
    suspects = [
        (page[:n], stroke) for page in pages for n, stroke in enumerate(page) if n and is_sweeping(stroke)
    ]
    actions = [Sketch.from_ink(before, domain).add_stroke(stroke).action for before, stroke in suspects]
    return [f"{sum(map(len, pages)):,}", str(actions.count("scribble"))]


def scribbles(sketches: list[Json], domain: str) -> list[str]:
    """Sweep a generated scribble over each symbol, at any angle and a little past its ink."""
    rng, totals = np.random.default_rng(0), Counter[str]()
    for truth in sketches:
        sketch = Sketch.from_ink(strokes_of(truth), domain)
        for symbol in sketch.diagram.symbols:
            turn, passes = np.exp(1j * rng.uniform(0, np.pi)), rng.integers(8, 16)
            places = np.concatenate(cut(sketch.diagram.strokes, symbol.ink))[:, :2] @ [1, 1j] / turn
            low, high = (np.array([pick(places.real), pick(places.imag)]) for pick in (np.min, np.max))
            zigzag = np.column_stack([np.linspace(-0.5, 0.5, passes + 1), np.resize([-0.5, 0.5], passes + 1)])
            corners = (
                (zigzag + rng.normal(0, 0.03, zigzag.shape)) * (high - low) * (1.05, rng.uniform(1.1, 1.5))
            )
            line = (corners + (low + high) / 2) @ [1, 1j] * turn
            changes = sketch.add_stroke(spread([np.column_stack([line.real, line.imag])], 200))
            totals.update(symbols=1, deleted=changes.action == "scribble" and symbol.id in changes.removed)
            while sketch.can_undo:
                sketch.undo()
    return [f"{totals['symbols']:,}", f"{100 * totals['deleted'] / totals['symbols']:.1f}"]


def formal_edits(count: int) -> list[str]:
    """Draw generated edits on stencil shapes stroke by stroke, so that the sketch must group them too."""
    words = [strokes_of(word) for word in load("words", "test")]
    graph, right = read_graph("fastsketch.domains.shapes"), 0
    for event in islice(events(STENCIL, graph, words, np.random.default_rng(1)), count):
        sketch, at = Sketch("shapes"), STENCIL.fit(event.was, event.old)
        (id,) = sketch.place(event.was, at.center, at.size, at.angle, parameters=at.parameters).added
        for stroke in event.new:
            sketch.add_stroke(stroke)
        right += any((symbol.id, symbol.label) == (id, event.label) for symbol in sketch.diagram.symbols)
    return [f"{count:,}", f"{100 * right / count:.1f}"]


def flicker(sketches: list[Json], domain: str) -> list[str]:
    """Count what happens to finished symbols when a stroke arrives more than half their size away."""
    totals: Counter[str] = Counter()
    for truth in sketches:
        strokes, sketch, judge = strokes_of(truth), Sketch(domain), scorer().Ink(truth)
        points = [np.concatenate(cut(dict(enumerate(strokes)), symbol["ink"])) for symbol in truth["symbols"]]
        seen: dict[int, Json | None] = {}
        for index, stroke in enumerate(strokes):
            changes = sketch.add_stroke(stroke)
            for number, symbol in enumerate(truth["symbols"]):
                if max(run[0] for run in symbol["ink"]) > index:
                    continue
                was, known = seen.get(number), number in seen
                if not was or was["id"] in changes.changed + changes.removed:
                    seen[number] = _found_at(judge, symbol, sketch.diagram)
                if known and distances(points[number], [stroke]).min() > extent(points[number]) / 2:
                    now = seen[number]
                    totals.update(chances=1, labels=(was and was["label"]) != (now and now["label"]))
                    totals["ids"] += bool(was and now and was["id"] != now["id"])
        totals["symbols"] += len(truth["symbols"])
    return [f"{totals[name]:,}" for name in ("symbols", "chances", "labels", "ids")]
