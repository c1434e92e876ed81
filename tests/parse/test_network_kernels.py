"""The network's kernels against slow, obvious references, at every instruction set."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, log_softmax, logsumexp

from fastsketch.diagram import Match
from fastsketch.domains.circuits.definition import LOCATOR
from fastsketch.ink.strokes import without
from fastsketch.ink.trace import STEPS_PER_UNIT, trace
from fastsketch.kernels import _merging, _pooling, _tracing, dispatch
from fastsketch.parse import graph_network
from fastsketch.parse.network import pieces
from fastsketch.parse.proximity import passing, stroke_spans
from training.app_examples import divider

seeds = st.integers(0, 10_000)


def graph_of(strokes):
    traced = trace(strokes)
    return pieces.piece_graph(traced, traced.corners(), upright=False)


def reference_outputs(arrays, graph):
    def dense(x, name):
        layer = arrays[name].astype(float)
        return x @ layer[:-1] + layer[-1]

    def relu(x):
        return np.maximum(x, 0)

    def normalised(x):
        return x / np.sqrt((x**2).mean(axis=1, keepdims=True) + 1e-5)

    nodes = dense(relu(dense(graph.nodes, "nodes.0")), "nodes.1")
    edges = relu(dense(graph.edges, "edges.0")).reshape(*graph.neighbours.shape, -1)
    for step in range(sum(name.startswith("messages") for name in arrays)):
        ours, theirs = np.split(dense(normalised(nodes), f"ends.{step}"), 2, axis=1)
        messages = relu(edges @ arrays[f"messages.{step}"] + ours[:, None] + theirs[graph.neighbours])
        edges = edges + messages
        heard = np.hstack([normalised(nodes), messages.mean(axis=1), messages.max(axis=1)])
        nodes = nodes + dense(relu(dense(heard, f"hidden.{step}")), f"updates.{step}")
    return dense(normalised(nodes), "heads.0"), dense(edges, "heads.1")


@pytest.mark.parametrize("level", dispatch.levels("layers"))
@pytest.mark.parametrize("count", [1, 3, 40])
def test_the_compiled_network_is_the_plain_one(monkeypatch, level, count):
    monkeypatch.setattr(graph_network, "_native", dispatch.load("layers", level))
    graph = graph_of(divider()[:count])
    votes = LOCATOR.model.votes(graph)
    nodes, edges = reference_outputs(np.load(LOCATOR.path), graph)
    assert votes.classes == pytest.approx(log_softmax(nodes[:, : votes.classes.shape[1]], axis=1), abs=2e-3)
    assert votes.edges == pytest.approx(edges[..., : votes.edges.shape[2]], abs=2e-3)


@pytest.mark.parametrize("level", dispatch.levels("piece_graph"))
def test_every_instruction_set_describes_pieces_alike(monkeypatch, level):
    usual = graph_of(divider())
    monkeypatch.setattr(pieces, "_native", dispatch.load("piece_graph", level))
    other = graph_of(divider())
    assert other.nodes == pytest.approx(usual.nodes, abs=1e-2)
    assert (np.sort(other.neighbours) == np.sort(usual.neighbours)).mean() > 0.97


@given(seeds)
def test_a_trace_has_even_steps_and_keeps_both_ends(seed):
    stroke = np.random.default_rng(seed).normal(size=(6, 2)).cumsum(axis=0) + 1e7
    traced = trace([stroke])
    assert abs(np.diff(traced.path)).max() <= 1.001 / STEPS_PER_UNIT
    assert [traced.to_page(z) for z in traced.path[[0, -1]]] == pytest.approx(stroke[[0, -1]], abs=1e-6)
    assert traced.source[[0, -1]].tolist() == [0, 5]


@pytest.mark.parametrize("stroke", [[[3, 4]], [[3, 4]] * 9, [[0, 0], [1, 1], [2, 2]], [[0, 0], [1e-300, 0]]])
def test_dots_and_straight_lines_give_one_finite_piece(stroke):
    graph = graph_of([np.array(stroke, float)])
    assert len(graph.spans) == 1
    assert np.isfinite(graph.nodes).all()
    assert np.isfinite(graph.edges).all()


def test_a_zigzag_given_by_its_corners_is_cut_at_each():
    zigzag = np.array([[0, 0], [1, 2], [2, -2], [3, 2], [4, -2], [5, 2], [6, 0]], float)
    traced = trace([zigzag])
    assert traced.source[traced.corners()].tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("degrees", [30, 60, 90, 135, 180])
def test_a_turn_is_measured_as_its_angle(degrees):
    angle, steps = np.radians(degrees), np.arange(9.0)
    bend = np.concatenate([-steps[:0:-1], steps * np.exp(1j * angle)])[:, None].view(float)
    for share, expected in (0.999, [8]), (1.001, []):
        cuts = _tracing.corners(bend, np.array([0, 17]), share * angle, share * angle)
        assert cuts.nonzero()[0].tolist() == expected


@given(seeds)
def test_pieces_cover_each_stroke_and_share_their_cuts(seed):
    rng = np.random.default_rng(seed)
    offsets = np.cumsum([0, *rng.integers(2, 9, size=5)])
    cuts, xy = rng.random(offsets[-1]) < 0.3, rng.random((offsets[-1], 2))
    expected = [
        (span, stroke)
        for stroke, (first, past) in enumerate(pairwise(offsets))
        for span in pairwise([k for k in range(first, past) if cuts[k] or k in (first, past - 1)])
    ]
    spans, strokes = _tracing.pieces(offsets, cuts)
    assert list(zip(map(tuple, spans), strokes, strict=True)) == expected
    points, starts = _tracing.apart(xy, spans)
    assert [p.tolist() for p in np.split(points, starts[1:-1])] == [xy[a : b + 1].tolist() for a, b in spans]


@pytest.mark.parametrize("level", dispatch.levels("piece_graph"))
@pytest.mark.parametrize("count", [1, 32, 33, 300])
def test_the_search_finds_what_measuring_every_piece_finds(level, count):
    rng = np.random.default_rng(count)
    starts, steps = (rng.normal(0, scale, (count, 2)) @ [1, 1j] for scale in (5, 0.5))
    places = rng.normal(0, 5, (20, 2))
    xy, spans = np.column_stack([starts, starts + steps]).view(float), np.arange(2 * count)
    found, _ = dispatch.load("piece_graph", level).nearest(xy.reshape(-1, 2), spans.reshape(-1, 2), places, 7)
    offsets = (places @ [1, 1j])[:, None] - starts
    gaps = abs(offsets - (offsets / steps).real.clip(0, 1) * steps)
    assert np.take_along_axis(gaps, found, 1) == pytest.approx(np.sort(gaps)[:, :7], abs=1e-4)


@given(seeds)
def test_the_nearest_line_is_found(seed):
    rng = np.random.default_rng(seed)
    traced = trace(list(rng.uniform(0, 9, (30, 1, 2)) + rng.normal(size=(30, 2, 2))), 1.0)
    places, spans = (rng.uniform(-5, 5, (8, 2)) @ [1, 1j]).tolist(), stroke_spans(traced)
    for place, near in zip(places, passing(traced, spans, places, 99), strict=True):
        gaps = [abs(traced.path[a : b + 1] - place).min() for a, b in spans]
        assert next(iter(near.values()))[0] == pytest.approx(min(gaps), abs=0.02)


def test_pins_follow_the_surest_piece_whichever_way_each_piece_sees_them():
    frames = np.array([[0, 0, 1, 0], [1, 0, -1, 0]], np.float32)
    sure_of_the_left = [-1, 0, 1.2, 0, 0, 0, 2, -9, 1, 0]
    sure_of_the_right = [-1, 0, 1.2, 0, 0, 0, -4, -9, 1, 0]
    votes = np.array([sure_of_the_left, sure_of_the_right], np.float32)
    places, order, axes = _pooling.mean_pins(votes, frames, np.ones(2), [[0, 1]], 0.03)
    assert places[0, :2] == pytest.approx([-1, 2], abs=1e-3)
    assert order.tolist() == [3]
    assert axes.tolist() == [[1, 0]]


@given(seeds)
def test_merging_recovers_groups_whose_edges_agree(seed):
    truth = np.random.default_rng(seed).integers(4, size=12)
    neighbours = np.tile(np.arange(12), (12, 1))
    same = np.where(truth[:, None] == truth, 2, -2).astype(np.float32)
    levels = _merging.merge(neighbours, same, np.array([3.0, 0.0, -3.0]))
    assert levels.tolist() == [list(range(12)), [truth.tolist().index(k) for k in truth], [0] * 12]


@given(seeds)
def test_each_group_of_any_level_is_proposed_once_if_it_gains(seed):
    rng = np.random.default_rng(seed)
    neighbours, same = rng.integers(20, size=(20, 3)), rng.normal(0, 2, (20, 3)).astype(np.float32)
    levels, gain = _merging.merge(neighbours, same, np.array([2.0, 0.5, -1.0])), rng.normal(size=20)
    groups = dict.fromkeys(tuple(np.flatnonzero(level == k)) for level in levels for k in np.unique(level))
    assert _merging.distinct_groups(levels, gain) == [list(g) for g in groups if gain[list(g)].sum() > 0]


@given(seeds)
def test_a_link_is_the_strongest_edge_of_its_role_between_two_groups(seed):
    rng = np.random.default_rng(seed)
    neighbours, logits = rng.integers(12, size=(12, 4)), rng.normal(0, 2, (12, 4, 2)).astype(np.float32)
    owner = rng.permutation(12) % 4
    groups = [np.flatnonzero(owner == k).tolist() for k in range(4)]
    for group, ties in enumerate(_merging.links(neighbours, logits, groups, ("a", "b"), 1.0)):
        strongest = {
            (role, other): logits[..., k][(owner == group)[:, None] & (owner[neighbours] == other)].max(
                initial=0
            )
            for k, role in enumerate("ab")
            for other in {0, 1, 2, 3} - {group}
        }
        expected = [
            (*key, pytest.approx(expit(logit))) for key, logit in sorted(strongest.items()) if logit > 1
        ]
        assert sorted(ties) == expected


@given(seeds, st.sampled_from([np.float32, np.float64]))
def test_log_totals_neither_overflow_nor_mind_impossible_classes(seed, kind):
    logs = (np.random.default_rng(seed).normal(0, 8, (3, 30)) + np.array([[0], [900], [-900]])).astype(kind)
    logs[:, 4] = -np.inf
    assert _pooling.log_totals(logs[:, ::2])[:, 0] == pytest.approx(
        logsumexp(logs[:, ::2], axis=1), 1e-6, 1e-5
    )


def test_rankings_are_rounded_and_equal_shares_keep_their_order():
    (ranking,) = _pooling.rankings(np.array([[0, 0.25, 0.4996, 0.25]]), list("abcd"), 3, Match)
    assert [(match.label, match.score) for match in ranking] == [("c", 0.5), ("b", 0.25), ("d", 0.25)]
    assert _pooling.rankings(np.zeros((1, 2)), list("ab"), 5, Match) == [(("a", 0), ("b", 0))]


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(2, 6)), max_size=4))
def test_taking_runs_away_loses_no_point(cuts):
    taken = [(0, first, min(first + count, 20)) for first, count in cuts]
    left = without([(0, 0, 20)], taken)
    assert {k for _, a, b in (*left, *taken) for k in range(a, b)} == set(range(20))
    assert not {k for _, a, b in left for k in range(a + 1, b - 1)} & {
        k for _, a, b in taken for k in range(a, b)
    }
