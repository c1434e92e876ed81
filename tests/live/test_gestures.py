"""Gestures, and what the sketch learns from them."""

from dataclasses import replace

import numpy as np
import pytest

from fastsketch import Sketch, interpret
from fastsketch.domains.domain import resolve
from fastsketch.domains.profile import Profile
from tests.live import ink


def test_a_struck_symbol_stays_struck_until_it_is_circled():
    sketch = Sketch.from_ink(ink.circuit(), "circuits", learn=False)
    resistor, wiring = ink.symbol_at(sketch, (250, 100)), ink.wiring(sketch)
    changes = sketch.gesture([(225, 70), (275, 130)])
    assert (changes.action, resistor.id in changes.removed) == ("strike", True)
    sketch.add_stroke(ink.pen([(400, 300), (480, 300)]))
    assert len(sketch.diagram.symbols) == 2
    assert sketch.gesture(ink.loop((250, 100), (52, 36))).action == "circle"
    assert ink.symbol_at(sketch, (250, 100)).label == "resistor"
    assert ink.wiring(sketch) == wiring


def test_circling_a_box_leaves_out_its_word_and_its_arrow():
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    sketch.reject("s0")
    sketch.circle(ink.loop((200, 100), (125, 70)))
    box = ink.symbol_at(sketch, (200, 100))
    assert (box.label, [run[0] for run in box.ink]) == ("process", [0])


def test_a_tap_offers_alternatives_and_the_choice_lasts():
    sketch = Sketch.from_ink(ink.circuit(), "circuits", learn=False)
    tapped = sketch.gesture([(250, 104), (251, 105)]).tapped
    assert not sketch.can_undo
    choices = sketch.alternatives(tapped)
    assert choices[0].label == "resistor"
    assert sorted(match.label for match in choices) == sorted(sketch.domain.kinds)
    assert all(0 <= match.score <= 1 for match in choices)
    assert tapped in sketch.relabel(tapped, "inductor").changed
    sketch.add_stroke(ink.pen([(400, 300), (480, 300)]))
    sketch.move([tapped], (0, -20))
    assert ink.labels(Sketch.from_bytes(sketch.to_bytes()))[tapped] == "inductor"
    assert sketch.gesture([(250, 200)]).tapped is None


def test_a_tap_inside_a_hollow_shape_finds_it():
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    assert sketch.item_at((200, 290)) == ink.symbol_at(sketch, (200, 290)).id
    assert sketch.item_at((200, 100)) == sketch.diagram.text[0].id
    assert sketch.item_at((203, 190)) == sketch.diagram.connectors[0].id


def test_relabelling_a_formal_shape_redraws_it():
    sketch = Sketch("flowcharts")
    sketch.place("process", (0, 0), (160, 80))
    sketch.relabel("s0", "decision")
    assert ink.labels(sketch) == {"s0": "decision"}
    (outline,) = sketch.diagram.strokes.values()
    assert np.abs(outline / (80, 40)).sum(axis=1).max() < 1.001


def test_segments_can_be_split_and_merged():
    sketch = Sketch.from_ink([ink.pen([(0, 0), (200, 0), (200, 100)], wobble=0)], "circuits")
    assert len(sketch.segments()[0]) == 2
    sketch.split_segment((90, 2))
    assert len(sketch.segments()[0]) == 3
    sketch.merge_segments([(60, 3), (130, 3)])
    assert len(sketch.segments()[0]) == 2
    sketch.merge_segments([(200, 0)])
    assert len(sketch.segments()[0]) == 1


def odd_resistor(x):
    """A square wave, as some people draw a resistor, between two leads."""
    wave = [
        (0, 0),
        (0, -15),
        (20, -15),
        (20, 15),
        (40, 15),
        (40, -15),
        (60, -15),
        (60, 15),
        (80, 15),
        (80, 0),
    ]
    return [ink.pen(np.add(line, (x, 100))) for line in ([(-70, 0), (0, 0)], wave, [(80, 0), (150, 0)])]


def test_a_correction_adapts_this_sketch_and_the_profile_but_not_the_domain():
    profile, shipped = Profile(), interpret(odd_resistor(2000), "circuits")
    sketch = Sketch.from_ink(odd_resistor(0), "circuits", profile=profile)
    sketch.group([1], "switch")
    for stroke in odd_resistor(2000):
        sketch.add_stroke(stroke)
    assert [symbol.label for symbol in sketch.diagram.symbols] == ["switch", "switch"]
    assert list(ink.labels(Sketch.from_ink(odd_resistor(9), "circuits", profile=profile)).values()) == [
        "switch"
    ]
    assert interpret(odd_resistor(2000), "circuits") == shipped
    *_, (_, unlearnt) = sketch.replay(learn=False)
    assert [symbol.label for symbol in unlearnt.symbols].count("switch") == 1
    while sketch.can_undo:
        sketch.undo()
    assert len(profile) == 0


@pytest.mark.parametrize(("score", "learnt"), [(0.5, 1), (0.99, 0)])
def test_only_a_doubtful_symbol_teaches_by_being_struck_and_a_circle_takes_that_back(score, learnt):
    profile = Profile()
    sketch = Sketch.from_ink(ink.flowchart(), ink.scoring(score), profile=profile)
    sketch.reject("s0")
    assert len(profile) == learnt
    sketch.circle(ink.loop((200, 100), (125, 70)))
    assert len(profile) == 0


def test_a_saved_sketch_holds_nothing_of_the_profile():
    profile = Profile()
    profile.learn("circuits", "resistor", [odd_resistor(0)[1]])
    plain, adapted = Sketch("circuits"), Sketch("circuits", profile=profile)
    assert plain.to_bytes() == adapted.to_bytes()


def test_replay_takes_another_recogniser():
    sketch = ink.drawn(ink.flowchart(), "flowcharts")
    blind = replace(resolve("flowcharts"), locator=lambda region: [])
    steps = list(sketch.replay(blind))
    assert [action for action, _ in steps] == ["stroke"] * len(ink.flowchart())
    assert not steps[-1][1].symbols
