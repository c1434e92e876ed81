import numpy as np
import pytest

from fastsketch.errors import InkError
from fastsketch.symbols import recogniser
from fastsketch.symbols.idm import turning
from fastsketch.symbols.recogniser import Recogniser
from fastsketch.symbols.two_stage import IdmRecogniser, TwoStageRecogniser
from fastsketch.symbols.variation import scribble
from tests.symbols.drawings import by_hand, examples, line, shape

LABELS = ["triangle", "can", "cube", "5-point-star", "simple-arrow", "donut"]
TAUGHT, UNSEEN = examples(LABELS, 5), examples(LABELS, 6, seed=100)


def share_right(classify, drawings):
    return np.mean(
        [[m.label for m in classify(ink)[:1]] == [label] for label in drawings for ink in drawings[label]]
    )


@pytest.mark.parametrize("learn", [Recogniser.learn, IdmRecogniser, TwoStageRecogniser])
def test_five_examples_teach_a_symbol_to_new_hands(learn):
    assert share_right(learn(TAUGHT), UNSEEN) > 0.94


def test_scores_are_ranked_chances():
    scores = [match.score for match in Recogniser.learn(TAUGHT)(UNSEEN["cube"][0])]
    assert scores == sorted(scores, reverse=True)
    assert 0.9 < scores[0] <= sum(scores) <= 1 + 1e-6


def test_a_recogniser_of_one_label_still_says_no():
    stars, rng = Recogniser.learn({"5-point-star": TAUGHT["5-point-star"]}), np.random.default_rng(5)
    assert share_right(stars, {"5-point-star": UNSEEN["5-point-star"]}) == 1
    assert sum(bool(stars(scribble(rng))) for _ in range(50)) <= 1
    assert not any(
        stars(ink) for ink in [*UNSEEN["can"], *UNSEEN["cube"], [line((0, 0))], [line((0, 0), (9, 0))]]
    )


def test_negatives_are_refused_afterwards():
    cones = [by_hand(shape("cone"), seed) for seed in range(6)]
    assert not Recogniser.learn(TAUGHT, cones[:5])(cones[5])


def test_many_examples_are_summed_up_by_landmarks(monkeypatch):
    monkeypatch.setattr(recogniser, "MOST_LANDMARKS", 100)
    assert share_right(Recogniser.learn(TAUGHT), UNSEEN) > 0.97


@pytest.mark.parametrize(
    "learn",
    [
        lambda taught: Recogniser.learn(taught, turns=True),
        lambda taught: IdmRecogniser(taught, rotation=True),
    ],
)
def test_a_symbol_can_be_known_on_its_side(learn):
    turned = {
        label: [[s[:, :2] @ turning(np.pi / 2) for s in ink] for ink in inks]
        for label, inks in UNSEEN.items()
    }
    assert share_right(learn(TAUGHT), turned) > 0.9


@pytest.mark.parametrize("taught", [{}, {"a": []}, {"a": [[np.empty((0, 2))]]}])
def test_examples_without_ink_are_refused(taught):
    with pytest.raises(InkError, match="example"):
        Recogniser.learn(taught)


def test_the_second_stage_tells_near_twins_apart_better_than_the_first():
    twins = ["rectangle", "single-snip-corner-rectangle", "single-round-corner-rectangle"]
    twins += ["16-point-star", "24-point-star", "32-point-star", "octagon", "decagon", "circle"]
    taught, unseen = examples(twins, 8), examples(twins, 12, seed=100)
    assert share_right(TwoStageRecogniser(taught), unseen) > share_right(IdmRecogniser(taught), unseen)
