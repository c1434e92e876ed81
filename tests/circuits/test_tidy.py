from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsketch import InkError
from fastsketch.diagram import SymbolKind
from fastsketch.domains.circuits.tidy import schematic
from tests.circuits.drawn import RIGHT, STEP, amplifiers, domain_of, formal, two_in_series
from tests.circuits.tracing import random_circuit, traced, true_nets


def nets_of(drawn):
    pins = [part.terminal(pin) for part in drawn.parts for pin in range(len(part.ends))]
    labels = [(tag.net, tag.at) for tag in drawn.tags]
    labels += [("0", part.terminal(0)) for part in drawn.parts if part.symbol.label == "ground"]
    return traced(pins, [pair for _, corners in drawn.wires for pair in pairwise(corners)], labels)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**6), st.integers(0, 14), st.sampled_from([0, 10, 40, 1e6]))
def test_no_net_changes_and_no_part_overlaps(seed, count, spread):
    diagram = random_circuit(seed, count, spread).read()
    drawn = schematic(diagram)
    assert nets_of(drawn) == true_nets(diagram)
    cells = [cell for part in drawn.parts for cell in set(part.blocked())]
    assert len(cells) == len(set(cells))


def test_a_wobbly_divider_comes_out_as_a_rectangle_with_one_dot():
    diagram = two_in_series("battery", "resistor", "resistor")
    symbols = [
        replace(s, geometry=replace(s.geometry, center=tuple(np.add(s.geometry.center, shift))))
        for s, shift in zip(diagram.symbols, [(9, 20), (0, -12), (-8, -14), (5, 3)], strict=True)
    ]
    drawn = schematic(replace(diagram, symbols=tuple(symbols)).read())
    source, _, load, ground = drawn.parts
    assert source.at[1] == load.at[1]
    assert sum(len(corners) - 2 for _, corners in drawn.wires) == 4
    assert [x for x, _ in drawn.junctions] == [ground.at[0]]


def test_the_layout_lies_over_the_ink_and_grounds_stay_apart():
    diagram = amplifiers().with_values(R1="4k7", V1="2sin(100t)")
    layout = diagram.tidy()
    for tidy, drawn in zip(layout.symbols, diagram.symbols, strict=True):
        assert tidy.geometry.center == pytest.approx(drawn.geometry.center, abs=1.5 * STEP)
    assert len([net for net, _ in layout.wires if net == "0"]) == 3
    assert len(layout.junctions) == 2
    assert {"R1", "4.7 kΩ", "2sin(100t)"} <= {text for _, _, text in layout.captions}


def test_an_output_stub_is_kept_and_named():
    diagram = formal([("resistor", "a b", None, (0, 0), RIGHT)], {"b": [[[0, 1], (9, 0)]]}, {"b": "Vo"})
    drawn = schematic(diagram.read())
    (tag,) = drawn.tags
    assert (tag.net, tag.at[0] * drawn.step) == ("Vo", pytest.approx(9 * STEP, abs=STEP))


def test_the_style_picks_the_resistor():
    diagram = two_in_series("battery", "resistor", "resistor")
    assert [diagram.tidy(style).symbols[1].variant for style in ("us", "iec")] == ["zigzag", "box"]
    with pytest.raises(InkError, match="no style 'din'"):
        diagram.tidy("din")


def gates():
    """A taught symbol whose pins are close together and off the grid."""

    def draw(label, geometry, variant):
        turn = np.exp(1j * geometry.angle)
        unit = np.array(
            [(-0.5, -0.5), (0.5, 0), (-0.5, 0.5), (-0.5, -0.5), (-0.5, -0.1), (-0.5, 0.1), (0.5, 0)]
        )
        placed = (unit * geometry.size @ (1, 1j)) * turn + complex(*geometry.center)
        xy = np.column_stack([placed.real, placed.imag])
        return [xy[:4]], tuple(map(tuple, xy[4:].tolist()))

    domain = domain_of({"and": SymbolKind("and", ("a", "b", "out"))}, draw)
    parts = [("and", "a b c", None, (0, 0), RIGHT), ("and", "c a d", None, (12, 3), RIGHT)]
    return formal(parts, {"c": [[[0, 2], [1, 0]]], "a": [[[0, 0], (-5, 8), [1, 1]]]}, domain=domain)


def test_taught_symbols_are_tidied_too():
    diagram = gates().read()
    assert diagram.problems == ()
    assert nets_of(schematic(diagram)) == true_nets(diagram)


def test_a_caption_gives_way_to_ink_that_is_kept():
    diagram = formal([("resistor", "a b", None, (0, 0), RIGHT)], {})
    ((_, place, _),) = diagram.tidy().captions
    mark, id = place + STEP * np.array([(-1, 0), (1, 0)]), len(diagram.strokes)
    marked = replace(diagram, strokes={**diagram.strokes, id: mark}, leftover=((id, 0, 2),))
    ((_, moved, _),) = marked.tidy().captions
    assert abs(moved[1] - place[1]) > STEP
