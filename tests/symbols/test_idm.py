import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fastsketch.kernels import _contour
from fastsketch.kernels.dispatch import levels, load
from fastsketch.symbols import idm
from fastsketch.symbols.idm import Batch, deformed_distances, group_features
from fastsketch.symbols.network import CONVOLUTIONS, read_arrays
from tests.symbols.drawings import by_hand, line, shape

CUBE = by_hand(shape("cube"))


@pytest.fixture(params=levels("idm"))
def level(request, monkeypatch):
    monkeypatch.setattr(idm, "_native", load("idm", request.param))


def features(strokes, **options):
    return group_features(*Batch.of_symbols([strokes]), **options)[0]


def images(strokes, **options):
    return group_features(*Batch.of_symbols([strokes]), pooled=False, **options).reshape(5, 24, 24)


def test_a_line_between_two_orientations_is_shared_by_their_images():
    sums = images([line((0, 0), (np.cos(np.pi / 8), np.sin(np.pi / 8)))], stretch=0).sum(axis=(1, 2))
    assert sums[:4] / sums[:4].sum() == pytest.approx([0.5, 0.5, 0, 0], abs=0.005)
    assert sums[4] == pytest.approx(2)


def test_the_720_features_are_the_images_blurred_and_pooled(level):
    taps = np.exp(-(np.arange(-2, 3) ** 2) / 2)
    blurred = images(CUBE)
    for axis, gain in ((1, 1), (2, 1 / taps.sum())):
        blurred = np.apply_along_axis(np.convolve, axis, blurred, gain * taps, "same")
    assert features(CUBE) == pytest.approx(
        blurred.reshape(5, 12, 2, 12, 2).max(axis=(2, 4)).ravel(), abs=1e-3
    )


def test_the_deformable_match_agrees_with_plain_loops(level):
    a, b = features(CUBE), features(by_hand(shape("can")))
    first, second = (np.pad(row.reshape(5, 12, 12), ((0, 0), (2, 2), (2, 2))) for row in (a, b))
    expected = sum(
        min(
            ((first[:, y : y + 3, x : x + 3] - second[:, v : v + 3, u : u + 3]) ** 2).sum()
            for v in range(y - 1, y + 2)
            for u in range(x - 1, x + 2)
        )
        for y in range(1, 13)
        for x in range(1, 13)
    )
    assert deformed_distances(a, [b, a]) == pytest.approx([expected, 0], rel=1e-4)


@pytest.mark.parametrize(("scale", "shift"), [(1e-3, 0), (1e3, -5e3), (1, 1e7)])
def test_features_ignore_position_size_and_stroke_order(scale, shift):
    moved = [stroke[:, :2] * scale + shift for stroke in CUBE[::-1]]
    assert features(moved) == pytest.approx(features(CUBE), abs=1e-3)


def test_pieces_that_share_their_cut_point_are_one_stroke():
    stroke = by_hand(shape("pentagon"))[0]
    assert features([stroke[:9], stroke[8:]]) == pytest.approx(features([stroke]), abs=1e-5)


def test_a_window_shows_only_the_ink_in_it():
    seen = images([line((0, 0), (10, 0)), line((20, -5), (20, 5))], windows=[5, 0, 3, 3]).sum(axis=(1, 2))
    assert seen[0] > 20
    assert not seen[1:].any()


@pytest.mark.parametrize(("offsets", "group"), [([0, 9], [0]), ([2, 1], [0]), ([0, 2], [1]), ([0, 2], [-1])])
def test_indices_outside_the_points_are_refused(offsets, group):
    with pytest.raises(ValueError, match=r"offsets|piece"):
        group_features(np.zeros((3, 2)), offsets, [group])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        arrays(float, st.tuples(st.integers(0, 6), st.just(2)), elements=st.floats(-1e15, 1e15)), max_size=4
    )
)
def test_any_ink_gives_finite_numbers(strokes):
    batch = Batch.of_symbols([strokes])
    assert np.isfinite(group_features(*batch)).all()
    assert all(np.isfinite(part).all() for part in _contour.measures(*idm.pack(*batch, None)))


@pytest.mark.parametrize("name", levels("convolution"))
def test_the_convolutions_agree_with_numpy(name):
    stored = {
        key: value.astype(np.float32)
        for key, value in read_arrays("fastsketch.symbols", "embedding.npz").items()
    }
    layers = [(stored[f"conv{k}_weights"], stored[f"conv{k}_bias"], c[2]) for k, c in enumerate(CONVOLUTIONS)]
    cells = images(CUBE).transpose(1, 2, 0)
    for weights, bias, step in layers:
        padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)))
        windows = np.lib.stride_tricks.sliding_window_view(padded, weights.shape[1:3], (0, 1))[::step, ::step]
        sums = np.einsum("yxirc,brcio->yxbo", windows, weights)
        cells = np.maximum(sums.reshape(*sums.shape[:2], -1) + bias, 0)
    found = load("convolution", name).run(images(CUBE).reshape(1, -1), layers)
    assert found[0] == pytest.approx(cells.ravel(), abs=1e-3)
