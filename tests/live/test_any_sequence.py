"""Whatever the user does, in whatever order, the sketch is what a fresh replay gives."""

import tempfile
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from fastsketch import InkError, Sketch
from fastsketch.ink.strokes import joined
from tests.live import ink

points = st.tuples(st.integers(60, 420), st.integers(60, 500))
offsets = st.tuples(st.integers(-60, 60), st.integers(-60, 60)) | st.just((900, 0))
picks = st.integers(0, 99)


def items(diagram):
    return {item.id: item for item in (*diagram.symbols, *diagram.connectors, *diagram.wires, *diagram.text)}


class AnySequence(RuleBasedStateMachine):
    @initialize(domain=st.sampled_from(["flowcharts", "circuits"]), live_conversion=st.booleans())
    def start(self, domain, live_conversion):
        self.sketch = Sketch.from_ink(ink.flowchart() if domain == "flowcharts" else ink.circuit(), domain)
        self.sketch.configure(live_conversion=live_conversion)
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "kept.fastsketch")
        self.sketch.autosave(self.path)
        self.labels = list(self.sketch.domain.kinds)

    def act(self, method, *arguments):
        before = self.sketch.diagram
        try:
            changes = getattr(self.sketch, method)(*arguments)
        except InkError:
            assert self.sketch.diagram is before
            return
        after = self.sketch.diagram
        assert set(changes.added) == items(after).keys() - items(before).keys()
        assert set(changes.removed) == items(before).keys() - items(after).keys()
        assert set(changes.strokes_added) == after.strokes.keys() - before.strokes.keys()
        assert set(changes.strokes_removed) == before.strokes.keys() - after.strokes.keys()
        for id in before.strokes.keys() & after.strokes.keys():
            assert (id in changes.strokes_changed) == (before.strokes[id] is not after.strokes[id])
        if changes.action not in ("", "tap", "undo", "redo", "edit", "convert", "configure"):
            self.sketch.undo()
            assert ink.everything(self.sketch.diagram) == ink.everything(before)
            self.sketch.redo()
            assert ink.everything(self.sketch.diagram) == ink.everything(after)

    def chosen(self, *picks):
        ids = [*items(self.sketch.diagram), *list(self.sketch.diagram.strokes)[:4], "missing"]
        return [ids[pick % len(ids)] for pick in picks]

    @rule(start=points, end=points)
    def draw_line(self, start, end):
        self.act("add_stroke", ink.pen([start, end]))

    @rule(pick=picks, center=points)
    def draw_symbol(self, pick, center):
        label = self.labels[pick % len(self.labels)]
        for stroke in ink.shape(label, center, (90, 60), domain=self.sketch.domain)[:3]:
            self.act("add_stroke", stroke)

    @rule(pick=picks, center=points)
    def place(self, pick, center):
        self.act("place", self.labels[pick % len(self.labels)], center, (90, 60))

    @rule(center=points)
    def scribble(self, center):
        self.act("add_stroke", ink.scribble(center, (170, 120), 16))

    @rule(pick=picks)
    def erase(self, pick):
        self.act("erase", self.chosen(pick))

    @rule(start=points, end=points, radius=st.integers(1, 30), whole=st.booleans())
    def rub(self, start, end, radius, whole):
        self.act("erase_along", [start, end], radius, whole)

    @rule(chosen=st.lists(picks, max_size=3), offset=offsets)
    def move(self, chosen, offset):
        self.act("move", self.chosen(*chosen), offset)

    @rule(pick=picks, scale=st.sampled_from([0.5, 1.5, (1.4, 1.0)]))
    def resize(self, pick, scale):
        self.act("resize", self.chosen(pick), scale)

    @rule(center=points, offset=offsets)
    def copy_and_paste(self, center, offset):
        self.act("paste", self.sketch.copy(self.sketch.select(ink.loop(center, (150, 200)))), offset)

    @rule(pick=st.none() | picks)
    def beautify(self, pick):
        self.act("beautify", None if pick is None else self.chosen(pick))

    @rule(pick=picks, text=st.sampled_from([None, "4k7", "i < n?"]))
    def set_text(self, pick, text):
        self.act("set_text", *self.chosen(pick), text)

    @rule(pick=picks, label=picks)
    def relabel(self, pick, label):
        self.act("relabel", *self.chosen(pick), self.labels[label % len(self.labels)])

    @rule(center=points, kind=st.sampled_from(["circle", "strike", "merge_segments"]))
    def gesture(self, center, kind):
        path = ink.loop(center, (90, 70))
        self.act(kind, path if kind == "circle" else path[[5, 25]])

    @rule(point=points)
    def split_segment(self, point):
        self.act("split_segment", point, 60)

    @rule(threshold=st.sampled_from([0.0, 0.9]))
    def set_threshold(self, threshold):
        self.sketch.configure(threshold=threshold)

    @rule(operations=st.lists(st.sampled_from(["undo", "redo"]), min_size=1, max_size=3))
    def travel(self, operations):
        for operation in operations:
            self.act(operation)

    @rule()
    def drop_history(self):
        self.sketch.drop_history(keep=2)

    @rule()
    def come_back_after_a_kill(self):
        before, self.sketch = self.sketch, Sketch.load(self.path)
        assert ink.everything(self.sketch.diagram) == ink.everything(before.diagram)
        assert (self.sketch.can_undo, self.sketch.can_redo) == (before.can_undo, before.can_redo)
        self.sketch.autosave(self.path)

    @invariant()
    def all_ink_is_accounted_for(self):
        diagram = self.sketch.diagram
        found = items(diagram)
        assert len(found) == sum(map(len, (diagram.symbols, diagram.connectors, diagram.wires, diagram.text)))
        held = joined([*diagram.leftover, *(run for item in found.values() for run in item.ink)])
        assert held == tuple(sorted((id, 0, len(s)) for id, s in diagram.strokes.items() if len(s)))
        assert {end for link in diagram.connectors for end in (link.source, link.target)} <= {None, *found}
        assert {text.owner for text in diagram.text} <= {None, *found}
        assert all(np.isfinite(stroke).all() for stroke in diagram.strokes.values())

    def teardown(self):
        if not hasattr(self, "folder"):
            return
        with self.folder:
            replayed = [diagram for _, diagram in self.sketch.replay()] or [
                Sketch(self.sketch.domain).diagram
            ]
            assert ink.everything(replayed[-1]) == ink.everything(self.sketch.diagram)
            fresh = Sketch.load(self.path)
            fresh.switch_domain(fresh.domain)
            assert ink.everything(fresh.diagram) == ink.everything(self.sketch.diagram)


TestAnySequence = AnySequence.TestCase
TestAnySequence.settings = settings(max_examples=25, stateful_step_count=14)
