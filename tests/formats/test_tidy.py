import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.made_flowchart import flowchart
from fastsketch.diagram import Connector, Diagram, Geometry, Symbol
from fastsketch.domains.flowcharts.alignment import bounds
from fastsketch.domains.flowcharts.polylines import evenly, nearest_on


def box(key, x, y, size=(100, 50), angle=0.0, label="process"):
    return Symbol(key, label, (), Geometry((x, y), size, angle))


def tidy(symbols, *connectors):
    joined = tuple(Connector(f"c{n}", (), *ends, tuple(route)) for n, (ends, *route) in enumerate(connectors))
    return Diagram(flowchart().domain, {}, tuple(symbols), joined, is_read=True).tidy()


def check_routes(layout):
    """Every route is square, and runs from its source's outline to its target's."""
    for connector in layout.connectors:
        assert (np.abs(np.diff(connector.route, axis=0)).min(axis=1) == 0).all()
        for key, end in ((connector.source, connector.route[0]), (connector.target, connector.route[-1])):
            assert min(nearest_on(line, np.array([end]))[1][0] for line in layout.outlines[key]) < 1e-6


def cuts_through(route, symbol):
    left, top, right, bottom = bounds(symbol.geometry)
    return any(left < x < right and top < y < bottom for x, y in evenly(route, 200))


@pytest.mark.parametrize("seed", range(5))
def test_a_flowchart_comes_out_level_aligned_and_joined_as_drawn(seed):
    diagram = flowchart(seed=seed)
    layout = diagram.tidy()
    start, read, test, count, show, report, end = (symbol.geometry for symbol in layout.symbols)
    assert {symbol.geometry.angle for symbol in layout.symbols} == {0}
    assert len({shape.center[0] for shape in (start, read, test, show, report, end)}) == 1
    assert test.center[1] == count.center[1] and count.size == show.size and end.size[0] == end.size[1]
    assert [len(connector.route) for connector in layout.connectors] == [2, 2, 2, 3, 2, 2, 2]
    assert [replace(c, route=()) for c in layout.connectors] == [
        replace(c, route=()) for c in diagram.connectors
    ]
    assert {key: text for key, _, text in layout.captions} == {
        block.owner: block.text for block in diagram.text
    }
    check_routes(layout)


def test_what_is_clearly_tilted_or_different_stays_so():
    shapes = [
        box("a", 0, 0, angle=0.6),
        box("b", 300, 80, (160, 90)),
        box("c", 600, 200, angle=np.pi / 2 + 0.05),
    ]
    layout = tidy(shapes, ((None, None), (0, 300), (100, 400)), ((None, None), (0, 500), (200, 508)))
    assert [symbol.geometry for symbol in layout.symbols[:2]] == [shape.geometry for shape in shapes[:2]]
    assert layout.symbols[2].geometry.angle == np.pi / 2
    slanted, level = (connector.route for connector in layout.connectors)
    assert slanted == ((0, 300), (100, 400)) and len(level) == 2 and level[0][1] == level[1][1]


def test_a_route_goes_round_a_shape_in_its_way():
    layout = tidy([box("a", 0, 0), box("b", 0, 150), box("c", 0, 300)], ("ac", (0, 25), (0, 275)))
    check_routes(layout)
    assert not any(cuts_through(layout.connectors[0].route, symbol) for symbol in layout.symbols)


def test_opposite_arrows_stay_apart_and_one_that_ends_on_another_shares_its_end():
    pair = [box("a", 0, 0), box("b", 0, 200)]
    down, up = tidy(pair, ("ab", (-15, 25), (-15, 175)), ("ba", (20, 175), (20, 25))).connectors
    assert len(down.route) == len(up.route) == 2 and down.route[0][0] < up.route[0][0]
    host, guest = tidy(
        [*pair, box("c", 250, 100)], ("ab", (0, 25), (0, 175)), ("cb", (200, 100), (3, 100))
    ).connectors
    assert guest.route == ((200, 100), (0, 100), host.route[-1])


def test_a_hook_at_the_end_of_a_connector_does_not_wind_it_round_the_shape():
    layout = tidy([box("a", 0, 0), box("b", 0, 100)], ("ab", (0, 25), (45, 95), (25, 95)))
    assert len(layout.connectors[0].route) == 2


def test_doubtful_writing_moves_with_its_shape_and_typed_text_replaces_it():
    diagram = flowchart()
    block = replace(diagram.text[0], score=0.2)
    diagram = replace(diagram, text=(block,))
    layout = diagram.tidy()
    ((owner, stroke, points),) = layout.ink
    shift = np.subtract(layout.symbols[0].geometry.center, diagram.symbols[0].geometry.center)
    assert owner == block.owner and points == pytest.approx(diagram.strokes[stroke] + shift)
    typed = replace(diagram, typed={owner: "Begin"}).tidy()
    assert not typed.ink and typed.captions[0][::2] == (owner, "Begin")


@pytest.mark.parametrize("scale", [2.0**-10, 2.0**10])
def test_the_layout_follows_the_scale_of_the_ink(scale):
    def routes(k):
        shapes = [
            box("a", 0, 0, (100 * k, 50 * k)),
            box("b", 210 * k, 160 * k, (90 * k, 55 * k), label="decision"),
        ]
        return np.array(
            tidy(shapes, ("ab", (50 * k, 0), (200 * k, 10 * k), (205 * k, 130 * k))).connectors[0].route
        )

    assert routes(scale) == pytest.approx(scale * routes(1))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 10**6))
def test_any_drawing_gets_square_attached_routes_and_no_new_overlap(seed):
    rng = np.random.default_rng(seed)
    labels = rng.choice(["process", "decision", "data", "terminator", "database"], 6)
    shapes = [
        box(str(n), *rng.uniform(0, 500, 2), tuple(rng.uniform(40, 120, 2)), label=str(labels[n]))
        for n in range(6)
    ]
    pairs = [(shapes[a], shapes[b]) for a, b in rng.integers(0, 6, (6, 2))]
    layout = tidy(
        shapes,
        *(((a.id, b.id), *(s.geometry.center + rng.uniform(-40, 40, 2) for s in (a, b))) for a, b in pairs),
    )
    check_routes(layout)

    def overlaps(symbols):
        boxes = itertools.combinations([bounds(symbol.geometry) for symbol in symbols], 2)
        return [a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in boxes]

    assert all(was or not now for was, now in zip(overlaps(shapes), overlaps(layout.symbols), strict=True))


def test_shapes_of_no_size_and_routes_of_one_point_give_finite_routes():
    shapes = [box("a", 0, 0, (0, 0)), box("b", 0, 0, (10, 0))]
    layout = tidy(shapes, ("ab", (0, 0), (0, 0)), ("aa", (0, 0)), ((None, None), (1, 1)))
    assert [len(c.route) >= 2 and np.isfinite(c.route).all() for c in layout.connectors] == [True] * 3
