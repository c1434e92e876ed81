from pathlib import Path

import pytest
from circle_fit import hyperLSQ

from bench.race import ink
from bench.race.__main__ import main
from bench.race.events import EVENTS
from bench.race.timing import gives_right_answers
from fastsketch import kernels
from tests.kernels.shapes import arc, turned

EXAMPLE = Path(__file__).parents[2] / "examples" / "race_entry.py"


def race(entry, tmp_path):
    return main(["--enter", str(entry), "--seconds", "0", "--plot", str(tmp_path / "race.png")])


def test_the_example_entry_is_checked_timed_and_plotted(tmp_path, capsys):
    assert race(EXAMPLE, tmp_path) == 0
    header, _, *rows = (line for line in capsys.readouterr().out.splitlines() if line.startswith("|"))
    assert header.endswith("| race_entry, µs |")
    assert [float(row.split("|")[-2]) > 0 for row in rows] == [True] * 3
    assert (tmp_path / "race.png").read_bytes().startswith(b"\x89PNG")


def test_a_wrong_entry_gets_no_time(tmp_path, capsys):
    (tmp_path / "hasty.py").write_text("def chamfer(a, b):\n    return 1.0\n")
    assert race(tmp_path / "hasty.py", tmp_path) == 1
    assert capsys.readouterr().out.count("wrong answer") == 3


def test_a_file_with_no_kernel_is_refused(tmp_path, capsys):
    (tmp_path / "idle.py").write_text("")
    with pytest.raises(SystemExit):
        race(tmp_path / "idle.py", tmp_path)
    assert "defines none of fit_line" in capsys.readouterr().err


@pytest.mark.parametrize("event", EVENTS.values(), ids=EVENTS)
def test_every_built_in_entry_passes_its_check(event):
    inputs = list(event.inputs(ink.generated_drawings(), 30, 3))
    assert [entry.name for entry in event.entries() if not gives_right_answers(event, entry, inputs)] == []


@pytest.mark.parametrize("degrees", [0.05, 1, 10])
def test_short_arcs_are_as_exact_as_the_peers(degrees):
    arcs = [turned(arc(30, degrees, 100), angle) + 500 for angle in range(20)]
    ours = max(abs(kernels.fit_arc(xy).radius - 100) for xy in arcs)
    assert ours <= 1.5 * max(abs(hyperLSQ(xy)[2] - 100) for xy in arcs)  # both err by rounding alone
