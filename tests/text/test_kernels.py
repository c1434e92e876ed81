"""The reader's kernels against slow, obvious versions."""

from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch.kernels import dispatch
from fastsketch.kernels._beam import search
from fastsketch.text.alphabet import ALPHABET, BLANK
from fastsketch.text.decoding import decode
from fastsketch.text.lines import extents
from fastsketch.text.network import log_softmax

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(1, 5))
def test_a_wide_beam_sums_every_path(seed, frames):
    scores = log_softmax(np.random.default_rng(seed).normal(size=(frames, 4)).astype(np.float32))
    chances = defaultdict(float)
    for path in product(range(4), repeat=frames):
        chances[bytes(label for label, _ in groupby(path) if label != 3)] += np.exp(
            scores[range(frames), path].sum()
        )
    assert {bytes(labels): np.exp(chance) for labels, chance, _ in search(scores, 400)} == pytest.approx(
        chances, rel=1e-4
    )


def frames_of(*choices):
    logits = np.full((2 * len(choices), BLANK + 1), -20, np.float32)
    logits[1::2, BLANK] = 0
    for row, characters in zip(logits[::2], choices, strict=True):
        row[[ALPHABET.index(character) for character in characters]] = 0
    return log_softmax(logits)


def test_the_word_list_settles_only_what_the_ink_leaves_open():
    assert decode(frames_of("w", "hb", "il", "l1", "ec"))[0].label == "while"
    assert decode(frames_of(*"wbile"))[0].label == "wbile"


@pytest.mark.parametrize(
    ("seen", "spelt"), [("√Δ", "sqrt(delta)"), ("√(a+b)", "sqrt(a+b)"), (" a  b ", "a b")]
)
def test_signs_are_spelt_out(seen, spelt):
    assert decode(frames_of(*seen))[0].label == spelt


@pytest.mark.parametrize("level", dispatch.levels("memory"))
def test_the_lstm_follows_its_equations(level):
    rng = np.random.default_rng(0)
    drive = rng.normal(0, 3, (9, 2, 384)).astype(np.float32)
    weights = rng.normal(0, 0.1, (2, 96, 384)).astype(np.float32)
    expected = np.empty((9, 2, 96))
    for way, times in enumerate((range(9), range(8, -1, -1))):
        state = cell = np.zeros(96)
        for t in times:
            gates = (drive[t, way] + state @ weights[way]).reshape(4, 96)
            admit, keep, _, show = 1 / (1 + np.exp(-gates))
            cell = keep * cell + admit * np.tanh(gates[2])
            state = expected[t, way] = show * np.tanh(cell)
    found = dispatch.load("memory", level).recur(drive.reshape(9, -1), weights)
    assert found == pytest.approx(expected.reshape(9, -1), abs=1e-3)


@given(seeds)
def test_a_strokes_extent_is_that_of_its_ink(seed):
    stroke = np.random.default_rng(seed).normal(size=(5, 2))
    along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    y = np.interp(np.linspace(0, along[-1], 5000), along, stroke[:, 1])
    expected = (*stroke.min(axis=0), *stroke.max(axis=0), along[-1], y.mean(), y.std())
    assert extents([stroke])[0] == pytest.approx(expected, abs=2e-3)


def test_a_likely_space_survives_between_short_words():
    frames = frames_of(*"cat tie")
    frames[6, [ALPHABET.index(" "), BLANK]] = np.log([0.8, 0.2])
    assert decode(frames)[0].label == "cat tie"
