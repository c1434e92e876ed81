import pickle
from dataclasses import replace
from pathlib import Path

import pytest

from fastsketch import InkError, classify, interpret, read_ink
from fastsketch.diagram import Match
from fastsketch.domains.domain import resolve
from fastsketch.domains.profile import EXAMPLES_KEPT, Profile
from fastsketch.ink.strokes import whole
from fastsketch.parse.settled import overruled
from fastsketch.parse.stages import LINE, Group
from tests.gennari.ink import chain
from tests.teaching.ink import draw, loop, taught, wire

HERE = Path(__file__).parent


def labels(strokes, domain):
    return sorted(symbol.label for symbol in interpret(strokes, domain).symbols)


def taught_by(domain, label, *inks):
    profile = Profile()
    for ink in inks:
        profile.learn(domain, label, ink)
    return profile


@pytest.mark.parametrize(
    ("domain", "label"), [("circuits", "inductor"), ("flowcharts", "database"), ("shapes", "cube")]
)
def test_a_correction_carries_over_to_the_next_drawing_and_the_shipped_domain_stays(domain, label):
    again = draw("lamp", 2)
    before = classify(again, domain)
    adapted = taught_by(domain, label, draw("lamp", 0), draw("lamp", 1)).adapt(domain)
    assert classify(again, adapted)[0].label == label and labels(again, adapted) == [label]
    assert classify(again, domain) == before and label not in labels(again, domain)


def test_other_symbols_are_left_alone():
    divider = read_ink(HERE.parents[1] / "examples" / "divider.json")[0]
    adapted = taught_by("circuits", "inductor", draw("valve", 0)).adapt("circuits")
    assert interpret(divider, adapted).symbols == interpret(divider, "circuits").symbols


def test_a_symbol_that_was_missed_is_found():
    blind = taught().using("network", threshold=2.0)
    assert labels(loop(), blind) == []
    assert labels(loop(), taught_by(blind, "lamp", draw("lamp", 0), draw("lamp", 1)).adapt(blind)) == ["lamp"]


def test_one_strike_removes_a_doubtful_twin_and_several_a_sure_one():
    def finding(score):
        return replace(
            taught(), locator=lambda region: [Group(whole(region.strokes), (Match("valve", score),))]
        )

    twins = [[stroke + shift for stroke in draw("valve", 0)] for shift in range(4)]
    assert labels(twins[0], taught_by(taught(), None, twins[1]).adapt(finding(0.7))) == []
    assert labels(twins[0], taught_by(taught(), None, twins[1]).adapt(finding(1.0))) == ["valve"]
    assert labels(twins[0], taught_by(taught(), None, *twins[1:]).adapt(finding(1.0))) == []


def test_the_papers_method_adds_examples_to_its_statistics():
    domain = resolve("circuits").using("gennari")
    adapted = taught_by(domain, "diode", draw("valve", 0)).adapt(domain)
    weights = [
        locator.definitions.by_label["diode"].weight for locator in (domain.locator, adapted.locator.locator)
    ]
    assert weights == [10, 11]


def test_examples_are_replaced_forgotten_bounded_and_reset():
    profile, ink = Profile(), draw("lamp", 0)
    profile.learn("circuits", "diode", ink)
    snapshot = profile.adapt("circuits")
    profile.learn("circuits", "switch", ink)
    assert len(profile) == 1 and classify(ink, profile.adapt(snapshot))[0].label == "switch"
    assert classify(ink, pickle.loads(pickle.dumps(snapshot)))[0].label == "diode"
    profile.forget("circuits", ink)
    assert profile.adapt(snapshot) is resolve("circuits")
    for length in range(1, 30):
        profile.learn("circuits", None, [wire((0, 0), (length, 0))])
    profile.confirm(taught(), interpret(loop(), taught()))
    assert len(profile) == EXAMPLES_KEPT + 3
    profile.reset("circuits")
    assert len(profile) == 3
    profile.reset()
    assert len(profile) == 0


def test_tuning_moves_a_threshold_that_costs_errors_and_is_saved(tmp_path):
    corrected, profile = [interpret(loop(), taught())], Profile()
    assert profile.tune(taught(), corrected) == {}
    blind = taught().using("network", threshold=2.0)
    assert list(profile.tune(blind, corrected)) == ["taught.threshold"]
    profile.save(tmp_path / "me.json")
    assert len(labels(loop(), Profile.load(tmp_path / "me.json").adapt(blind))) == 3


def test_tuning_the_papers_thresholds():
    corrected, profile = interpret(chain(), resolve("circuits").using("gennari")), Profile()
    strict = resolve("circuits").using("gennari", threshold=9, lowered_threshold=9)
    assert "gennari.threshold" in profile.tune(strict, [corrected])
    assert labels(chain(), strict) == []
    assert labels(chain(), profile.adapt(strict)) == sorted(symbol.label for symbol in corrected.symbols)


def test_a_version_1_file_opens_and_is_written_back_the_same():
    profile = Profile.load(HERE / "version-1.profile.json")
    assert classify(draw("lamp", 0), profile.adapt("circuits"))[0].label == "inductor"
    assert profile.to_bytes() == (HERE / "version-1.profile.json").read_bytes()


def test_bad_input_is_refused_and_changes_nothing(tmp_path):
    profile = taught_by("circuits", "diode", draw("lamp", 0))
    data = profile.to_bytes()
    for refused, cause in [
        (lambda: profile.learn("circuits", "lamp", draw("lamp", 0)), "no symbol 'lamp'"),
        (lambda: profile.learn("circuits", "diode", []), "no ink"),
        (lambda: profile.tune("circuits", [loop()]), "needs diagrams"),
        (lambda: Profile.load(tmp_path / "none"), "none: No such file"),
        (lambda: Profile.from_bytes(data[:50]), "damaged"),
        (lambda: Profile.from_bytes(data.replace(b'"version":1', b'"version":7')), "version 7"),
        (lambda: Profile.from_bytes(taught().to_bytes()), "not a fastsketch profile"),
    ]:
        with pytest.raises(InkError, match=cause):
            refused()
    assert profile.to_bytes() == data


def test_an_overruled_symbol_hands_its_links_to_the_winner():
    box, winner = (Group(((0, 0, 9),), (Match(label, 1.0),)) for label in ("box", "lamp"))
    arrow = Group(((0, 5, 20), (1, 0, 9)), (Match(LINE, 1.0),), links=(("source", 0, 0.9),))
    assert overruled([box, arrow], [winner]) == [
        arrow._replace(ink=((0, 8, 20), (1, 0, 9)), links=(("source", 1, 0.9),)),
        winner,
    ]
