import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch.kernels import dispatch
from tests.kernels.shapes import SQUARE, ZIGZAG, arc, awkward_points, sampled, turned

RESISTOR = np.array([[-10, 0], *ZIGZAG, [16, 0]])
FIGURES = {
    "line": SQUARE[:2],
    "corner": SQUARE[:3],
    "square": SQUARE,
    "thin box": SQUARE * [10, 1],
    "there and back": SQUARE[[0, 1, 0]],
    "gentle bend": np.array([[0, 0], [1, 0], [2, 0.5]]),
    "hexagon": arc(7),
    "octagon": arc(9),
    "star": arc(6, 720),
    "zigzag": ZIGZAG,
    "resistor": RESISTOR,
}


def assert_cut_at(xy, cuts, corners, within):
    assert len(cuts) == len(corners)
    assert np.hypot(*(xy[cuts, :2] - corners).T).max() <= within


def with_time(xy, milliseconds):
    return np.column_stack([xy, milliseconds])


@pytest.mark.parametrize("name", FIGURES)
def test_a_stroke_of_corners_alone_is_cut_at_each(geometry, name):
    assert geometry.segment_points(FIGURES[name]).tolist() == list(range(len(FIGURES[name])))


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize("n", [150, 2000])
def test_a_sampled_figure_is_cut_at_its_corners_alone(geometry, name, n):
    corners = turned(FIGURES[name], 0.3)
    xy = sampled(corners, n)
    assert_cut_at(xy, geometry.segment_points(xy), corners, 1.5 * np.hypot(*(xy[1] - xy[0])))


@pytest.mark.parametrize("size", [12, 40, 300])
@pytest.mark.parametrize("angle", [0.05, 0.4, 0.7])
def test_the_stairs_of_a_pixel_grid_are_not_corners(geometry, size, angle):
    corners = turned(SQUARE[:3] * size, angle)
    xy = np.round(sampled(corners, 3 * size))
    assert_cut_at(xy, geometry.segment_points(xy), corners, 2)


@pytest.mark.parametrize("n", [16, 60, 1000])
@pytest.mark.parametrize("degrees", [90, 360])
def test_an_arc_stays_whole(geometry, n, degrees):
    assert geometry.segment_points(arc(n, degrees)).tolist() == [0, n - 1]


def test_an_s_is_cut_where_its_curvature_changes_sign(geometry):
    half = arc(100, 180) + np.array([1, 0])
    xy = np.vstack([half, -half[-2::-1]])
    assert_cut_at(xy, geometry.segment_points(xy), [[2, 0], [0, 0], [-2, 0]], 0.25)


def test_a_line_is_cut_from_the_arc_that_it_runs_into(geometry):
    xy = sampled([[1, -6], *arc(50, 180)], 300)
    assert_cut_at(xy, geometry.segment_points(xy), [[1, -6], [1, 0], [-1, 0]], 0.4)


def test_a_pause_cuts_a_straight_line(geometry):
    xy, ticks = sampled(SQUARE[:2], 101), np.full(101, 8.0)
    assert geometry.segment_points(with_time(xy, ticks.cumsum())).tolist() == [0, 100]
    ticks[39:43] = 80
    assert geometry.segment_points(with_time(xy, ticks.cumsum())).tolist() == [0, 40, 100]


@pytest.mark.parametrize("clock", [None, np.zeros(101), np.arange(101) // 60, -np.arange(101)])
def test_without_a_working_clock_spacing_is_speed(geometry, clock):
    steps = np.ones(101)
    steps[39:43] = 0.05
    xy = np.column_stack([steps.cumsum(), np.zeros(101)])
    assert geometry.segment_points(xy if clock is None else with_time(xy, clock)).tolist() == [0, 40, 100]


def test_pixel_sets_the_smallest_detail(geometry):
    assert len(geometry.segment_points(RESISTOR, pixel=0.1)) == len(RESISTOR)
    assert len(geometry.segment_points(RESISTOR, pixel=2)) == 2


@pytest.mark.parametrize(("n", "cuts"), [(0, []), (1, [0]), (2, [0, 1]), (50, [0, 49])])
def test_dots(geometry, n, cuts):
    assert geometry.segment_points(np.ones((n, 3))).tolist() == cuts


@given(awkward_points(), st.sampled_from([None, 1e-300, 1e-3, 1e20]))
def test_cuts_rise_from_end_to_end(geometry, xy, pixel):
    cuts = geometry.segment_points(xy, pixel)
    assert (cuts[0], cuts[-1]) == (0, len(xy) - 1)
    assert (np.diff(cuts) > 0).all()


@pytest.mark.parametrize("seed", range(10))
def test_cuts_ignore_scale_place_turn_repeats_and_instruction_set(geometry, seed):
    rng = np.random.default_rng(seed)
    xy = sampled(RESISTOR * 10, 250) + rng.normal(0, 0.3, (250, 2))
    xy = np.round(xy) if seed % 2 else xy
    cuts = dispatch.load("geometry", "portable").segment_points(xy).tolist()
    for moved in (xy, xy * 1e-3, xy * 1e3, xy + 1e7, turned(xy, 1)):
        assert geometry.segment_points(moved).tolist() == cuts
    assert (geometry.segment_points(xy.repeat(3, axis=0)) // 3).tolist() == cuts


def test_a_very_long_zigzag_keeps_every_corner(geometry):
    n = 100_000
    xy = np.column_stack([np.arange(n), np.arange(n) % 2 * 3])
    assert len(geometry.segment_points(xy, pixel=0.1)) == n
