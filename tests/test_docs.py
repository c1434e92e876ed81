"""Every Python sample in the docs runs, and every link between pages leads somewhere."""

import re
import shutil
from pathlib import Path

import pytest

from tests.needs import need_program

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if samples(page)], ids=lambda page: page.name)
def test_the_samples_run(page, tmp_path, monkeypatch):
    if any("simulate" in sample for sample in samples(page)):
        need_program("ngspice")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    names = {"__name__": "__main__"}
    for number, sample in enumerate(samples(page), 1):
        exec(compile(sample, f"{page.name}, sample {number}", "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
