"""Nets from wires, given the symbols. Each part is a bar 40 long between its two pins."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch.diagram import Match, SymbolKind
from fastsketch.parse.nets import connect_nets
from fastsketch.parse.nets.joining import join
from fastsketch.parse.nets.junctions import junction_graph
from fastsketch.parse.nets.wiring import lay_out
from fastsketch.parse.stages import MARK, Group, Region

KINDS = {"part": SymbolKind("part", ("a", "b"))}
LEFT, RIGHT = [(-140, 0), (-100, 0)], [(100, 0), (140, 0)]
ABOVE, BELOW = [(0, -140), (0, -100)], [(0, 100), (0, 140)]
ACROSS, DOWN = [(-100, 0), (100, 0)], [(0, -100), (0, 100)]


def page(parts, *wires, marks=(), with_pins=True):
    strokes = [np.linspace(*part, 9) for part in parts] + [np.array(line, float) for line in (*marks, *wires)]
    groups = [
        Group(((k, 0, 9),), (Match("part", 1),), pins=tuple(part) * with_pins) for k, part in enumerate(parts)
    ]
    groups += [Group(((len(parts) + k, 0, len(mark)),), (Match(MARK, 1),)) for k, mark in enumerate(marks)]
    return Region(dict(enumerate(strokes))), groups, KINDS


def nets(*ink, **options):
    return [symbol.nets for symbol in connect_nets(*page(*ink, **options)).symbols]


def ring_at(x, y):
    return [(x + 5 * np.cos(t), y + 5 * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 16)]


@pytest.mark.parametrize("with_pins", [True, False])
@pytest.mark.parametrize("miss", [-12, 0, 12])
def test_a_t_joins_across_a_gap_or_an_overshoot(miss, with_pins):
    left, right, above = nets([LEFT, RIGHT, ABOVE], ACROSS, [(0, -100), (0, miss)], with_pins=with_pins)
    assert left[1] == right[0] == above[1]
    assert len({*left, *right, *above}) == 4


def test_a_gap_is_crossed_even_if_the_wire_was_gone_over_twice():
    left, _, above = nets([LEFT, RIGHT, ABOVE], ACROSS, [(0, -100), (0, -9)], [(1, -25), (1, -9)])
    assert left[1] == above[1]


@pytest.mark.parametrize("down", [DOWN, [(0, -100), (0, -8), (7, -5), (9, 0), (7, 5), (0, 8), (0, 100)]])
def test_a_crossing_or_a_hop_does_not_join(down):
    left, right, above, below = nets([LEFT, RIGHT, ABOVE, BELOW], ACROSS, down)
    assert left[1] == right[0] != above[1] == below[0]


@pytest.mark.parametrize("dot", [[(1, 1)], [(-2, -2), (2, -2), (2, 2), (-2, 2), (0, 0)]])
def test_a_dot_joins_a_crossing(dot):
    left, right, above, below = nets([LEFT, RIGHT, ABOVE, BELOW], ACROSS, DOWN, dot)
    assert left[1] == right[0] == above[1] == below[0]


def test_a_dot_that_was_taken_for_a_mark_still_joins():
    left, _, above, _ = nets([LEFT, RIGHT, ABOVE, BELOW], ACROSS, DOWN, marks=[[(1, 1)]])
    assert left[1] == above[1]


def test_a_dot_in_empty_space_changes_nothing():
    assert nets([LEFT, RIGHT], ACROSS, [(50, 60)]) == nets([LEFT, RIGHT], ACROSS)


def test_a_mark_joins_nothing():
    left, right = nets([LEFT, RIGHT], marks=[ACROSS])
    assert len({*left, *right}) == 4


def test_a_part_drawn_over_a_wire_is_spliced_in():
    left, right, over = nets([LEFT, RIGHT, [(-20, 2), (20, 2)]], ACROSS)
    assert (left[1], right[0]) == over
    assert over[0] != over[1]


def test_a_wire_that_stops_on_the_side_of_a_large_part_is_the_lead_of_its_bare_pin():
    ring = 60 * np.array([(np.cos(t), np.sin(t)) for t in np.linspace(0, 2 * np.pi, 30)])
    wires = [(-100, 0), (-60, 0)], [(0, -100), (0, -60)]
    strokes = [np.array(line, float) for line in (LEFT, ABOVE, ring, *wires)]
    pins = LEFT, ABOVE, [(-60, 0), (60, 0)]
    groups = [Group(((k, 0, len(strokes[k])),), (Match("part", 1),), pins=tuple(pins[k])) for k in range(3)]
    found = connect_nets(Region(dict(enumerate(strokes))), groups, KINDS)
    left, above, large = (symbol.nets for symbol in found.symbols)
    assert large == (left[1], above[1])
    assert [doubt.kind for doubt in found.doubts] == ["unsure-link"]


def test_a_real_short_is_kept():
    (shorted,) = nets(
        [[(-20, 0), (20, 0)]], [(20, 0), (90, 0), (90, 70)], [(90, 70), (-90, 70), (-90, 0), (-20, 0)]
    )
    assert shorted[0] == shorted[1]


def test_a_short_lead_reaches_across_a_gap_although_its_own_pin_is_nearer():
    left, _, above = nets([LEFT, RIGHT, [(0, -68), (0, -28)]], ACROSS, [(0, -28), (0, -16)])
    assert left[1] == above[1]


def test_a_wide_gap_in_a_branch_stays_open():
    left, right = nets([LEFT, RIGHT], [(-100, 0), (-25, 0)], [(25, 0), (100, 0)])
    assert left[1] != right[0]


def test_one_ring_in_a_wire_is_passed_and_two_are_open_terminals():
    left, right = nets([LEFT, RIGHT], [(-100, 0), (-5, 0)], [(5, 0), (100, 0)], marks=[ring_at(0, 0)])
    assert left[1] == right[0]
    rings = [ring_at(-14, 0), ring_at(14, 0)]
    left, right = nets([LEFT, RIGHT], [(-100, 0), (-19, 0)], [(19, 0), (100, 0)], marks=rings)
    assert left[1] != right[0]


def test_a_widening_gap_is_doubted_on_both_sides_of_where_it_opens():
    messages = set()
    for gap in range(50):
        found = connect_nets(*page([LEFT, RIGHT, ABOVE], ACROSS, [(0, -100), (0, -gap)]))
        left, _, above = (symbol.nets for symbol in found.symbols)
        messages |= {(left[1] == above[1], doubt.kind, "apart" in doubt.message) for doubt in found.doubts}
        assert gap > 8 or not found.doubts
    assert messages == {(True, "unsure-link", False), (False, "unsure-link", True)}


@given(st.integers(0, 10_000))
def test_a_ladder_is_wired_rightly_at_any_angle_although_its_ends_miss(seed):
    rng = np.random.default_rng(seed)
    turn, xs = np.exp(1j * rng.uniform(0, 7)), rng.uniform(55, 140, rng.integers(2, 7)).cumsum()

    def line(start, end, miss=0):
        points = turn * (np.array([start, end]) + rng.uniform(-miss, miss, (2, 2)) @ [1, 1j])
        return [(z.real, z.imag) for z in points]

    parts = [line(x - 20j, x + 20j) for x in xs]
    wires = [line(x + 20 * side, x + 80 * side, 4) for x in xs for side in (1j, -1j)]
    wires += [line(xs[0] + 80 * side, xs[-1] + 80 * side, 4) for side in (1j, -1j)]
    ((top, bottom),) = set(
        nets(parts, *(wires[k][:: rng.choice((1, -1))] for k in rng.permutation(len(wires))))
    )
    assert top != bottom


@given(st.integers(0, 10_000))
def test_each_pin_is_offered_the_nearest_pins_of_other_parts(seed):
    starts = np.random.default_rng(seed).uniform(0, 120, (12, 1, 2))
    wiring = lay_out(*page([[tuple(end) for end in part] for part in starts + np.array([[0, 0], [40, 0]])]))
    graph, places = junction_graph(wiring), np.array([pin.place for own in wiring.pins for pin in own])
    for pin, offered in enumerate(graph.pairs[:, 1].reshape(len(places), -1)):
        gaps = abs(places - places[pin])
        near = [k for k in gaps.argsort() if k // 2 != pin // 2 and gaps[k] < 1.4]
        assert offered[offered >= 0].tolist() == near[:3]


@pytest.mark.parametrize(("odds", "is_shorted"), [(0.5, False), (9, True)])
def test_only_a_sure_join_may_short_a_part(odds, is_shorted):
    net_of, _ = join(1, [0, 0], np.array([[0, 1], [0, 2]]), np.array([10, odds], np.float32))
    assert (net_of[1] == net_of[2]) == is_shorted


@given(
    turn=st.sampled_from([1, 1j, -1j]), length=st.floats(15, 120), lead=st.sampled_from([0, 3, 10, 40, 300])
)
def test_exact_contacts_join_whatever_the_sizes(turn, length, lead):
    def line(start, end):
        return [((turn * z).real, (turn * z).imag) for z in (start, end)]

    first, second = nets([[(-40, 0), (0, 0)], line(lead, lead + length)], *[line(0, lead)] * (lead > 0))
    assert first[1] == second[0]
    assert len({*first, *second}) == 3
