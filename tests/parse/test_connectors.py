"""Connectors by geometry alone, given three boxes in a row."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch.diagram import Match
from fastsketch.parse.connectors import connect_arrows
from fastsketch.parse.stages import LINE, WRITING, Group, Region

SHAFT, HEAD = [(103, 30), (197, 30)], [(185, 21), (197, 30), (185, 39)]


def found(*lines, words=(), connectors=()):
    boxes = [[(x, 0), (x + 100, 0), (x + 100, 60), (x, 60), (x, 0)] for x in (0, 200, 400)]
    strokes = [np.array(line, float) for line in (*boxes, *words, *lines)]
    labels = ["box"] * 3 + [WRITING] * len(words)
    groups = [Group(((k, 0, len(strokes[k])),), (Match(label, 1),)) for k, label in enumerate(labels)]
    for connector in connectors:
        ink = tuple((len(strokes) + k, 0, len(line)) for k, line in enumerate(connector))
        strokes += [np.array(line, float) for line in connector]
        groups.append(Group(ink, (Match(LINE, 1),)))
    return connect_arrows(Region(dict(enumerate(strokes))), groups, {})


def grouped(*connectors):
    """The connectors that come of a locator's own groups of lines."""
    return found(connectors=connectors).connectors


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


def test_a_connector_that_meets_another_just_outside_a_shape_joins_it_and_not_the_shape():
    joining = [(450, 62), (450, 130), (118, 130), (118, 32)], [(110, 44), (118, 32), (126, 44)]
    assert edges(SHAFT, HEAD, *joining) == [("s0", "s1", 1), ("s2", "s1", 1)]


def test_a_head_beyond_the_end_of_its_shaft_is_a_head_and_gives_the_tip():
    (connector,) = grouped([[(103, 30), (178, 30)], [(178, 17), (197, 30), (178, 43)]])
    assert (connector.source, connector.target, connector.heads) == ("s0", "s1", 1)
    assert connector.route[-1] == pytest.approx((197, 30), abs=1)


def test_a_head_may_be_larger_than_its_shaft():
    (connector,) = grouped([[(50, 62), (50, 80)], [(32, 68), (50, 92), (68, 68)]])
    assert (connector.source, connector.heads) == ("s0", 1)
    assert connector.route[0] == pytest.approx((50, 62), abs=1)


def test_a_short_first_leg_at_a_sharp_corner_is_no_head():
    shaft, head = [(62, 62), (50, 98), (448, 98), (448, 63)], [(440, 75), (448, 63), (456, 75)]
    assert [(c.source, c.target, c.heads) for c in grouped([shaft, head])] == [("s0", "s2", 1)]


def test_a_shaft_that_was_gone_over_again_has_no_second_head():
    assert [c.heads for c in grouped([SHAFT, [(103, 31), (135, 31)], HEAD])] == [1]


def test_a_gap_at_a_corner_does_not_end_the_route():
    (connector,) = grouped([[(50, 62), (50, 125)], [(78, 130), (450, 130), (450, 63)]])
    assert (connector.source, connector.target) == ("s0", "s2")


def test_two_arrows_that_were_grouped_across_a_shape_are_parted():
    onward = [[(x + 200, y) for x, y in line] for line in (SHAFT, HEAD)]
    assert sorted((c.source, c.target) for c in grouped([SHAFT, HEAD, *onward])) == [
        ("s0", "s1"),
        ("s1", "s2"),
    ]


@pytest.mark.parametrize(
    "parts", [[[SHAFT], [HEAD]], [[[(103, 30), (165, 30)]], [[(150, 31), (197, 30)], HEAD]]]
)
def test_an_arrow_that_was_found_in_two_parts_is_mended(parts):
    assert [(c.source, c.target, c.heads) for c in grouped(*parts)] == [("s0", "s1", 1)]


def test_two_arrows_between_the_same_shapes_stay_two():
    arrows = [[[(x, y + shift) for x, y in line] for line in (SHAFT, HEAD)] for shift in (-17, 17)]
    assert [(c.source, c.target) for c in grouped(*arrows)] == [("s0", "s1")] * 2


@given(
    st.lists(
        st.lists(
            st.lists(st.tuples(st.integers(0, 500), st.integers(-60, 150)), min_size=1, max_size=6),
            min_size=1,
            max_size=20,
        ),
        min_size=1,
        max_size=3,
    )
)
def test_any_lines_give_finite_routes_and_scores(connectors):
    for connector in grouped(*connectors):
        assert np.isfinite(connector.route).all()
        assert 0 <= connector.score <= 1


def test_a_label_outside_a_shape_goes_to_the_connector_that_it_may_equally_belong_to():
    box, line, word = (
        [(0, 0), (100, 0), (100, 60), (0, 60), (0, 0)],
        [(102, 30), (200, 30)],
        [(110, 10), (125, 20)],
    )
    groups = [
        Group(((0, 0, 5),), (Match("box", 1),)),
        Group(((1, 0, 2),), (Match(LINE, 1),)),
        Group(((2, 0, 2),), (Match(WRITING, 1),), links=(("labels", 0, 0.6), ("labels", 1, 0.5))),
    ]
    findings = connect_arrows(
        Region(dict(enumerate(np.array(s, float) for s in (box, line, word)))), groups, {}
    )
    assert [block.owner for block in findings.text] == [findings.connectors[0].id]


@pytest.mark.parametrize("speck", [[(250, 60), (251, 63)], [(250, 120), (253, 121)]])
def test_a_speck_that_leads_nowhere_is_no_connector(speck):
    result = found(connectors=[[SHAFT, HEAD], [speck]])
    assert [(c.source, c.target) for c in result.connectors] == [("s0", "s1")]
    assert [run[0] for run in result.leftover] == [5]
    assert not result.doubts


def test_a_short_arrow_that_leads_nowhere_yet_is_kept():
    (stub,) = grouped([[(250, 62), (250, 85)], [(245, 78), (250, 85), (255, 78)]])
    assert (stub.source, stub.target) == ("s1", None)
