"""Floors on real ink, a little under what the shipped models reach on the training splits."""

import pytest

import fastsketch
from tests.needs import need_corpus
from training.corpus import load, scorer, strokes_of


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("circuits", {"symbols": 97.3, "precision": 96.8, "netlists": 87}),
        ("class-notes", {"symbols": 98.5, "precision": 98.5, "netlists": 94}),
        ("flowcharts", {"strokes": 99.6, "exact_groups": 98.5, "graphs": 94}),
    ],
)
def test_accuracy_has_not_fallen(name, floors):
    need_corpus()
    judge, sketches = scorer(), [sketch for sketch in load(name, "train") if "symbols" in sketch][:90]
    found = (fastsketch.interpret(strokes_of(sketch), judge.DOMAIN_OF[name]).to_dict() for sketch in sketches)
    figures = judge.percentages(map(judge.judge, sketches, found))
    assert {key: figures[key] for key, floor in floors.items() if figures[key] < floor} == {}
