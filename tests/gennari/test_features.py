import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch.ink.segments import segment
from fastsketch.parse.gennari import Definitions, GennariParams
from fastsketch.parse.gennari.candidates import difference_points, locate
from fastsketch.parse.gennari.definitions import Definition, features_of, meetings_of
from tests.gennari.ink import arc, capacitor, chain, line, locator, resistor

PARAMS = GennariParams()


def box(wide):
    return [line((0, 0), (wide, 0), (wide, 1), (0, 1), (0, 0))]


def test_the_spread_of_ends_tells_a_square_from_a_rectangle():
    assert features_of(box(1), PARAMS) == pytest.approx([1, 4, 0, 4, 0, 0, 2, 4, 0.6898], abs=1e-4)
    assert features_of(box(2), PARAMS)[8] == pytest.approx(0.6690, abs=1e-4)


@pytest.mark.parametrize(
    ("other", "counts"),
    [
        (line((10, 0), (10, 8)), [1, 0, 0]),
        (line((5, 1), (5, 9)), [0, 1, 0]),
        (line((5, -4), (5, 4)), [0, 0, 1]),
        (line((5, 1.4), (5, 9.4)), [0, 0, 0]),
        (arc((5, 0), 3, 90, 270), [0, 0, 1]),
    ],
)
def test_intersections_are_l_t_or_x_within_the_tolerance(other, counts):
    assert features_of([line((0, 0), (10, 0)), other], PARAMS)[3:6].tolist() == counts


@given(st.floats(0.01, 100), st.floats(0, 6.3))
def test_features_ignore_size_and_rotation(scale, angle):
    turn = scale * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    assert features_of([s @ turn for s in resistor()], PARAMS) == pytest.approx(
        features_of(resistor(), PARAMS)
    )


def test_the_match_is_a_product_of_densities_with_floored_deviations():
    definitions = Definitions().learn([("plates", capacitor())], PARAMS)
    features = features_of(capacitor(), PARAMS)
    at_mean, one_off = np.exp(definitions.log_matches(np.array([features, features + np.eye(9)[0]]), PARAMS))[
        :, 0
    ]
    spread = 1 / (0.02 * np.sqrt(2 * np.pi))
    assert at_mean == pytest.approx(1.3298**8 * spread, rel=1e-3)
    assert one_off == pytest.approx(1.3298**7 * 0.00514 * spread, rel=1e-3)
    assert PARAMS.fair_match ** (1 / 9) == pytest.approx(0.555, abs=1e-3)


@given(st.integers(1, 9))
def test_learning_in_steps_gives_the_statistics_of_all_examples(at):
    rows = np.random.default_rng(at).integers(1, 9, (10, 9)).astype(float)
    stepwise = Definition.of(rows[:at]).pooled(Definition.of(rows[at:]))
    assert all(np.allclose(a, b) for a, b in zip(stepwise, Definition.of(rows), strict=True))


def test_learning_moves_the_answer_and_leaves_the_original():
    before, plates = locator(), [*capacitor(), line((4, -3), (4, 3))]
    after = before.learn([("capacitor", plates)])
    assert (before.rank(plates)[0].label, after.rank(plates)[0].label) == ("ground", "capacitor")


def test_definitions_survive_json():
    definitions, features = locator().definitions, features_of(resistor(), PARAMS)[None]
    again = Definitions.from_dict(json.loads(json.dumps(definitions.to_dict())))
    assert again.log_matches(features, PARAMS) == pytest.approx(
        definitions.log_matches(features, PARAMS), rel=1e-3
    )


def points(strokes, **options):
    segments, params = segment(dict(enumerate(strokes))), PARAMS.changed(**options)
    return difference_points(segments, meetings_of(segments, params).joins(), params).tolist()


def test_a_difference_point_needs_two_differences():
    longer, square_and_longer = (line((0, 0), (4, 4), (8, 0), end) for end in ((18, 0), (18, 10)))
    assert points([longer]) == [True, True, False, True]
    assert points([longer], least_differences=1)[2]
    assert points([square_and_longer])[2]
    assert points([line((0, 0), (4, 4), (8, 0)), arc((12, -4), 4 * 2**0.5, 135, 15)])[2]


def test_each_locator_offers_part_of_all_windows():
    segments = segment(dict(enumerate(chain())))
    joins = meetings_of(segments, PARAMS).joins()
    both, dense, different, every = (
        locate(segments, joins, 8, PARAMS.changed(**options))[1]
        for options in ({}, {"difference_locator": False}, {"density_locator": False}, {"every_window": True})
    )
    assert (both == dense | different).all() and (dense != different).any()
    assert 0 < both.sum() < every.sum() == sum(len(joins) - size + 1 for size in range(2, 9))
