import numpy as np
import pytest

from fastsketch import Sketch
from tests.live import ink


@pytest.mark.parametrize(
    ("domain", "drawing", "center", "size"),
    [
        ("flowcharts", ink.flowchart, (200, 290), (170, 110)),
        ("flowcharts", ink.flowchart, (200, 470), (170, 70)),
        ("circuits", ink.circuit, (250, 100), (85, 50)),
        ("circuits", ink.circuit, (100, 200), (75, 85)),
    ],
)
def test_scribbling_over_a_symbol_deletes_it_and_undo_brings_it_back(domain, drawing, center, size):
    sketch = Sketch.from_ink(drawing(), domain)
    before, victim = sketch.diagram, ink.symbol_at(sketch, center)
    changes = sketch.add_stroke(ink.scribble(center, size))
    assert (changes.action, changes.stroke, changes.strokes_added) == ("scribble", None, ())
    assert set(ink.labels(sketch)) == {symbol.id for symbol in before.symbols} - {victim.id}
    sketch.undo()
    assert ink.everything(sketch.diagram) == ink.everything(before)


def test_scribbling_over_a_word_leaves_its_box():
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    before = ink.labels(sketch)
    sketch.add_stroke(ink.scribble((200, 100), (70, 32)))
    assert (ink.labels(sketch), sketch.diagram.text) == (before, ())


def test_scribbling_across_a_line_deletes_it():
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    sketch.add_stroke(ink.scribble((180, 200), (40, 50), 9)[:, ::-1])
    assert len(sketch.diagram.connectors) == 1
    sketch = Sketch.from_ink(ink.circuit(), "circuits")
    assert sketch.add_stroke(ink.scribble((250, 300), (50, 50), 12)).strokes_removed == (
        len(ink.circuit()) - 1,
    )


TURNS = np.linspace(0, 10 * np.pi, 80)


@pytest.mark.parametrize(
    "stroke",
    [
        pytest.param(ink.scribble((250, 300), (60, 40), 9), id="a tall resistor over a wire"),
        pytest.param(ink.scribble((100, 300), (8, 8), 12), id="a shaded junction dot"),
        pytest.param(np.column_stack([np.cos(TURNS), np.sin(TURNS)]) * 4 + 300, id="a spiralled dot"),
        pytest.param(ink.scribble((400, 130), (5, 50), 9), id="an overtraced wire"),
        pytest.param(ink.scribble((252, 100), (66, 32), 7), id="an overtraced resistor"),
        pytest.param(ink.scribble((250, 200), (80, 80), 14), id="a scribble on bare paper"),
    ],
)
def test_other_zigzags_are_ink(stroke):
    assert Sketch.from_ink(ink.circuit(), "circuits").add_stroke(stroke).action == "stroke"


def test_shading_a_diode_is_ink():
    sketch = Sketch.from_ink([*ink.circuit(), *ink.part("diode", (250, 300), (50, 50))], "circuits")
    x = np.linspace(226, 270, 15)
    shading = ink.pen(np.column_stack([x, 300 + np.resize([1, -1], 15) * (278 - x) / 2]))
    assert sketch.add_stroke(shading).action == "stroke"


def test_scribbles_can_be_switched_off():
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    sketch.configure(scribble_deletes=False)
    assert sketch.add_stroke(ink.scribble((200, 290), (170, 110))).action == "stroke"
