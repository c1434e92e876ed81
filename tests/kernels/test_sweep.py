from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsketch.kernels import ragged
from tests.kernels import references
from tests.kernels.shapes import SQUARE, ZIGZAG, arc, awkward_points, rounding, turned


def lines(corners):
    return [np.array(ends, float) for ends in pairwise(corners)]


def density(geometry, segments):
    sweep = geometry.sweep_candidates(*ragged(segments), all_windows=True)
    return sweep.density[sweep.windows.tolist().index([0, len(segments)])]


def chosen_from_table(geometry, densities, k, drop=0.2):
    """Run the forward and backward steps on printed densities; windows that are not printed never drop."""
    table = np.full((20, k + 1, 3), np.nan)
    for (first, last), value in densities.items():
        table[first, last - first] = value
    return [(first, past - 1) for first, past in geometry.choose_candidates(table, drop, False).windows]


TABLE_1 = {(5, end): d for end, d in zip(range(6, 11), [9.5, 17.8, 16.9, 10.9, 12.0], strict=True)}
TABLE_2 = {(start, 8): d for start, d in zip(range(7, 1, -1), [9.8, 14, 16.9, 19.1, 18.7, 14.4], strict=True)}


def test_the_papers_table_1_ends_the_symbol_at_segment_8(geometry):
    # Give every end a start to find, so that the ends which the forward step marks can be seen.
    starts = {(4, end): 0.9 * d for (_, end), d in TABLE_1.items() if end in (6, 7)} | {
        (4, 8): 16,
        (4, 9): 10,
    }
    assert {last for first, last in chosen_from_table(geometry, TABLE_1 | starts, 6) if last < 19} == {8}


def test_the_papers_table_2_starts_the_symbol_at_segment_3(geometry):
    found = chosen_from_table(geometry, TABLE_1 | TABLE_2, 6)
    assert [window for window in found if window[1] == 8] == [(3, 8)]


@pytest.mark.parametrize(("scale", "angle"), [(1, 0), (1e-3, 0.4), (1e4, 2)])
def test_densities_of_plain_shapes(geometry, scale, angle):
    def of(segments):
        return density(geometry, [turned(segment, angle) * scale for segment in segments])

    assert of(lines(SQUARE)) == pytest.approx(16)
    assert of(lines(SQUARE * [2, 1])) == pytest.approx(18)
    assert of(lines(SQUARE[:3])) == pytest.approx(4)
    assert of([arc(200, 180), -arc(200, 180)]) == pytest.approx(np.pi**2, rel=1e-3)
    assert of(lines([[0, 0], [1, 0], [3, 0]])) == pytest.approx(20)


def test_a_short_wire_does_not_end_a_clean_resistor(geometry):
    assert density(geometry, lines(ZIGZAG)) == pytest.approx(18.31, abs=0.005)
    assert density(geometry, lines([*ZIGZAG, [16, 0]])) == pytest.approx(14.98, abs=0.005)
    table = {(4, 10): 17, (5, 10): 18.31, (5, 11): 14.98}
    assert (5, 10) not in chosen_from_table(geometry, table, 8)
    assert (5, 10) in chosen_from_table(geometry, table, 8, drop=0.18)


def test_hidden_ink_counts(geometry):
    plate = np.array([[0.0, 0], [2, 0]])
    below = plate + np.array([0, 1])
    assert density(geometry, [plate, below]) == pytest.approx((4 + 5**0.5) ** 2 / 2)
    assert density(geometry, [plate, below[::-1]]) == pytest.approx(12.5)


@pytest.mark.parametrize(("k", "windows"), [(8, 224), (14, 377)])
def test_36_segments_hold_kn_windows(geometry, k, windows):
    assert len(geometry.sweep_candidates(*ragged(lines(arc(37))), k, all_windows=True).windows) == windows


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_segments_give_no_candidates(geometry, count):
    sweep = geometry.sweep_candidates(*ragged(lines(SQUARE)[:count]))
    assert (sweep.windows.shape, sweep.density.shape, sweep.size.shape) == ((0, 2), (0,), (0, 2))


@settings(max_examples=80)
@given(awkward_points(200), st.integers(2, 10), st.booleans())
def test_growing_hull_gives_each_windows_own_box(geometry, xy, count, joined):
    edges = np.unique(np.linspace(0, len(xy), count + 1).astype(int))
    segments = [xy[a : b + joined] for a, b in pairwise(edges)]
    sweep = geometry.sweep_candidates(*ragged(segments), 6, all_windows=True)
    for (first, past), size, found in zip(sweep.windows, sweep.size, sweep.density, strict=True):
        long, short = references.box_size(np.concatenate(segments[first:past]))
        assert size.prod() == pytest.approx(long * short, abs=long * rounding(xy))
        assert found == pytest.approx(references.density(segments[first:past]), rel=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_candidates_agree_with_the_papers_steps_in_both_directions(geometry, seed):
    rng = np.random.default_rng(seed)
    steps = rng.normal(size=(20, 3, 2)) * rng.choice([1, 1, 8], (20, 1, 1))
    segments, k = list(steps.reshape(-1, 2).cumsum(axis=0).reshape(20, 3, 2)), 2 + seed
    windows = geometry.sweep_candidates(*ragged(segments), k).windows
    assert list(map(tuple, windows.tolist())) == references.sweep(segments, k)
    backward = geometry.sweep_candidates(*ragged(s[::-1] for s in segments[::-1]), k).windows
    assert sorted((20 - backward[:, ::-1]).tolist()) == windows.tolist()
