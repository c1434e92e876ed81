import numpy as np
import pytest

from fastsketch.diagram import Geometry
from fastsketch.domains.flowcharts import shapes as flowcharts
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.errors import InkError
from fastsketch.kernels import chamfer
from fastsketch.kernels.dispatch import levels, load
from fastsketch.symbols import outlines
from fastsketch.symbols.sampling import box_of, evenly
from tests.symbols.drawings import by_hand, line, shape

ALL = {**STENCIL.outlines, **flowcharts.STENCIL.outlines}


def test_the_stencil_has_its_families_whole():
    families = [outline.family for outline in STENCIL.outlines.values()]
    assert len(families) >= 68
    assert [families.count(family) for family in ("star", "rectangle", "arrow")] == [7, 13, 17]


@pytest.mark.parametrize("label", ALL)
def test_an_outline_fills_its_box_and_is_found_again_by_the_fit(label):
    outline, rng = ALL[label], np.random.default_rng(0)
    usual = outline.usual()
    assert np.ravel(box_of(outline.draw(usual))) == pytest.approx(
        np.outer([-0.5, 0.5], usual.size).ravel(), abs=0.035
    )
    sample = outline.sample(rng)
    tilt = {"never": 0, "freely": 0.6}.get(outline.turns, 0.08)
    lines = outline.draw(Geometry((1e6, -7), sample.size, sample.angle + tilt, sample.parameters))
    fitted = outline.draw(outline.fit(lines).geometry)
    assert chamfer(*(np.concatenate(evenly(ink, 0.01)) for ink in (lines, fitted))) < 0.015


def test_a_corner_keeps_its_size_when_the_shape_is_stretched():
    for width in (100, 900):
        (edge,) = shape("single-snip-corner-rectangle", (width / 2, 25), (width, 50), snip=0.2)
        assert edge[1:3] == pytest.approx(line((width - 10, 0), (width, 10)))


@pytest.mark.parametrize("level", levels("fitting"))
def test_the_fit_gives_position_size_angle_and_parameters(level, monkeypatch):
    monkeypatch.setattr(outlines, "_native", load("fitting", level))
    geometry = STENCIL.fit(
        "simple-arrow", by_hand(shape("simple-arrow", (30, 40), (200, 80), 2.5, head=0.8), mess=0.2)
    )
    assert geometry.center == pytest.approx((30, 40), abs=3)
    assert geometry.size == pytest.approx((200, 80), abs=7)
    assert geometry.angle == pytest.approx(2.5, abs=0.04)
    assert geometry.parameters["head"] == pytest.approx(0.8, abs=0.08)


@pytest.mark.parametrize("label", STENCIL.outlines)
def test_a_level_shape_is_not_reported_as_turned_or_mirrored(label):
    geometry = STENCIL.fit(label, shape(label))
    assert abs(geometry.angle) < 0.02
    assert "flip_x" not in geometry.parameters


@pytest.mark.parametrize(
    "ink",
    [
        [line((3, 3))],
        [line((0, 0), (0, 0))],
        [line((0, 0), (1e15, 0))],
        [line((k, k % 2)) for k in range(999)],
    ],
)
def test_degenerate_ink_gets_a_finite_fit(ink):
    geometry = STENCIL.fit("cube", ink)
    assert np.isfinite(
        [*geometry.center, *geometry.size, geometry.angle, *geometry.parameters.values()]
    ).all()


def test_an_unknown_label_is_named():
    with pytest.raises(InkError, match="no shape 'blob'"):
        flowcharts.outline("blob", Geometry((0, 0), (1, 1)), None)
