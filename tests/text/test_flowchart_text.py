from dataclasses import replace

from fastsketch.diagram import Connector, Diagram, Geometry, Symbol, Text
from fastsketch.domains.flowcharts.reading import read
from fastsketch.text import blocks
from tests.text.pen import write


def chart(*written, typed=None):
    """Return a box `s` and an arrow `c`, with blocks of writing given as owner and strokes."""
    strokes, texts = [], []
    for owner, ink in written:
        runs = tuple((len(strokes) + index, 0, len(stroke)) for index, stroke in enumerate(ink))
        texts.append(Text(f"t{len(texts)}", runs, owner))
        strokes += ink
    box, arrow = Symbol("s", "process", (), Geometry((0, 0), (1, 1))), Connector("c", (), "s", None, ())
    return Diagram(None, dict(enumerate(strokes)), (box,), (arrow,), text=tuple(texts), typed=typed or {})


def test_owners_take_their_text():
    found = read(chart(("s", write("condition")), ("c", write("done")), (None, write("note"))))
    assert [text.text for text in found.text] == ["condition", "done", "note"]
    assert (found.symbols[0].text, found.connectors[0].text) == ("condition", "done")
    assert found.text[0].score > 0.5 > found.text[0].alternatives[0].score


def test_several_blocks_are_joined_in_reading_order():
    found = read(chart(("s", write("end", 0, 18)), ("s", write("at", 40)), ("s", write("kit"))))
    assert found.symbols[0].text == "kit at\nend"


def test_typed_text_outranks_writing_and_can_be_taken_back():
    written = chart(("s", write("end")), ("c", write("done")))
    found = read(replace(written, typed={"t0": "<b>stop", "c": ""}))
    assert (found.symbols[0].text, found.text[0].score, found.connectors[0].text) == ("<b>stop", 1, None)
    assert read(replace(written, typed={"t0": "stop", "s": "halt"})).symbols[0].text == "halt"
    assert read(written).symbols[0].text == "end"


def test_only_new_ink_is_read_again(monkeypatch):
    read(chart(("s", write("end"))))
    calls = []
    monkeypatch.setattr(blocks, "read_block", lambda ink, count: calls.append(len(ink)) or [])
    found = read(chart(("s", write("end")), ("c", write("o", 123.25))))
    assert calls == [1]
    assert [(text.text, text.score > 0) for text in found.text] == [("end", True), ("", False)]
