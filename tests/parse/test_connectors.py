"""Connectors by geometry alone, given three boxes in a row."""

import numpy as np
import pytest

from fastsketch.diagram import Match
from fastsketch.parse.connectors import connect_arrows
from fastsketch.parse.stages import WRITING, Group, Region

SHAFT, HEAD = [(103, 30), (197, 30)], [(185, 21), (197, 30), (185, 39)]


def found(*lines, words=()):
    boxes = [[(x, 0), (x + 100, 0), (x + 100, 60), (x, 60), (x, 0)] for x in (0, 200, 400)]
    strokes = [np.array(line, float) for line in (*boxes, *words, *lines)]
    labels = ["box"] * 3 + [WRITING] * len(words)
    groups = [Group(((k, 0, len(strokes[k])),), (Match(label, 1),)) for k, label in enumerate(labels)]
    return connect_arrows(Region(dict(enumerate(strokes))), groups, {})


def edges(*lines):
    return [(c.source, c.target, c.heads) for c in found(*lines).connectors]


@pytest.mark.parametrize(
    "lines",
    [
        [SHAFT, HEAD],
        [SHAFT[::-1], HEAD],
        [HEAD, SHAFT],
        [SHAFT + HEAD],
        [SHAFT, HEAD + HEAD[:1]],
        [SHAFT, HEAD[:2]],
        [SHAFT, HEAD[:2], HEAD[1:]],
    ],
)
def test_every_kind_of_head_points_the_way(lines):
    assert edges(*lines) == [("s0", "s1", 1)]


def test_a_plain_line_runs_as_it_was_drawn_and_a_hook_is_no_head():
    assert edges([*SHAFT[::-1], (107, 32)]) == [("s1", "s0", 0)]


def test_both_ends_can_have_heads():
    assert edges(SHAFT, HEAD, [(115, 21), (103, 30), (115, 39)]) == [("s0", "s1", 2)]


def test_a_bent_connector_in_several_strokes_is_one_route():
    (connector,) = found([(50, 62), (50, 130)], [(50, 130), (450, 130)], [(450, 130), (450, 63)]).connectors
    assert {connector.source, connector.target} == {"s0", "s2"}
    assert max(y for _, y in connector.route) == pytest.approx(130, abs=1)


def test_a_connector_that_ends_on_another_goes_where_that_goes():
    joining = [(450, 62), (450, 130), (150, 130), (150, 32)], [(142, 44), (150, 32), (158, 44)]
    assert edges(SHAFT, HEAD, *joining) == [("s0", "s1", 1), ("s2", "s1", 1)]


def test_a_free_end_stays_free_and_is_reported():
    findings = found([(50, 62), (50, 250)])
    assert [(c.source, c.target) for c in findings.connectors] == [("s0", None)]
    assert [doubt.kind for doubt in findings.doubts] == ["loose-end"]


def test_writing_belongs_to_the_shape_round_it_or_the_connector_beside_it():
    findings = found(SHAFT, words=[[(230, 25), (270, 35)], [(140, 10), (160, 18)]])
    assert [text.owner for text in findings.text] == ["s1", findings.connectors[0].id]


def test_a_line_of_writing_that_runs_through_two_shapes_is_split_between_them():
    boxes = [np.array([(x, 0), (x + 100, 0), (x + 100, 60), (x, 60), (x, 0)], float) for x in (0, 120)]
    letters = [np.array([(x, 20), (x + 8, 40)], float) for x in (25, 45, 65, 145, 165, 185)]
    groups = [Group(((k, 0, 5),), (Match("box", 1),)) for k in (0, 1)]
    groups.append(Group(tuple((k, 0, 2) for k in range(2, 8)), (Match(WRITING, 1),)))
    text = connect_arrows(Region(dict(enumerate(boxes + letters))), groups, {}).text
    assert {block.owner: [run[0] for run in block.ink] for block in text} == {
        "s0": [2, 3, 4],
        "s1": [5, 6, 7],
    }
