import numpy as np
import pytest

from fastsketch import classify, interpret
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.symbols.sampling import evenly
from fastsketch.symbols.variation import scribble
from tests.symbols.drawings import by_hand, line, shape, word

EVERYDAY = ["rectangle", "ellipse", "triangle", "diamond", "pentagon", "hexagon", "5-point-star"]


def name(ink):
    return next((match.label for match in classify(ink, "shapes")), None)


@pytest.mark.parametrize("label", STENCIL.outlines)
def test_every_shape_is_known_formal_and_by_most_hands(label):
    assert name(shape(label)) == label
    assert sum(name(by_hand(shape(label), seed)) == label for seed in range(7)) >= 4


def test_scribbles_words_lines_and_dots_are_no_shape():
    rng = np.random.default_rng(11)
    assert sum(name(scribble(rng)) is not None for _ in range(100)) <= 3
    assert [name(ink) for ink in (word(0, 0, 9), [line((0, 0), (9, 2))], [line((1, 1))])] == [None] * 3


@pytest.mark.parametrize("label", EVERYDAY)
def test_hooks_of_a_twentieth_of_the_stroke_change_nothing(label):
    (edge,) = evenly(shape(label), 1)
    for turn in np.arange(8) * np.pi / 4:
        hook = 0.05 * len(edge) * np.array([np.cos(turn), np.sin(turn)])
        assert name([np.vstack([edge[0] + hook, edge])]) == label
        assert name([np.vstack([edge, edge[-1] + hook])]) == label


@pytest.mark.parametrize("size", [(10, 100), (25, 100), (100, 50), (100, 15), (100, 10)])
def test_thin_rectangles_stay_rectangles_of_their_size(size):
    for seed in range(5):
        (symbol,) = interpret(by_hand(shape("rectangle", size=size), seed), "shapes").symbols
        assert symbol.label == "rectangle"
        assert symbol.geometry.size == pytest.approx(size, rel=0.12, abs=2.5)


@pytest.mark.parametrize("label", EVERYDAY)
def test_the_sampling_does_not_matter(label):
    ink = by_hand(shape(label))
    ways = (
        evenly(ink, 0.2),
        evenly(ink, 7),
        [np.repeat(s, 3, axis=0) for s in ink],
        [s.round() for s in evenly(ink, 1)],
    )
    assert [name(way) for way in ways] == [label] * 4


@pytest.mark.parametrize("label", ["ellipse", "rectangle", "simple-arrow"])
@pytest.mark.parametrize("angle", [-0.6, 0.3, 0.7])
def test_a_tilted_shape_carries_its_angle(label, angle):
    (symbol,) = interpret(by_hand(shape(label, size=(120, 55), angle=angle), mess=0.3), "shapes").symbols
    assert symbol.label == label
    assert symbol.geometry.angle == pytest.approx(angle, abs=0.08)


@pytest.mark.parametrize("label", ["triangle", "pentagon", "hexagon", "octagon", "6-point-star"])
def test_polygons_are_known_at_any_angle(label):
    assert {name(shape(label, angle=angle)) for angle in np.arange(0.1, 6.2, 0.37)} == {label}
