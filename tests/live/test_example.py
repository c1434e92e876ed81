import runpy
from pathlib import Path


def test_the_app_developers_example_runs(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples" / "embed.py")
    drawn, menu, corrected, undone = capsys.readouterr().out.splitlines()
    assert (drawn, corrected, undone) == ("drawn: tank valve", "corrected: tank tank", "undone: tank valve")
    assert menu.startswith("menu: valve")
