from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch import InkError, Sketch
from fastsketch.pen import PenBackend, PenEvent
from fastsketch.pen.scene import Scene
from tests.pen.ink import box, example, ring, through


def events(points, tool="tip", **more):
    phases = ["down", *["move"] * (len(points) - 1), "up"]
    return [
        PenEvent(phase, tool, x, y, **more)
        for phase, (x, y) in zip(phases, [*points, points[-1]], strict=True)
    ]


def feed(backend, sequence):
    return [backend.handle(event) for event in sequence][-1]


def labels(backend):
    return [symbol.label for symbol in backend.sketch.diagram.symbols]


@pytest.fixture
def backend():
    return PenBackend(Sketch("flowcharts"))


@pytest.fixture
def with_box(backend):
    feed(backend, events(box(100, 100)))
    assert labels(backend) == ["process"]
    return backend


@pytest.mark.parametrize("tool", ["tip", "touch"])
def test_a_contact_becomes_one_stroke_with_its_exact_points(backend, tool):
    outcome = feed(backend, events(box(0, 0), tool))
    assert np.array_equal(backend.sketch.diagram.strokes[outcome.changes.stroke][:, :2], box(0, 0))


def test_a_cancelled_contact_leaves_nothing(backend):
    feed(backend, [*events(box(0, 0))[:-1], PenEvent("cancel", "tip", 0, 0), PenEvent("up", "tip", 0, 0)])
    assert not backend.sketch.diagram.strokes


def test_touch_leaves_no_ink_once_a_pen_has_hovered(backend):
    feed(backend, [PenEvent("move", "tip", 5, 5), *events(box(0, 0), "touch")])
    assert not backend.sketch.diagram.strokes


def test_a_mouse_does_not_stop_fingers_from_drawing(backend):
    feed(backend, [*events(box(0, 0), mouse=True), *events(box(0, 300), "touch")])
    assert len(backend.sketch.diagram.strokes) == 2


def test_a_palm_that_lands_first_leaves_no_ink_and_cannot_end_the_stroke(backend):
    palm, pen = events(through((400, 400), (420, 410)), "touch"), events(box(0, 0))
    feed(backend, [*palm[:2], *pen[:20], *palm[2:], *palm[:1], PenEvent("cancel", "touch", 0, 0), *pen[20:]])
    (stroke,) = backend.sketch.diagram.strokes.values()
    assert np.array_equal(stroke[:, :2], box(0, 0))


def test_two_fingers_leave_no_ink_and_one_draws_again(backend):
    first, second = events(box(0, 0), "touch", pointer=1), events(box(300, 0), "touch", pointer=2)
    feed(backend, [*first[:5], *second, *first[5:]])
    assert not backend.sketch.diagram.strokes
    feed(backend, first)
    assert labels(backend) == ["process"]


def test_a_stroke_whose_end_was_lost_is_kept(backend):
    feed(backend, [*events(box(0, 0))[:-1], *events(box(0, 300))])
    assert labels(backend) == ["process", "process"]


@pytest.mark.parametrize(("tool", "mode"), [("eraser", "draw"), ("eraser", "select"), ("tip", "erase")])
def test_the_eraser_end_and_the_eraser_tool_erase(with_box, tool, mode):
    with_box.mode = mode
    feed(with_box, events(box(100, 100), tool))
    assert not with_box.sketch.diagram.strokes


@pytest.mark.parametrize(("tool", "mode"), [("barrel", "draw"), ("tip", "gesture")])
def test_gestures_tap_strike_and_circle_without_leaving_ink(with_box, tool, mode):
    with_box.mode, (symbol,) = mode, with_box.sketch.diagram.symbols
    assert feed(with_box, events([(180, 130)], tool)).changes.tapped == symbol.id
    feed(with_box, events(through((90, 80), (280, 190)), tool))
    assert labels(with_box) == []
    feed(with_box, events(ring(180, 135, 130), tool))
    assert labels(with_box) == ["process"]
    assert len(with_box.sketch.diagram.strokes) == 1


def test_selecting_by_tap_and_by_lasso(with_box):
    with_box.mode, (symbol,) = "select", with_box.sketch.diagram.symbols
    assert feed(with_box, events([(100, 130)])).selected == [symbol.id]
    assert feed(with_box, events(ring(180, 135, 130))).selected == [symbol.id]
    assert feed(with_box, events([(900, 900)])).selected == []


def test_reach_follows_the_zoom(with_box):
    with_box.mode, miss = "select", events([(70, 130)])
    assert not feed(with_box, miss).selected
    with_box.pixel = 4.0
    assert feed(with_box, miss).selected


@given(
    st.lists(
        st.builds(
            PenEvent,
            st.sampled_from(["down", "move", "up", "cancel"]),
            st.sampled_from(["tip", "barrel", "eraser", "touch"]),
            *[st.integers(0, 300)] * 3,
            pointer=st.integers(0, 1),
            mouse=st.booleans(),
        ),
        max_size=30,
    )
)
def test_after_events_in_any_order_the_pen_still_draws(sequence):
    backend = PenBackend(Sketch("flowcharts"))
    lifted = [
        PenEvent("cancel", "tip", 0, 0, 0, pointer, mouse) for pointer in (0, 1) for mouse in (False, True)
    ]
    for event in [*sequence, *lifted]:
        with suppress(InkError):
            backend.handle(event)
    assert feed(backend, events(box(5000, 5000))).changes.stroke is not None


def test_the_scenes_differences_add_up_to_a_fresh_scene():
    sketch, scene, shown = Sketch("circuits"), Scene(), {}
    steps = [lambda stroke=stroke: sketch.add_stroke(stroke) for stroke in example("circuits")]
    steps += [
        lambda: sketch.move([sketch.diagram.symbols[0].id], (10, 5)),
        lambda: sketch.erase([4]),
        sketch.undo,
    ]
    for step in steps:
        step()
        figures, gone = scene.update(sketch.diagram)
        shown = {id: box for id, box in shown.items() if id not in gone} | {
            f.id: (f.label, f.box) for f in figures
        }
        assert shown == {f.id: (f.label, f.box) for f in Scene().update(sketch.diagram)[0]}
    sketch.add_stroke([(5000, 5000)])
    assert len(scene.update(sketch.diagram)[0]) == 1
