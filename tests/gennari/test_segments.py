import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fastsketch.ink.segments import SegmentParams, fitted_polylines, segment
from fastsketch.ink.strokes import joined, whole
from fastsketch.parse.stages import Decision
from tests.gennari.ink import arc, inductor, line, resistor

CORNER = line((0, 0), (10, 0), (10, 10))


def test_a_zigzag_is_lines_and_humps_are_arcs():
    segments = segment({4: resistor()[0], 7: inductor()[0]})
    assert segments.runs[:, 0].tolist() == [4] * 6 + [7] * 4
    assert segments.sweeps == pytest.approx([0] * 6 + [np.pi] * 4, abs=0.05)
    assert segments.lengths[:2] == pytest.approx([5**0.5, 17**0.5])


@pytest.mark.parametrize(("degrees", "is_arc"), [(25, False), (60, True), (-200, True), (360, True)])
def test_what_turns_little_is_a_line(degrees, is_arc):
    (sweep,) = segment({0: arc((0, 0), 5, 0, degrees)}).sweeps
    assert np.degrees(sweep) == pytest.approx(degrees * is_arc, abs=2)


def test_feedback_splits_a_poor_fit():
    turns = np.linspace(0, 3.5 * np.pi, 200)
    spiral = {0: np.exp(turns / 4)[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])}
    assert len(segment(spiral).runs) > len(segment(spiral, params=SegmentParams(feedback=False)).runs)


def test_feedback_merges_a_hook_and_a_pause_in_a_line():
    hooked = {0: line((0.2, 0.7), (0, 0), (10, 0))}
    times = np.cumsum(np.where(np.abs(np.arange(61) - 30) < 4, 300.0, 5.0))
    paused = {0: np.column_stack([np.arange(61.0), np.zeros(61), times])}
    for strokes in hooked, paused:
        assert len(segment(strokes, params=SegmentParams(feedback=False)).runs) == 2
        assert len(segment(strokes).runs) == 1


def test_split_and_merge_are_obeyed_and_the_later_wins():
    split, merge = Decision("split", ((0, 4, 5),)), Decision("merge", ((0, 0, 21),))
    assert segment({0: CORNER}, [split]).runs.tolist() == [[0, 0, 5], [0, 4, 11], [0, 10, 21]]
    assert segment({0: CORNER}, [split, merge]).runs.tolist() == [[0, 0, 21]]
    assert segment({0: CORNER}, [merge, split]).runs.tolist() == [[0, 0, 5], [0, 4, 21]]


def test_a_decided_symbol_is_cut_out_exactly():
    segments = segment({0: CORNER}, [Decision("symbol", ((0, 3, 16),)), Decision("merge", ((0, 0, 21),))])
    assert segments.ink(np.flatnonzero(segments.within([(0, 3, 16)]))) == ((0, 3, 16),)


def test_polylines_lie_on_the_fit_and_every_stroke_has_an_entry():
    lines = fitted_polylines(
        {0: CORNER, 1: arc((3, 4), 5, 10, -290), 2: np.empty((0, 2)), 3: np.ones((1, 3))}
    )
    assert np.allclose(lines[0], [[(0, 0), (10, 0)], [(10, 0), (10, 10)]])
    assert np.hypot(*(lines[1][0] - (3, 4)).T) == pytest.approx(5, rel=0.01)
    assert lines[1][0][-1] == pytest.approx(arc((3, 4), 5, 10, -290)[-1], abs=0.05)
    assert lines[2] == [] and np.allclose(lines[3], 1)
    assert fitted_polylines({}) == {}


@given(st.floats(1e-3, 1e3), st.floats(0, 6.3), st.floats(-1e6, 1e6))
def test_size_turn_and_place_do_not_move_the_cuts(scale, angle, shift):
    turn = scale * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    assert (
        segment({0: resistor()[0] @ turn + shift}).runs.tolist() == segment({0: resistor()[0]}).runs.tolist()
    )


any_stroke = arrays(float, st.tuples(st.integers(1, 40), st.integers(2, 3)), elements=st.floats(-1e7, 1e7))


@given(st.lists(any_stroke, max_size=4), st.sampled_from([0, 0.03]))
def test_the_segments_of_any_ink_cover_it_and_are_finite(ink, detail):
    strokes = dict(enumerate(ink))
    segments = segment(strokes, params=SegmentParams(detail=detail))
    assert segments.ink(range(len(segments.runs))) == whole(strokes)
    assert all(np.isfinite(column).all() for column in segments)


@given(st.lists(st.tuples(st.sampled_from([0, 4, 7]), st.integers(0, 60), st.integers(1, 60)), max_size=5))
def test_a_segment_is_within_ink_if_one_unbroken_run_holds_it(cuts):
    segments = segment({4: resistor()[0], 7: inductor()[0]})
    ink = [(stroke, first, first + count) for stroke, first, count in cuts]
    assert segments.within(ink).tolist() == [
        any(stroke == held and start <= first and past <= end for held, start, end in joined(ink))
        for stroke, first, past in segments.runs.tolist()
    ]
