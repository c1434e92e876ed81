"""Floors on real ink, a little under what the shipped models reach on their training writers."""

import pytest

import fastsketch
from tests.needs import need_corpus
from training.corpus import load, scorer, strokes_of


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("circuits", {"symbols": 97, "precision": 97, "netlists": 85}),
        ("class-notes", {"symbols": 97, "precision": 97, "netlists": 80}),
        ("flowcharts", {"strokes": 99.3, "exact_groups": 97, "graphs": 88}),
    ],
)
def test_accuracy_has_not_fallen(name, floors):
    need_corpus()
    judge, sketches = scorer(), [sketch for sketch in load(name, "train") if "symbols" in sketch][:90]
    found = (fastsketch.interpret(strokes_of(sketch), judge.DOMAIN_OF[name]).to_dict() for sketch in sketches)
    figures = judge.percentages(map(judge.judge, sketches, found))
    assert {key: figures[key] for key, floor in floors.items() if figures[key] < floor} == {}
