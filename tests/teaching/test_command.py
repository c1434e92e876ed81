import json
from pathlib import Path

import numpy as np
import pytest

from fastsketch import Domain
from fastsketch.cli import main
from tests.teaching.ink import draw, loop


def write(path, strokes):
    Path(path).write_text(
        json.dumps({"strokes": [{"x": s[:, 0].tolist(), "y": s[:, 1].tolist()} for s in strokes]})
    )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Five lamps on one page, and a folder with a valve in each file."""
    monkeypatch.chdir(tmp_path)
    write("lamp.json", [stroke for k in range(5) for stroke in draw("lamp", k, (120 * k, 0))])
    Path("valve").mkdir()
    for k in range(3):
        write(f"valve/{k}.json", draw("valve", k))
    write("loop.json", loop())


def test_teach_then_interpret(capsys):
    pins = ["--pin", "lamp:a=0,0.5", "--pin", "lamp:b=1,0.5", "--spice", "lamp=R{name} {a} {b} 12"]
    assert main(["teach", "lamp.json", "valve", "-o", "plant.json", *pins]) == 0
    assert capsys.readouterr().out.startswith("lamp: 5 examples\nvalve: 3 examples\n")
    assert np.allclose(Domain.load("plant.json").lessons.lessons["lamp"].places, [(-30, 0), (30, 0)], atol=5)
    assert main(["interpret", "loop.json", "--domain", "plant.json", "--to", "json"]) == 0
    assert {"lamp", "valve"} <= {symbol["label"] for symbol in json.loads(capsys.readouterr().out)["symbols"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lamp.json -o loop.json", "left as it is"),
        ("lamp.json -o nowhere/x.json", "no folder"),
        ("missing.json -o x.json", "missing.json"),
        ("lamp.json -o x.json --pin lamp:a=left", "as in lamp:a=0,0.5"),
        ("lamp.json -o x.json --pin bulb:a=0,0", "the symbols are lamp"),
        ("lamp.json -o x.json --spice R1", "a label and a line"),
        ("lamp.json -o x.json --base maps", "no domain or file"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(line, cause, capsys):
    before = {path: path.read_bytes() for path in Path().glob("*.json")}
    assert main(["teach", *line.split()]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message and before == {path: path.read_bytes() for path in Path().glob("*.json")}
