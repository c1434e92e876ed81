"""Moving, resizing, copying, formal shapes, and editing them by drawing."""

from contextlib import suppress
from itertools import pairwise, product
from math import pi

import numpy as np
import pytest

from fastsketch import InkError, Sketch, interpret
from fastsketch.ink.strokes import Pen, cut
from tests.live import ink
from tests.needs import need_corpus
from training.corpus import load, strokes_of


def meaning(sketch):
    return ink.labels(sketch), ink.edges(sketch), ink.owners(sketch), ink.wiring(sketch)


def points(sketch, item):
    return np.concatenate(cut(sketch.diagram.strokes, item.ink))


@pytest.fixture(params=["ink", "formal"])
def chart(request):
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    if request.param == "formal":
        sketch.beautify()
    return sketch


@pytest.fixture(params=["ink", "formal"])
def circuit(request):
    sketch = Sketch.from_ink(ink.circuit(), "circuits")
    if request.param == "formal":
        sketch.beautify()
    return sketch


def test_a_moved_shape_brings_its_writing_and_drags_its_connector(chart):
    before, box, word = meaning(chart), ink.symbol_at(chart, (200, 100)), points(chart, chart.diagram.text[0])
    assert box.id in chart.move([box.id], (250, -40)).changed
    assert meaning(chart) == before
    assert ink.symbol_at(chart, (450, 60)).geometry.center == pytest.approx((450, 60), abs=3)
    assert points(chart, chart.diagram.text[0]) == pytest.approx(word + np.array((250, -40)))
    link = next(link for link in chart.diagram.connectors if link.source == box.id)
    assert np.array(link.route)[[0, -1]] == pytest.approx(np.array([(450, 101), (200, 238)]), abs=8)


@pytest.mark.parametrize("offset", [(0, -60), (40, 0), (-30, 40)])
def test_a_moved_part_drags_its_wires(circuit, offset):
    before = meaning(circuit)
    circuit.move([ink.symbol_at(circuit, (250, 100)).id], offset)
    assert meaning(circuit) == before
    assert len(before[-1]) == 3


def test_parts_that_touched_get_a_wire_when_they_part():
    sketch = Sketch("circuits")
    sketch.place("resistor", (100, 100), (80, 30))
    (second,) = [
        id for id in sketch.place("resistor", (180, 100), (80, 30)).added if id in ink.labels(sketch)
    ]
    before = ink.wiring(sketch)
    sketch.move([second], (70, 0))
    assert ink.wiring(sketch) == before
    assert sorted(map(len, before)) == [1, 1, 2]


def test_a_resized_shape_stays_attached(chart):
    before, diamond = meaning(chart), ink.symbol_at(chart, (200, 290))
    chart.resize([diamond.id], (1.5, 0.8))
    assert meaning(chart) == before
    assert np.ptp(points(chart, ink.symbol_at(chart, (200, 290))), axis=0) == pytest.approx((240, 80), abs=8)


def test_a_pasted_copy_has_its_own_ids_and_the_same_links_and_text(chart):
    chart.set_text(ink.symbol_at(chart, (200, 290)).id, "n > 0?")
    labels, edges = ink.labels(chart), ink.edges(chart)
    added = chart.paste(chart.copy(chart.select(ink.loop((200, 280), (200, 300)))), (600, 0)).added
    assert labels.items() <= ink.labels(chart).items()
    assert edges.items() <= ink.edges(chart).items()
    top, middle, bottom = (ink.symbol_at(chart, (800, y)).id for y in (100, 290, 470))
    pasted = {ends for id, ends in ink.edges(chart).items() if id in added}
    assert pasted == {(top, middle), (middle, bottom)}
    assert chart.diagram.typed[middle] == "n > 0?"


@pytest.mark.parametrize(("domain", "drawing"), [("flowcharts", ink.flowchart), ("circuits", ink.circuit)])
def test_beautify_keeps_the_meaning_and_the_geometry_and_undo_brings_back_the_ink(domain, drawing):
    sketch = Sketch.from_ink(drawing(), domain)
    before, meant = sketch.diagram, meaning(sketch)
    sketch.beautify()
    assert meaning(sketch) == meant
    places = [
        {s.id: (s.geometry.center, s.geometry.size) for s in d.symbols} for d in (before, sketch.diagram)
    ]
    assert places[0] == places[1]
    for symbol in sketch.diagram.symbols:
        lines, _ = sketch.domain.outline(symbol.label, symbol.geometry, symbol.variant)
        assert np.array_equal(points(sketch, symbol), np.concatenate(lines))
    writing = {run[0] for text in sketch.diagram.text for run in text.ink}
    assert sketch.formal_strokes == sketch.diagram.strokes.keys() - writing
    assert sketch.beautify().action == ""
    sketch.undo()
    assert ink.everything(sketch.diagram) == ink.everything(before)


def test_beautify_sets_parts_square_and_wires_level():
    tilt = np.array([[1, 0.06], [-0.06, 1]])
    sketch = Sketch.from_ink([stroke @ tilt for stroke in ink.circuit()], "circuits")
    sketch.beautify()
    assert [symbol.geometry.angle / (pi / 2) % 1 for symbol in sketch.diagram.symbols] == [0, 0, 0]
    for wire in sketch.diagram.wires:
        for line in cut(sketch.diagram.strokes, wire.ink):
            assert np.abs(np.diff(line, axis=0)).min(axis=1).max() < 1e-6


def test_beautify_takes_a_selection_of_strokes_and_keeps_their_pen():
    sketch = Sketch("flowcharts")
    for stroke in ink.flowchart():
        sketch.add_stroke(stroke, Pen("#aa0000", 3))
    sketch.beautify([0])
    (formal,) = sketch.formal_strokes
    assert ink.symbol_at(sketch, (200, 100)).ink[0][0] == formal
    assert sketch.diagram.pens[formal] == Pen("#aa0000", 3)


def test_live_conversion_is_undone_alone_and_restored_ink_stays_ink():
    sketch, (box,) = Sketch("flowcharts"), ink.shape("process", (200, 100))
    sketch.configure(live_conversion=True)
    changes = sketch.add_stroke(box)
    assert (changes.action, changes.added, changes.strokes_added) == ("convert", ("s0",), (1,))
    sketch.undo()
    assert np.array_equal(sketch.diagram.strokes[0], box)
    sketch = Sketch.from_bytes(sketch.to_bytes())
    sketch.add_stroke(ink.pen([(200, 142), (200, 237)]))
    sketch.undo()
    for stroke in ink.flowchart()[1:]:
        sketch.add_stroke(stroke)
    assert np.array_equal(sketch.diagram.strokes[0], box)
    assert ink.symbol_at(sketch, (200, 290)).ink[0][0] in sketch.formal_strokes
    assert all(all(ends) for ends in ink.edges(sketch).values())


def test_a_stencil_part_has_the_pins_of_its_outline():
    sketch = Sketch("circuits")
    sketch.place("bjt", (100, 100), 60, pi / 2, "pnp")
    (symbol,) = sketch.diagram.symbols
    assert (symbol.label, symbol.variant) == ("bjt", "pnp")
    assert np.array(symbol.pins) == pytest.approx(
        np.array(sketch.domain.outline("bjt", symbol.geometry, "pnp")[1])
    )


def test_drawing_over_a_formal_shape_edits_it_and_all_stays_attached():
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    sketch.beautify()
    sketch.set_text("s0", "start")
    labels, *links = meaning(sketch)
    (stroke,) = ink.shape("data", (200, 100), (190, 80))
    changes = sketch.add_stroke(stroke)
    assert (changes.action, changes.added, changes.removed) == ("edit", (), ())
    assert meaning(sketch) == (labels | {"s0": "data"}, *links)
    assert sketch.diagram.typed == {"s0": "start"}
    sketch.undo()
    assert np.array_equal(sketch.diagram.strokes[max(sketch.diagram.strokes)], stroke)
    assert ink.labels(sketch)["s0"] == "process"


def test_an_edit_may_take_several_strokes():
    sketch = Sketch("flowcharts")
    sketch.place("process", (200, 100), (160, 80))
    for x in (136, 264):
        sketch.add_stroke(ink.pen([(x, 60), (x, 140)]))
    assert ink.labels(sketch) == {"s0": "subprocess"}
    assert sketch.formal_strokes == sketch.diagram.strokes.keys()


def test_arrows_and_words_on_formal_shapes_are_no_edits():
    sketch = Sketch("flowcharts")
    sketch.place("process", (200, 100), (160, 80))
    sketch.place("decision", (200, 290), (160, 100))
    strokes = [*ink.word(168, 90), *ink.arrow((200, 138), (200, 242))]
    assert {sketch.add_stroke(stroke).action for stroke in strokes} == {"stroke"}
    assert list(ink.edges(sketch).values()) == [("s0", "s1")]


def test_a_line_splits_a_formal_shape_and_an_outline_merges_two():
    sketch = Sketch("flowcharts")
    sketch.place("process", (200, 100), (300, 80))
    sketch.place("decision", (290, 290), (160, 100))
    for stroke in ink.arrow((290, 142), (290, 237)):
        sketch.add_stroke(stroke)
    (half,) = sketch.add_stroke(ink.pen([(210, 58), (210, 142)])).added
    assert ink.labels(sketch) == {"s0": "process", "s1": "decision", half: "process"}
    assert ink.symbol_at(sketch, (280, 100)).geometry.size == pytest.approx((140, 80), abs=4)
    assert list(ink.edges(sketch).values()) == [(half, "s1")]
    sketch.add_stroke(*ink.shape("process", (200, 100), (304, 84)))
    merged = ink.symbol_at(sketch, (200, 100))
    assert len(ink.labels(sketch)) == 2
    assert merged.geometry.size == pytest.approx((302, 82), abs=6)
    assert list(ink.edges(sketch).values()) == [(merged.id, "s1")]


def test_new_ink_joins_two_formal_shapes_into_one():
    sketch = Sketch("shapes")
    sketch.place("rectangle", (100, 100), (100, 80))
    sketch.place("rectangle", (200, 100), (100, 80))
    sketch.add_stroke(*ink.shape("rectangle", (150, 100), (200, 80), domain="shapes"))
    assert list(ink.labels(sketch).values()) == ["rectangle"]


def test_a_ring_drawn_well_outside_a_formal_circle_makes_a_donut():
    sketch = Sketch("shapes")
    (id,) = sketch.place("circle", (0, 0), 80).added
    assert sketch.add_stroke(*ink.shape("circle", (0, 0), (180, 180), domain="shapes")).action == "edit"
    assert ink.labels(sketch) == {id: "donut"}


@pytest.mark.parametrize("slant", [0, 30])
def test_live_conversion_waits_for_every_side_of_a_shape(slant):
    corners = [(slant, 0), (0, 80), (160, 80), (160 + slant, 0), (slant, 0)]
    sketch = ink.drawn(ink.shape("terminator", (80, -150)), ink.scoring(1.0))
    sketch.configure(live_conversion=True)
    for side in pairwise(corners[:-1]):
        assert sketch.add_stroke(ink.pen(side)).stroke is not None
    assert sketch.add_stroke(ink.pen(corners[-2:])).action == "convert"
    assert sorted(ink.labels(sketch).values()) == ["data" if slant else "process", "terminator"]
    assert not sketch.diagram.leftover


def test_live_conversion_leaves_a_first_letter_as_ink():
    sketch = Sketch(ink.scoring(1.0))
    sketch.configure(live_conversion=True)
    sketch.place("process", (0, 0), (300, 100))
    assert sketch.add_stroke(ink.loop((-100, 0), (22, 24))).action == "stroke"


def test_live_conversion_of_real_flowcharts_keeps_their_shapes_and_arrows():
    def counts(diagram):
        return len(diagram.symbols), sum(bool(link.source and link.target) for link in diagram.connectors)

    need_corpus()
    same = 0
    for strokes in map(strokes_of, load("flowcharts", "train")[:96:12]):
        sketch = Sketch("flowcharts")
        sketch.configure(live_conversion=True)
        for stroke in strokes:
            sketch.add_stroke(stroke)
        same += counts(sketch.diagram) == counts(interpret(strokes, "flowcharts"))
    assert same >= 6


def test_a_move_keeps_the_nets_or_is_refused(circuit):
    before, nets, moved = ink.everything(circuit.diagram), ink.wiring(circuit), 0
    for symbol, offset in product(circuit.diagram.symbols, product((-220, 0, 130), (-160, 45, 260))):
        with suppress(InkError):
            circuit.move([symbol.id], offset)
            assert ink.wiring(circuit) == nets
            circuit.undo()
            moved += 1
        assert ink.everything(circuit.diagram) == before
    assert moved >= 18


def test_a_part_that_moves_with_a_wire_stays_joined_to_the_other_end(circuit):
    nets, part = ink.wiring(circuit), ink.symbol_at(circuit, (250, 100))
    wires = [wire.id for wire in circuit.diagram.wires if wire.net in part.nets]
    circuit.move([part.id, *wires], (0, -90))
    assert ink.wiring(circuit) == nets


def test_a_part_that_is_put_down_on_a_pin_joins_it():
    sketch = Sketch("circuits")
    (first,), (second,) = (sketch.place("resistor", (x, 0), (80, 30)).added for x in (0, 200))
    sketch.move([second], (-120, 0))
    assert [first, second] in ink.wiring(sketch)
