import json
import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch import Domain, InkError, Sketch
from fastsketch.domains.domain import resolve
from fastsketch.ink.strokes import Pen
from fastsketch.live import autosave
from tests.live import ink

VERSION_1 = Path(__file__).with_name("version-1.fastsketch")


def worked_on():
    """A sketch that uses every part of the file. VERSION_1 is this, autosaved, then redone and undone."""
    sketch = Sketch.from_ink(ink.flowchart(), "flowcharts")
    sketch.beautify(["s0", *ink.edges(sketch)])
    sketch.set_text("s0", "Grüße\n</text>")
    sketch.relabel(ink.symbol_at(sketch, (200, 470)).id, "database")
    sketch.add_stroke([(320, 280, 5), (330, 280.1, 25)], Pen("#00aa00", 1.5))
    sketch.move(["s0"], (30, 0))
    sketch.undo()
    sketch.configure(threshold=0.1)
    return sketch


def other_models(name):
    return replace(resolve(name), locator=lambda region: [], reader=lambda diagram: diagram)


def rewritten(data, change):
    """Return the file with its snapshot changed and a right checksum."""
    header, line, _ = data.split(b"\n")
    snapshot = json.loads(line[9:])
    change(snapshot)
    content = json.dumps(snapshot).encode()
    return b"%b\n%08x %b\n" % (header, zlib.crc32(content), content)


def test_a_loaded_sketch_has_the_same_diagram_and_history(tmp_path):
    sketch = worked_on()
    sketch.save(tmp_path / "a.fastsketch")
    loaded = Sketch.load(tmp_path / "a.fastsketch")
    assert loaded.diagram.to_dict() == sketch.diagram.to_dict()
    assert loaded.settings == sketch.settings
    for step in ["redo"] + ["undo"] * 5:
        assert getattr(loaded, step)() == getattr(sketch, step)()
        assert ink.everything(loaded.diagram) == ink.everything(sketch.diagram)
    assert not loaded.can_undo


def test_a_version_1_file_opens():
    sketch = Sketch.load(VERSION_1)
    assert sorted(ink.labels(sketch).values()) == ["database", "decision", "process"]
    assert {s.id: s.text for s in sketch.diagram.read().symbols}["s0"] == "Grüße\n</text>"
    assert sketch.diagram.strokes[max(sketch.diagram.pens)].tolist() == [[320, 280, 5], [330, 280.1, 25]]
    assert sketch.settings.threshold == 0.1
    assert "s0" in sketch.redo().changed
    while sketch.can_undo:
        sketch.undo()
    assert (len(sketch.diagram.strokes), sketch.formal_strokes) == (14, frozenset())


def test_new_models_leave_saved_work_alone_until_it_is_touched_or_they_are_asked():
    sketch = ink.drawn(ink.flowchart(), "flowcharts")
    loaded = Sketch.from_bytes(sketch.to_bytes(), domain=other_models("flowcharts"))
    assert loaded.diagram.to_dict() == sketch.diagram.to_dict()
    loaded.add_stroke([(2000, 0), (2050, 0)])
    assert loaded.diagram.symbols == sketch.diagram.symbols
    loaded.add_stroke([(200, 180), (230, 180)])
    loaded.undo()
    assert loaded.diagram.symbols == sketch.diagram.symbols
    loaded.switch_domain(loaded.domain)
    assert not loaded.diagram.symbols


def test_a_taught_domain_travels_in_the_file():
    examples = {
        label: [ink.shape(label, (0, 0), (w, 80)) for w in (120, 160)] for label in ("data", "decision")
    }
    sketch = Sketch(Domain.learn("mine", examples))
    sketch.place("decision", (0, 0), (100, 60))
    loaded = Sketch.from_bytes(sketch.to_bytes())
    assert (loaded.domain.name, list(loaded.domain.kinds)) == ("mine", ["data", "decision"])
    assert loaded.diagram == sketch.diagram
    with pytest.raises(InkError, match="'decision', which circuits lacks"):
        loaded.switch_domain("circuits")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a fastsketch sketch"),
        (lambda data: b'{"strokes": []}', "not a fastsketch sketch"),
        (lambda data: data.replace(b'"version":1', b'"version":2', 1), "version 2.*update fastsketch"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data.replace(b"database", b"decision"), "line 2 does not match its checksum"),
        (lambda data: rewritten(data, lambda s: s["state"]["strokes"].clear()), "ink that is not there"),
        (
            lambda data: rewritten(data, lambda s: s["undo"][0][1]["tags"].clear()),
            "ink that is not there",
        ),
        (lambda data: rewritten(data, lambda s: s["state"].update(next_stroke=1)), "misnumbered"),
        (lambda data: rewritten(data, lambda s: s.update(settings=3)), "damaged.*settings"),
        (lambda data: rewritten(data, lambda s: s.update(domain="maps")), "no domain 'maps'"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path, spoil, cause):
    path, data = tmp_path / "bad.fastsketch", spoil(b"".join(VERSION_1.read_bytes().splitlines(True)[:2]))
    path.write_bytes(data)
    with pytest.raises(InkError, match=f"bad.fastsketch: .*{cause}"):
        Sketch.load(path)
    assert path.read_bytes() == data


@given(st.data())
def test_any_wrong_value_in_a_file_is_refused_or_harmless(data):
    def spoil(node):
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 9)):
            return spoil(node[key])
        node[key] = data.draw(st.sampled_from([None, -1, 10**30, "x\ny", [], {}, 0]))

    try:
        sketch = Sketch.from_bytes(rewritten(b"".join(VERSION_1.read_bytes().splitlines(True)[:2]), spoil))
    except InkError:
        return
    while sketch.can_undo:
        sketch.undo()
    assert sketch.diagram.strokes


def test_changed_line_ends_do_no_harm():
    data = VERSION_1.read_bytes()
    assert Sketch.from_bytes(data.replace(b"\n", b"\r\n")).diagram == Sketch.from_bytes(data).diagram


def test_a_killed_program_loses_no_stroke(tmp_path):
    code = (
        "import os, sys, fastsketch\n"
        "from tests.live import ink\n"
        "sketch = fastsketch.Sketch('flowcharts')\n"
        "sketch.autosave(sys.argv[1])\n"
        "for stroke in ink.flowchart(): sketch.add_stroke(stroke)\n"
        "os._exit(9)"
    )
    path = tmp_path / "kept.fastsketch"
    assert subprocess.run([sys.executable, "-c", code, path], cwd=Path(__file__).parents[2]).returncode == 9
    wanted = ink.drawn(ink.flowchart(), "flowcharts")
    assert Sketch.load(path, domain=other_models("flowcharts")).diagram == wanted.diagram
    wanted.undo()
    assert Sketch.from_bytes(path.read_bytes()[:-40]).diagram == wanted.diagram


def test_autosave_compacts_its_file_and_writes_it_again_if_it_is_lost(tmp_path, monkeypatch):
    monkeypatch.setattr(autosave, "_LEAST_TAIL", 0)
    sketch, path = Sketch("flowcharts"), tmp_path / "kept.fastsketch"
    sketch.autosave(path)
    for stroke in ink.flowchart():
        sketch.add_stroke(stroke)
    assert len(path.read_bytes().splitlines()) < len(ink.flowchart())
    path.unlink()
    sketch.undo()
    assert ink.everything(Sketch.load(path).diagram) == ink.everything(sketch.diagram)


def test_an_action_that_cannot_be_saved_is_refused(tmp_path):
    sketch, path = Sketch("flowcharts"), tmp_path / "folder" / "kept.fastsketch"
    path.parent.mkdir()
    sketch.autosave(path)
    path.parent.rename(tmp_path / "elsewhere")
    with pytest.raises(OSError, match="folder"):
        sketch.add_stroke([(0, 0)])
    assert not sketch.diagram.strokes
    assert not sketch.can_undo


def test_dropping_history_takes_erased_ink_out_of_the_file(tmp_path):
    sketch, path = Sketch("flowcharts"), tmp_path / "kept.fastsketch"
    sketch.autosave(path)
    sketch.erase(sketch.add_stroke(ink.pen([(0, 0), (90, 0)])).stroke)
    sketch.drop_history()
    assert b'"data"' not in path.read_bytes()


def test_numpy_numbers_in_a_pen_or_a_setting_can_be_saved():
    sketch = Sketch("flowcharts")
    sketch.configure(threshold=np.float32(0.5))
    sketch.add_stroke([(0, 0), (9, 9)], Pen("#ff0000", np.float32(2.5)))
    again = Sketch.from_bytes(sketch.to_bytes())
    assert (again.diagram.pens, again.settings.threshold) == ({0: Pen("#ff0000", 2.5)}, 0.5)
