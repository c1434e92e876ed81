import numpy as np

from fastsketch.ink.memory import MOST_POINTS, remembering


def counted():
    calls = []

    def total(strokes, factor=1):
        calls.append(factor)
        return factor * sum(stroke.sum() for stroke in strokes)

    return calls, remembering(total)


def test_the_same_x_and_y_are_answered_once():
    calls, total = counted()
    assert total([np.array([[1.0, 2], [3, 4]])]) == total([np.array([[1, 2, 50], [3, 4, 60]])]) == 10
    assert len(calls) == 1


def test_other_ink_strokes_or_extras_are_answered_afresh():
    calls, total = counted()
    stroke = np.ones((4, 2))
    assert [total([stroke]), total([stroke[:2], stroke[2:]]), total([stroke], 3)] == [8, 8, 24]
    stroke[0] = 2
    assert (total([stroke]), len(calls)) == (10, 4)


def test_long_ink_is_not_kept():
    calls, total = counted()
    ink = [np.ones((MOST_POINTS + 1, 2))]
    assert total(ink) == total(ink) and len(calls) == 2
