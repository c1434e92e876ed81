"""The network's kernels against slow, obvious references, at every instruction set."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch.domains.circuits.definition import LOCATOR
from fastsketch.ink.strokes import without
from fastsketch.ink.trace import STEPS_PER_UNIT, trace
from fastsketch.kernels import _merging, _pooling, dispatch
from fastsketch.parse import graph_network
from fastsketch.parse.network import model, pieces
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
    assert votes.classes == pytest.approx(model.log_softmax(nodes[:, : votes.classes.shape[1]]), abs=2e-3)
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


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(2, 6)), max_size=4))
def test_taking_runs_away_loses_no_point(cuts):
    taken = [(0, first, min(first + count, 20)) for first, count in cuts]
    left = without([(0, 0, 20)], taken)
    assert {k for _, a, b in (*left, *taken) for k in range(a, b)} == set(range(20))
    assert not {k for _, a, b in left for k in range(a + 1, b - 1)} & {
        k for _, a, b in taken for k in range(a, b)
    }
