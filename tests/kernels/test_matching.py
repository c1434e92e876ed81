import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from tests.kernels import references
from tests.kernels.shapes import KINDS, SQUARE, arc, awkward_points, sampled


@given(awkward_points(900), awkward_points(900))
def test_chamfer_is_exact(geometry, a, b):
    assert geometry.chamfer(a, b) == pytest.approx(references.chamfer(a, b), rel=1e-12, abs=0)
    assert geometry.chamfer(a, a) == 0


@pytest.mark.parametrize(("kind", "n"), [("cloud", 3001), ("grid", 2000), ("walk", 33_000)])
def test_chamfer_is_exact_on_large_sets_in_any_order(geometry, kind, n):
    a, b = (KINDS[kind](np.random.default_rng(seed), size) + seed / 7 for seed, size in ((1, n), (2, 700)))
    expected = (KDTree(a).query(b)[0].mean() + KDTree(b).query(a)[0].mean()) / 2
    assert geometry.chamfer(a, b) == pytest.approx(expected, rel=1e-12)


def test_chamfer_of_a_square_and_its_circle(geometry):
    distance = geometry.chamfer(sampled(2 * SQUARE - 1, 4000), arc(4000))
    assert distance == pytest.approx((0.148 + 0.100) / 2, abs=5e-4)
    assert distance / np.hypot(2, 2) == pytest.approx(0.0438, abs=1e-4)


@given(awkward_points(60), awkward_points(60), st.sampled_from([0.25, 0.6, 2]))
def test_match_has_the_least_cost(geometry, a, b, skip_cost):
    match, costs = geometry.match_shapes(a, b, skip_cost), references.pairing_costs(a, b)
    assert match.cost == pytest.approx(references.least_cost(costs, skip_cost), abs=1e-9)
    left, right = match.pairs.T
    assert len(set(left)) == len(set(right)) == len(match.pairs)
    larger = max(len(a), len(b))
    assert costs[left, right].sum() + skip_cost * (larger - len(left)) == pytest.approx(match.cost * larger)


@pytest.mark.parametrize("sizes", [(100, 100), (70, 110), (110, 70)])
def test_match_of_like_shapes_has_the_least_cost(geometry, sizes):
    a, b = sampled(SQUARE, sizes[0]), arc(sizes[1])
    match = geometry.match_shapes(a, b, 0.4)
    assert match.cost == pytest.approx(references.least_cost(references.pairing_costs(a, b), 0.4))
    assert len(match.pairs) > 40


def test_match_ignores_order_position_and_size(geometry):
    a = sampled(SQUARE, 101)[:-1]
    order = np.random.default_rng(0).permutation(100)
    match = geometry.match_shapes(a[order], a * 70 + 1e7)
    assert match.cost == 0
    assert match.pairs.tolist() == [[i, j] for i, j in enumerate(order)]
    assert match.distances.max() < 1e-9
    assert match.missing == (0, 0)


def test_match_leaves_added_ink_unpaired(geometry):
    square = sampled(SQUARE, 101)[:-1]
    match = geometry.match_shapes(square, np.vstack([square, sampled([[0.3, 0.5], [0.7, 0.5]], 10)]))
    assert match.pairs.tolist() == [[i, i] for i in range(100)]
    assert match.missing == pytest.approx((0, 10 / 110))
