import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsketch.kernels import chamfer
from fastsketch.symbols.sampling import evenly
from tests.symbols.drawings import by_hand, shape


def test_a_seed_gives_one_drawing_and_seeds_differ():
    first, again, other = (np.concatenate(by_hand(shape("cube"), seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_drawings_stay_near_the_outline_in_any_number_of_strokes():
    box = shape("rectangle")
    drawings = [by_hand(box, seed, mess=1) for seed in range(60)]
    gaps = [chamfer(*(np.concatenate(evenly(ink, 0.5)) for ink in (box, drawing))) for drawing in drawings]
    assert 0.3 < min(gaps) < max(gaps) < 7
    assert {1, 2, 3, 4} <= {len(drawing) for drawing in drawings}


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=7),
        min_size=1,
        max_size=3,
    ),
    st.integers(0, 99),
)
def test_any_polylines_give_finite_strokes_with_rising_time(lines, seed):
    for stroke in by_hand([np.array(line, float) for line in lines], seed, mess=1.5):
        assert np.isfinite(stroke).all()
        assert (np.diff(stroke[:, 2]) > 0).all()
