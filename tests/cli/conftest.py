import json
from pathlib import Path
from typing import NamedTuple

import pytest

from fastsketch import read_ink
from fastsketch.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with a divider, an RC circuit, a flowchart and a notebook of several pages."""
    monkeypatch.chdir(tmp_path)
    for name in ("divider.json", "rc.xopp", "flowchart.json"):
        Path(name).write_bytes((EXAMPLES / name).read_bytes())
    strokes = "".join(
        f'<stroke tool="pen" color="black" width="1">{" ".join(map(str, stroke[:, :2].flat))}</stroke>'
        for stroke in read_ink("divider.json")[0]
    )
    page = '<page width="900" height="900"><layer>{}</layer></page>'.format
    Path("book.xopp").write_text(f"<xournal>{page(strokes)}{page('')}{page(strokes)}</xournal>")
    Path("cut.json").write_text(json.dumps({"strokes": [{"x": [1, 2], "y": [3, 4]}]})[:-9])
    return tmp_path


@pytest.fixture
def run(folder, capsys):
    def run(line):
        return Run(main(line.split()), *capsys.readouterr())

    return run
