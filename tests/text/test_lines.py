import numpy as np
import pytest

from fastsketch.text.lines import split_lines
from tests.text.pen import stacked, write


@pytest.mark.parametrize("text", ["i", "=", "?", "i=1", "R1\n3k", "i=0\ncondition=done", "a\ne\nn"])
def test_each_line_keeps_its_dots_and_bars(text):
    counts = [len(write(line)) for line in text.split("\n")]
    expected = [list(part) for part in np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])]
    assert split_lines(write(text)) == expected


def test_a_long_high_dot_is_not_a_line():
    assert len(split_lines([*write("n"), np.array([(0, -3), (2, 0)])])) == 1


def test_a_subscript_and_a_fraction_stay_in_their_line():
    assert len(split_lines([*write("V"), *write("2", 8, 8)])) == 1
    assert len(split_lines([*write("a="), *stacked("3", "4", 18)])) == 1


def test_lines_come_top_first_in_any_order_of_writing():
    assert split_lines([*write("one", 0, 18), *write("one")]) == [[3, 4, 5], [0, 1, 2]]
