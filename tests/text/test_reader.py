import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch import InkError, read_text
from fastsketch.text.reader import MAX_STROKES, readings
from tests.needs import need_corpus
from tests.text.pen import stacked, write
from training.corpus import load, scorer, strokes_of
from training.text.samples import is_held_out

coordinates = st.sampled_from([0.0, 1e-300, 1e-160, 1e15, -1e15]) | st.floats(-100, 100)
scribbles = st.lists(st.lists(st.tuples(coordinates, coordinates), max_size=6), max_size=6)


@pytest.mark.parametrize(
    "text", ["end", "action", "4.7kΩ", "2.2μF", "i<n?", "i=i+1", "cat tie", "a=3\nn=7\nk=2"]
)
def test_reads_a_plain_hand(text):
    assert read_text(write(text)).lower() == text.lower()


def test_a_stacked_fraction_is_read_inline():
    assert read_text([*stacked("3", "4"), *write("H", 13)]) == "3/4H"


@given(st.floats(-6, 6), st.floats(-1e4, 1e4))
def test_scale_place_and_time_change_nothing(power, shift):
    ink = write("notice")
    moved = [np.column_stack([(s + shift) * 10**power, -np.arange(len(s))]) for s in ink]
    assert readings(moved)[0] == pytest.approx(readings(ink)[0], abs=0.02)


def test_dense_and_repeated_points_change_nothing():
    ink = write("notice")
    dense = [
        np.column_stack([np.interp(np.arange(0, len(s) - 0.9, 0.125), range(len(s)), c) for c in s.T])
        for s in ink
    ]
    for resampled in (dense, [np.repeat(stroke, 3, axis=0) for stroke in ink]):
        assert readings(resampled)[0] == pytest.approx(readings(ink)[0], abs=0.02)


def test_dots_and_bars_may_come_last():
    ink = write("tied\nkite")
    late = sorted(ink, key=lambda stroke: np.ptp(stroke[:, 1]) < 1)
    assert read_text(late) == "tied\nkite"


@pytest.mark.parametrize("turn", [-0.15, 0.15])
def test_lines_may_slope(turn):
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    assert read_text([s @ rotation for s in write("condition\nindicated")]) == "condition\nindicated"


def test_a_word_outside_the_list_is_read_as_written():
    assert read_text(write("kandeti")) == "kandeti"


def test_a_long_line_is_read_to_its_end():
    assert read_text(write("condition " * 60)).replace(" ", "").count("condition") >= 58


@given(scribbles)
def test_any_ink_gives_ranked_scores_that_sum_to_at_most_one(strokes):
    scores = [match.score for match in readings(strokes)]
    assert scores == sorted(scores, reverse=True)
    assert all(score >= 0 for score in scores) and sum(scores) <= 1 + 1e-9
    assert bool(scores) == any(strokes)


def test_an_alphabet_or_a_grammar_settles_a_ring():
    ring = write("0")
    assert readings(ring, alphabet="0123456789")[0].label == "0"
    assert readings(ring, grammar=lambda text: bool(re.fullmatch("[A-Z]", text)))[0].label == "O"
    assert readings(ring, grammar=lambda text: False) == []


def test_a_grammar_that_fits_badly_gives_a_low_score():
    assert all(match.score < 0.5 for match in readings(write("end"), grammar=lambda text: text.isdecimal()))
    assert readings(write("end"), alphabet="0123456789")[0].score < 0.5


@pytest.mark.parametrize(
    ("strokes", "options", "cause"),
    [
        ([[(0, 0), (np.nan, 1)]], {}, "NaN"),
        ("end", {}, "sequence of strokes"),
        ([[(0, 0)]] * (MAX_STROKES + 1), {}, "limit"),
        ([[(0, 0)]], {"alphabet": "aé"}, "é"),
        ([[(0, 0)]], {"count": 0}, "count"),
    ],
)
def test_bad_input_is_refused_with_its_cause(strokes, options, cause):
    with pytest.raises(InkError, match=cause):
        readings(strokes, **options)


def test_threads_agree():
    inks = [write(text) for text in ("end", "action", "4.7kΩ")] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(readings, inks)) == [readings(ink) for ink in inks]


def test_reads_the_words_of_held_out_writers():
    need_corpus()
    words = filter(is_held_out, load("words", "train"))
    right, letters = np.sum(
        [scorer().letters_right(w["text"], read_text(strokes_of(w))) for w in words], axis=0
    )
    assert right / letters > 0.92
