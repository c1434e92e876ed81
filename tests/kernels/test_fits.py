import numpy as np
import pytest
from hypothesis import given, settings

from tests.kernels import references
from tests.kernels.shapes import SQUARE, arc, awkward_points, rounding, turned


@settings(max_examples=100)
@given(awkward_points())
def test_line_agrees_with_the_eigenvectors(geometry, xy):
    line, (point, _, rms) = geometry.fit_line(xy), references.line(xy)
    assert line.point == pytest.approx(point, abs=rounding(xy))
    assert line.rms == pytest.approx(rms, abs=rounding(xy))
    assert np.hypot(*line.direction) == pytest.approx(1)
    off = turned(xy - line.point, -np.arctan2(*line.direction[::-1]))[:, 1]
    assert np.sqrt(np.mean(off**2)) == pytest.approx(rms, abs=rounding(xy))


def test_line_points_the_way_that_the_pen_went(geometry):
    assert geometry.fit_line([[0, 0], [3, 4]]).direction == pytest.approx([0.6, 0.8])
    assert geometry.fit_line([[3, 4], [0, 0]]).direction == pytest.approx([-0.6, -0.8])


@pytest.mark.parametrize("degrees", [10, 45, 180, 360])
@pytest.mark.parametrize("n", [5, 30, 301])
def test_noisy_arc_agrees_with_the_eigenproblem(geometry, degrees, n):
    xy = turned(arc(n, degrees, 50), 1) + np.random.default_rng(n).normal(0, 0.02, (n, 2)) + [300, -20]
    fit, (center, radius, rms) = geometry.fit_arc(xy), references.arc(xy)
    assert (*fit.center, fit.radius, fit.rms) == pytest.approx((*center, radius, rms), rel=1e-7)


@pytest.mark.parametrize(("degrees", "shift", "error"), [(5, 0, 1e-10), (0.1, 0, 1e-8), (5, 1e7, 1e-6)])
@pytest.mark.parametrize("n", [3, 40])
def test_short_arc_is_found_exactly(geometry, degrees, shift, error, n):
    fit = geometry.fit_arc(turned(arc(n, degrees, 100), 0.7) + shift)
    assert fit.radius == pytest.approx(100, rel=error)
    assert fit.center == pytest.approx([shift, shift], abs=100 * error)
    assert fit.rms < 1e-8


@given(awkward_points(kinds=("collinear", "upright", "two places", "repeated")))
def test_straight_ink_has_an_infinite_radius_and_a_dot_has_none(geometry, xy):
    fit = geometry.fit_arc(xy)
    assert fit.radius == (np.inf if np.ptp(xy, axis=0).any() else 0)
    assert fit.center == pytest.approx(xy.mean(axis=0), abs=rounding(xy))
    assert fit.rms <= rounding(xy)


@given(awkward_points())
def test_arc_is_never_nan(geometry, xy):
    fit = geometry.fit_arc(xy)
    assert np.isfinite([*fit.center, fit.rms]).all()
    assert fit.radius >= 0


@settings(max_examples=200)
@given(awkward_points())
def test_box_has_the_least_area_and_holds_every_point(geometry, xy):
    box, (long, short) = geometry.oriented_box(xy), references.box_size(xy)
    assert box.area == pytest.approx(long * short, abs=long * rounding(xy))
    assert box.area == box.size[0] * box.size[1]
    assert box.size[0] >= box.size[1]
    assert -np.pi / 2 < box.angle <= np.pi / 2
    assert (np.abs(turned(xy - box.center, -box.angle)) <= box.size / 2 + rounding(xy)).all()


def test_box_of_a_turned_rectangle(geometry):
    box = geometry.oriented_box(turned((SQUARE - 0.5) * [4, 1], 0.3) + np.array([5, 6]))
    assert (*box.center, *box.size, box.angle, box.area) == pytest.approx((5, 6, 4, 1, 0.3, 4))


@pytest.mark.parametrize("scale", [1e-40, 1e-3, 1e25])
def test_fits_follow_any_scale(geometry, scale):
    xy = arc(20, 100) * [1, 1.2]
    assert geometry.fit_line(xy * scale).rms / scale == pytest.approx(geometry.fit_line(xy).rms)
    assert geometry.fit_arc(xy * scale).radius / scale == pytest.approx(geometry.fit_arc(xy).radius)
    assert geometry.oriented_box(xy * scale).size / scale == pytest.approx(geometry.oriented_box(xy).size)


def test_results_show_their_fields(geometry):
    assert repr(geometry.fit_arc([[1, 2]])) == "Arc(center=[1.0, 2.0], radius=0.0, rms=0.0)"
