import pytest

import fastsketch
from fastsketch.files import write_atomically
from fastsketch.ink.strokes import Ink


def test_a_file_is_replaced_whole_and_keeps_its_mode(tmp_path):
    target = tmp_path / ("n" * 250)
    target.touch(0o600)
    write_atomically(target, "Ω")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == ("Ω".encode(), 0o600)
    assert list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize("name", ["missing/out.svg", "loop", "folder"])
def test_a_failure_names_the_path_that_was_given_and_leaves_nothing(tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError, match=name):
        write_atomically(tmp_path / name, "text")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder", "loop"]


def test_pages_passed_for_strokes_are_explained():
    with pytest.raises(fastsketch.InkError, match=r"pages\[0\]"):
        fastsketch.interpret([Ink()], "circuits")
