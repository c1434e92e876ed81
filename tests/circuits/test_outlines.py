import numpy as np
import pytest

from fastsketch.diagram import Geometry
from fastsketch.domains.circuits.outlines import outline, usual
from fastsketch.domains.circuits.parts import KINDS

VARIANTS = [(label, variant) for label, kind in KINDS.items() for variant in kind.variants or [None]]


@pytest.mark.parametrize(("label", "variant"), VARIANTS)
def test_a_symbol_stays_in_its_box_and_touches_its_pins(label, variant):
    lines, pins = outline(label, Geometry((100, 50), (40, 20)), variant)
    assert len(pins) == len(KINDS[label].pins)
    assert (np.abs(np.concatenate(lines) - (100, 50)) <= (20.001, 10.001)).all()
    dense = np.concatenate([np.linspace(line[:-1], line[1:], 41).reshape(-1, 2) for line in lines])
    assert all(np.hypot(*(dense - pin).T).min() < 0.3 for pin in pins)


def test_the_axis_runs_from_the_first_pin_and_mirroring_swaps_sides():
    _, pins = outline("diode", Geometry((0, 0), (4, 2), np.pi / 2))
    assert np.array(pins) == pytest.approx(np.array([(0, -2), (0, 2)]))
    for label in ("bjt", "fet", "op-amp"):
        sides = [outline(label, Geometry((0, 0), (4, 4), 0, {"flip_y": m}))[1][0][1] for m in (0, 1)]
        assert sides[0] == -sides[1] < 0


@pytest.mark.parametrize("angle", np.arange(4) * np.pi / 2)
def test_a_minus_sign_stays_level(angle):
    minus = outline("voltage-source", Geometry((0, 0), (4, 4), angle))[0][-1]
    assert minus[0, 1] == pytest.approx(minus[1, 1])


def test_a_stencil_has_grounds_pointing_down_and_plus_ends_on_top():
    assert all(outline(label, usual(label))[1][0][1] < 0 for label in ("ground", "battery", "voltage-source"))
