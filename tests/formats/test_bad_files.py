import gzip
import os
import struct

import pytest

from bench.ink_files import FILES, scribbles, zipped
from fastsketch import InkError, read_ink
from fastsketch.formats import read_ink_bytes, readable_suffixes, reading
from fastsketch.formats.readers import _containers
from tests.formats.fuzz import findings, generated_seeds

STROKES = scribbles(3, 6)
REMARKABLE = b"reMarkable .lines file, version=5".ljust(43)
DOUBLINGS = "".join(f'<g id="g{n}"><use href="#g{n + 1}"/><use href="#g{n + 1}"/></g>' for n in range(40))


def refusal(data, name):
    with pytest.raises(InkError) as caught:
        read_ink_bytes(data.encode() if isinstance(data, str) else data, name)
    message = str(caught.value)
    assert message.startswith(f"{name}: ") and message.isprintable()
    return message


@pytest.mark.parametrize("suffix", readable_suffixes(every=True))
def test_empty_and_missing_files_are_named(suffix, tmp_path):
    assert refusal(b"", f"a{suffix}").endswith("the file is empty")
    with pytest.raises(InkError, match=f"gone{suffix}: no such file"):
        read_ink(tmp_path / f"gone{suffix}")


def test_folders_and_pipes_are_refused_without_waiting(tmp_path):
    with pytest.raises(InkError, match="is a folder"):
        read_ink(tmp_path)
    os.mkfifo(tmp_path / "a.json")
    with pytest.raises(InkError, match="is not a file"):
        read_ink(tmp_path / "a.json")


@pytest.mark.parametrize("name", FILES)
def test_cut_off_files_are_refused(name):
    data = FILES[name](STROKES)
    for size in (len(data) // 2, len(data) - 5):
        assert "cut off" in refusal(data[:size], name)


@pytest.mark.parametrize("name", FILES)
def test_mislabelled_files_are_refused(name):
    for other, make in FILES.items():
        if other.split(".")[1] != name.split(".")[1] and (other, name) != ("scene.excalidraw", "plain.json"):
            refusal(make(STROKES), name)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.one", "x", "no reader knows the suffix '.one'"),
        ("a.json", '{"strokes": [{"x": [1, NaN], "y": [1, 2]}]}', "stroke 0, point 1 is NaN"),
        ("a.json", '{"strokes": [{"x": [1], "y": [1]}, {"x": [1], "y": [1, 2]}]}', "stroke 1 needs lists"),
        ("a.json", '{"strokes": [{"x": ["a\\nb"], "y": [1]}]}', "not a number"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", "[" + "0," * 6_500_001, "6,500,000 values"),
        ("a.json", '{"strokes": [' + "0," * 50_000 + "0]}", "50,000 strokes"),
        ("a.ndjson", '{"drawing": []}\n{"drawing": [[[1], []]]}', "line 2: stroke 0"),
        ("a.ndjson", '{"drawing": []}\n' * 10_001, "10,000 pages"),
        ("a.inkml", "<ink><trace>1 2, 3 x</trace></ink>", "stroke 0: '3 x' is not a point"),
        ("a.inkml", "<ink><trace>1,5 2,5</trace></ink>", "no X or no Y"),
        ("a.inkml", "<ink><trace>" + "1 2," * 2_000_001 + "</trace></ink>", "2,000,000 points"),
        ("a.inkml", "<ink>" + "<traceGroup>" * 300, "nested more than 200"),
        ("a.inkml", "<ink>" + "<a/>" * 150_001, "150,000 elements"),
        ("a.inkml", '<ink><context id="a" contextRef="#a"/></ink>', "in a circle"),
        ("a.inkml", '<!DOCTYPE ink [<!ENTITY a "b">]><ink>&a;</ink>', "defines entities"),
        ("a.svg", '<svg><path d="M0 0 L5 5 L0 5z"/></svg>', "filled outlines"),
        ("a.svg", '<svg><path stroke="red" d="M' + "1 2 " * 2_000_001 + '"/></svg>', "2,000,000 points"),
        ("a.inkml", "<ink><trace>'" + " " * 200_000 + "</trace></ink>", "is not a point"),
        ("a.svg", '<svg><rect width="1" height="1"/></svg>', "no pen ink"),
        ("a.svg", '<svg><g id="a"><use href="#a"/></g></svg>', "nested more than 200"),
        ("a.svg", f"<svg>{DOUBLINGS}</svg>", "<use> repeats"),
        ("a.excalidraw", '{"type": "excalidraw", "elements": [{"type": "rectangle"}]}', "no pen ink"),
        ("a.md", "# Notes", "holds no Excalidraw drawing"),
        ("a.png", b"\x89PNG....", "no pen ink"),
        ("a.docx", zipped({"word/document.xml": "<a/>"}), "no pen ink"),
        ("a.xopp", "<xournal><page><layer><text/></layer></page></xournal>", "no pen ink"),
        ("a.tldr", '{"records": [], "schema": {"sequences": {"com.tldraw.shape.draw": 6}}}', "version 6"),
        ("a.rm", REMARKABLE.replace(b"=5", b"=7"), "version 7"),
        ("a.rm", REMARKABLE + struct.pack("<II20xI", 1, 1, 2**32 - 1), "cut off"),
        ("a.rm", REMARKABLE + struct.pack("<II", 1, 2**32 - 1), "50,000 strokes"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_its_cause(name, data, cause):
    assert cause in refusal(data, name)


def test_size_limits_hold_before_and_after_unpacking(monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10**6)
    monkeypatch.setattr(_containers, "MAX_FILE_BYTES", 10**6)
    large = b" " * (10**6 + 1)
    assert "is over 1 MB" in refusal(large, "a.json")
    for packed in (gzip.compress(large), zipped({"content.xml": large})):
        assert "unpacks to over 1 MB" in refusal(packed, "a.xopp")
    assert len(read_ink_bytes(b'{"drawing": [[[1], [2]]]}\n' + large, "a.ndjson", pages=[1])[0]) == 1


def test_a_short_fuzz_finds_nothing():
    assert [(name, found) for name, _, found in findings(generated_seeds(), runs=150, seed=0)] == []


def test_one_filled_pen_stroke_among_stroked_ones_is_not_dropped_in_silence():
    lines = '<path stroke="red" fill="none" d="M0 0L9 9"/>' * 5
    outline = '<path d="M0 0Q50 40 100 0L101 2Q50 43 -1 2z"/>'
    background_and_head = '<path fill="white" d="M0 0H900V90H0z"/><path d="M0 0L9 3L0 6z"/>'
    assert "filled outlines" in refusal(f"<svg>{lines}{outline}</svg>", "a.svg")
    assert len(read_ink_bytes(f"<svg>{background_and_head}{lines}</svg>".encode(), "a.svg")[0]) == 5
