"""Strokes, undo, erasing and refusals."""

import gc
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from fastsketch import InkError, Sketch, interpret
from fastsketch.domains.domain import resolve
from fastsketch.ink import strokes as stroke_checks
from fastsketch.ink.strokes import Pen
from tests.live import ink

DRAWINGS = [("flowcharts", ink.flowchart), ("circuits", ink.circuit)]


@pytest.mark.parametrize(("domain", "drawing"), DRAWINGS)
def test_the_diagram_equals_interpret_after_every_stroke_and_every_undo(domain, drawing):
    strokes, sketch = [*drawing(), [], [(5, 5)]], Sketch(domain)
    wanted = [interpret(strokes[:count], domain) for count in range(len(strokes) + 1)]
    for index, stroke in enumerate(strokes):
        assert sketch.add_stroke(stroke).stroke == index
        assert sketch.diagram == wanted[index + 1]
    assert sketch.diagram.to_dict() == wanted[-1].to_dict()
    for diagram in reversed(wanted[:-1]):
        sketch.undo()
        assert sketch.diagram == diagram
    assert not sketch.can_undo
    assert sketch.undo().action == ""


def test_a_far_stroke_changes_nothing_else():
    sketch = ink.drawn(ink.flowchart(), "flowcharts")
    before = ink.labels(sketch)
    changes = sketch.add_stroke(*ink.shape("process", (1500, 100)), Pen("#0000ff", 2))
    assert (len(changes.added), changes.changed, changes.removed) == (1, (), ())
    assert ink.labels(sketch) == before | {changes.added[0]: "process"}
    assert sketch.diagram.pens == {changes.stroke: Pen("#0000ff", 2)}


def test_the_sketch_shares_no_writable_points_with_its_caller():
    sketch, stroke = Sketch("flowcharts"), ink.pen([(0, 0), (90, 0)])
    sketch.add_stroke(stroke)
    stroke[:] = 7
    assert sketch.diagram.strokes[0][-1, 0] > 80
    with pytest.raises(ValueError, match="read-only"):
        sketch.diagram.strokes[0][:] = 7


def test_erasing_a_shape_takes_its_writing_and_frees_its_connector():
    sketch = ink.drawn(ink.flowchart(), "flowcharts")
    box, before = ink.symbol_at(sketch, (200, 100)), sketch.diagram
    assert box.id in sketch.erase([box.id]).removed
    assert sorted(ink.labels(sketch).values()) == ["decision", "terminator"]
    assert not sketch.diagram.text
    assert box.id not in {end for ends in ink.edges(sketch).values() for end in ends}
    sketch.undo()
    assert ink.everything(sketch.diagram) == ink.everything(before)


def test_the_eraser_cuts_a_stroke_between_its_points():
    sketch = ink.drawn([[(0, 0, 0), (1000, 0, 500)]], "circuits")
    assert sketch.erase_along([(400, 50)], 10).action == ""
    changes = sketch.erase_along([(400, -50), (400, 50)], 10)
    assert (changes.strokes_changed, changes.strokes_added) == ((0,), (1,))
    left, right = sketch.diagram.strokes.values()
    assert left.tolist() == [[0, 0, 0], pytest.approx([389, 0, 194.5], abs=2)]
    assert right.tolist() == [pytest.approx([411, 0, 205.5], abs=2), [1000, 0, 500]]
    sketch.erase_along([(900, 0)], 10, whole_strokes=True)
    assert list(sketch.diagram.strokes) == [0]


def test_a_part_keeps_its_id_and_value_when_its_stroke_is_cut():
    source, *rest = ink.circuit()[:-5], *ink.circuit()[-5:]
    sketch = ink.drawn([*source, np.concatenate(rest[:3]), *rest[3:]], "circuits")
    resistor = ink.symbol_at(sketch, (250, 100))
    sketch.set_text(resistor.id, "4k7")
    sketch.erase_along([(140, 80), (140, 120)], 8)
    after = next(symbol for symbol in sketch.diagram.read().symbols if symbol.id == resistor.id)
    assert (after.label, after.value) == ("resistor", 4700)
    assert after.ink != resistor.ink


def test_a_part_drawn_over_a_wire_is_spliced_into_it():
    sketch = ink.drawn(ink.circuit(), "circuits")
    assert sketch.add_stroke(*ink.part("resistor", (250, 300), (80, 30))).action == "stroke"
    assert ink.symbol_at(sketch, (250, 300)).label == "resistor"
    assert [len(set(net)) for net in ink.wiring(sketch)] == [2, 2, 2, 2]


def test_the_threshold_leaves_weak_symbols_as_ink_unless_they_are_decided():
    sketch = ink.drawn(ink.flowchart(), ink.scoring(0.5), learn=False)
    box = ink.symbol_at(sketch, (200, 100))
    sketch.confirm([box.id])
    assert len(sketch.configure(threshold=0.6).removed) == 2
    assert ink.labels(sketch) == {box.id: "process"}
    assert len(sketch.diagram.leftover) == 2
    assert len(sketch.configure(threshold=0).added) == 2


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("add_stroke", ([(0, np.nan)],), "NaN"),
        ("add_stroke", ([(0, 0)], Pen("red")), "#rrggbb"),
        ("add_stroke", ([(0, 0)], Pen(None, np.inf)), "width"),
        ("erase", (["s0", "nothing"],), "no item 'nothing'"),
        ("erase", ([0, 999],), "no stroke 999"),
        ("erase", (None,), "selection"),
        ("erase_along", ([(0, 0)], -1), "above 0"),
        ("move", ([0], (1e15, 0)), "beyond"),
        ("move", ([0], (1, 2, 3)), "2 numbers"),
        ("resize", ([0], 0), "above 0"),
        ("place", ("resistor", (0, 0), 50), "no symbol 'resistor'"),
        ("relabel", ("s0", "process", "npn"), "no variant"),
        ("set_text", ("s0", "\ud800"), "surrogate"),
        ("paste", ("text",), "copy"),
        ("circle", (ink.loop((900, 900), 20),), "no ink"),
        ("strike", ([(900, 900), (950, 950)],), "no symbol"),
        ("gesture", ([(0, 0), (90, 0), (90, 90), (0, 90)],), "no tap, circle or"),
    ],
)
def test_a_refused_action_changes_nothing(method, arguments, cause):
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    sketch.add_stroke([(0, 0), (9, 9)])
    sketch.undo()
    saved = sketch.to_bytes()
    with pytest.raises(InkError, match=cause):
        getattr(sketch, method)(*arguments)
    assert sketch.to_bytes() == saved


def test_a_stroke_past_the_page_limit_is_refused(monkeypatch):
    sketch = ink.drawn([[(0, 0), (9, 9)]], "flowcharts")
    monkeypatch.setattr(stroke_checks, "MAX_STROKES", 1)
    with pytest.raises(InkError, match="limit"):
        sketch.add_stroke([(5, 5)])
    sketch.undo()
    assert sketch.add_stroke([(5, 5)]).stroke == 0


def test_threads_can_each_run_a_sketch_or_share_one():
    jobs = [(domain, drawing()) for domain, drawing in DRAWINGS * 2]
    shared = Sketch("flowcharts")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda job: ink.drawn(job[1], job[0]).diagram, jobs))
        list(pool.map(shared.add_stroke, ink.flowchart()))
    assert results == [interpret(strokes, domain) for domain, strokes in jobs]
    assert shared.diagram == interpret(shared.diagram.strokes.values(), "flowcharts")


def test_memory_does_not_grow_once_history_is_dropped():
    sketch = Sketch(replace(resolve("flowcharts"), locator=lambda region: []))

    def churn(count):
        for index in range(count):
            sketch.erase(sketch.add_stroke([(index, 0), (index, 50)]).stroke)
            sketch.drop_history(keep=4)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        settled = churn(100)
        assert churn(300) - settled < 10_000
    finally:
        tracemalloc.stop()


def test_a_first_stroke_imports_nothing_heavy():
    code = (
        "import sys, fastsketch\n"
        "for name in 'circuits', 'flowcharts': fastsketch.Sketch(name).add_stroke([(0, 0), (9, 9)])\n"
        "print(*{'scipy', 'numba', 'torch', 'msgspec'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
