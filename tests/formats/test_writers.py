import io
import json
import subprocess
import zipfile
from dataclasses import fields, replace
from importlib.resources import files
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pytest

from bench.made_flowchart import flowchart
from fastsketch import Diagram, InkError, interpret, read_ink
from fastsketch.diagram import Connector, Geometry, Problem, Symbol, Text, Wire
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.formats import read_ink_bytes, writers_for
from fastsketch.ink.strokes import Pen
from tests.formats import graphs
from tests.needs import need_corpus, need_program
from training.corpus import load, strokes_of

HOSTILE = (
    "</text><script>alert(1)</script>",
    '"]; x --> y; z["',
    "\\input{a} \\N \\",
    "a\n.control\nend",
    "%%{init: {'theme': 'dark'}}%% direction LR",
    "`**b**` &amp; #quot; style:#a; {x|y} Ω 漢 ]]>",
    "end",
)
SCHEMA = json.loads((files("fastsketch.formats") / "diagram.schema.json").read_text())


def plain_chart():
    return flowchart()


def with_text(texts):
    diagram = flowchart()
    symbols = tuple(replace(s, text=text) for s, text in zip(diagram.symbols, texts, strict=True))
    connectors = tuple(replace(c, text=text) for c, text in zip(diagram.connectors, texts, strict=True))
    return replace(diagram, symbols=symbols, connectors=connectors)


def hostile_chart():
    return with_text(HOSTILE)


def odd_connectors():
    diagram = flowchart()
    a, b, c, d, *rest = diagram.connectors
    loop = Connector("loop", (), "s0_4", "s0_4", ((268, 380), (310, 380), (310, 400), (268, 400)))
    changed = (
        replace(a, source=None),
        replace(b, heads=0),
        replace(c, heads=2),
        replace(d, source=None, target=None),
    )
    return replace(diagram, connectors=(*changed, *rest, loop))


def every_shape(domain=None):
    domain = domain or flowchart().domain
    places = (Geometry((150.0 * (n % 9), 150.0 * (n // 9)), (100, 70), n % 3 * 0.5) for n in range(999))
    symbols = tuple(
        Symbol(label, label, (), place, text=label)
        for label, place in zip(domain.kinds, places, strict=False)
    )
    return Diagram(domain, {}, symbols, is_read=True)


def every_stencil_shape():
    return every_shape(replace(flowchart().domain, kinds=STENCIL.kinds, outline=STENCIL.outline))


def empty_chart():
    return Diagram(flowchart().domain, {}, is_read=True)


CHARTS = (plain_chart, hostile_chart, odd_connectors, every_shape, every_stencil_shape, empty_chart)


def unordered(graph):
    return graph[0], sorted(graph[1], key=str)


def saved(diagram, path):
    diagram.save(path, **({"view": "tidy"} if path.suffix == ".svg" else {}))
    return path


@pytest.mark.parametrize("suffix", graphs.READERS)
@pytest.mark.parametrize("chart", CHARTS)
def test_an_export_reads_back_as_the_same_graph(chart, suffix, tmp_path):
    diagram = chart()
    found = graphs.READERS[suffix](saved(diagram, tmp_path / f"a{suffix}"))
    assert unordered(found) == unordered(graphs.of_diagram(diagram))


def test_mermaid_parses_the_same_graphs():
    diagrams = [chart() for chart in CHARTS]
    found = graphs.of_mermaid([diagram.export("mermaid") for diagram in diagrams])
    assert list(found) == [graphs.of_diagram(diagram) for diagram in diagrams]


def test_libvisio_draws_the_shapes_and_their_text(tmp_path):
    path = saved(hostile_chart(), tmp_path / "a.vsdx")
    page = subprocess.run(
        [need_program("vsd2xhtml"), path], capture_output=True, text=True, check=True
    ).stdout
    assert page.count("<svg:path") >= 14 and "&lt;script&gt;" in page and "<script" not in page


@pytest.mark.parametrize("suffix", graphs.READERS)
def test_control_characters_are_dropped(suffix, tmp_path):
    texts, _ = graphs.READERS[suffix](saved(with_text(["a\0\x1b\ud800b\r\nc"] * 7), tmp_path / f"a{suffix}"))
    assert texts == ["ab\nc"] * 7


def text_of(content):
    if isinstance(content, str):
        return content
    return zipfile.ZipFile(io.BytesIO(content)).read("visio/pages/page1.xml").decode()


@pytest.mark.parametrize("format", ["drawio", "excalidraw", "visio", "graphviz", "mermaid", "svg"])
def test_pens_carry_over_unless_they_would_vanish_or_are_no_colour(format):
    diagram = flowchart()
    pens = {0: Pen("#c01234", 4.0), 2: Pen("#ffffff"), 4: Pen('#"><x a="')}
    text = text_of(
        replace(diagram, pens=pens).export(format, **({"view": "tidy"} if format == "svg" else {}))
    )
    assert "#c01234" in text and "x a=" not in text
    assert text.count("#ffffff") == (format == "excalidraw")  # Its background.


@pytest.mark.parametrize("doubt", [{"score": 0.3}, {"text": None}])
@pytest.mark.parametrize(
    ("format", "mark"), [("drawio", "shape=stencil"), ("excalidraw", "freedraw"), ("visio", 'NameU="Ink')]
)
def test_doubtful_writing_and_leftover_ink_stay_ink(format, mark, doubt):
    sure = flowchart()
    first, *rest = sure.text
    doubtful = replace(sure, text=(replace(first, **doubt), *rest), leftover=((0, 0, 1),))
    assert (text_of(sure.export(format)).count(mark), text_of(doubtful.export(format)).count(mark)) == (0, 2)
    assert "Start" in text_of(sure.export(format)) and "Start" not in text_of(doubtful.export(format))
    assert "Start" in doubtful.export("mermaid") and "Start" in doubtful.export("graphviz")


@pytest.mark.parametrize("format", writers_for("flowcharts"))
def test_writing_that_labels_nothing_is_kept_and_exports_repeat_exactly(format):
    diagram = flowchart()
    diagram = replace(diagram, text=(*diagram.text, Text("note", diagram.text[0].ink, None, "Remember", 0.9)))
    options = {"view": "tidy"} if format == "svg" else {}
    assert "Remember" in text_of(diagram.export(format, **options))
    assert diagram.export(format, **options) == diagram.export(format, **options)


def test_drawio_uses_its_own_shapes_and_contact_points():
    cells = {
        cell.get("id"): cell.get("style")
        for cell in ElementTree.fromstring(flowchart().export("drawio")).iter()
    }
    assert [cells[f"n{n}"].split(";")[0] for n in (2, 3, 6, 7)] == [
        "shape=parallelogram",
        "rhombus",
        "shape=document",
        "ellipse",
    ]
    assert "exitX=1;exitY=0.5" in cells["e3"] and "entryX=0;entryY=0.5" in cells["e3"]


def test_json_follows_its_schema_and_the_schema_names_every_field():
    diagram = replace(hostile_chart(), wires=(Wire("w", ((0, 0, 2),), "0"),), doubts=(Problem("a", "b"),))
    data = json.loads(diagram.export("json"))
    jsonschema.validate(data, SCHEMA)
    assert data == diagram.to_dict() and data.keys() == SCHEMA["properties"].keys()
    for kind in (Symbol, Connector, Wire, Text, Problem, Geometry):
        assert SCHEMA["$defs"][kind.__name__.lower()]["required"] == [field.name for field in fields(kind)]


def test_inkml_gives_back_the_exact_ink_and_holds_the_labels(tmp_path):
    diagram = hostile_chart()
    timed = {key: np.column_stack([xy * 1e-7, np.arange(len(xy))]) for key, xy in diagram.strokes.items()}
    symbols = (replace(diagram.symbols[0], ink=((0, 2, 5),)), *diagram.symbols[1:])
    diagram = replace(diagram, strokes=timed, symbols=symbols, pens={3: Pen("#123456", 2.5)})
    (page,) = read_ink(saved(diagram, tmp_path / "a.inkml"))
    assert [stroke.tolist() for stroke in page] == [stroke.tolist() for stroke in timed.values()]
    assert page.pens == diagram.pens
    groups = ElementTree.parse(tmp_path / "a.inkml").findall("{*}traceGroup")
    notes = [{note.get("type"): note.text for note in group.findall("{*}annotation")} for group in groups]
    assert [(note["truth"], note["text"]) for note in notes[:7]] == [(s.label, s.text) for s in symbols]
    assert (notes[7]["source"], notes[7]["target"]) == ("g1", "g2")
    assert groups[0].find("{*}traceView").attrib == {"traceDataRef": "#t0", "from": "3", "to": "5"}


def test_the_ink_view_holds_every_stroke_and_names_each_symbol_in_its_colour():
    diagram = flowchart()
    picture = diagram._repr_svg_()
    (page,) = read_ink_bytes(picture.encode(), "a.svg")
    assert sorted(map(len, page)) == sorted(map(len, diagram.strokes.values()))
    root = ElementTree.fromstring(picture)
    colors = [group[0].get("stroke") for group in root.findall(".//{*}g[@class='symbol']")]
    names = [(text.text, text.get("fill")) for text in root.findall(".//{*}text")]
    assert names == [(symbol.label, color) for symbol, color in zip(diagram.symbols, colors, strict=True)]
    assert len(set(colors)) == 6


@pytest.mark.parametrize("format", writers_for("flowcharts"))
@pytest.mark.parametrize("strokes", [{}, {0: np.zeros((1, 2)), 1: np.zeros((0, 2))}])
def test_no_ink_and_a_dot_can_be_written(format, strokes):
    diagram = replace(empty_chart(), strokes=strokes, leftover=((0, 0, 1),) if strokes else ())
    text = text_of(diagram.export(format))
    assert text and "nan" not in text.lower()


def test_a_circuit_is_written_as_json_inkml_and_both_pictures():
    need_corpus()
    strokes = strokes_of(load("circuits", "train")[3])
    diagram = interpret(strokes, "circuits")
    names = {symbol.name for symbol in diagram.read().symbols if symbol.name}
    assert names and not {"drawio", "mermaid"} & writers_for("circuits").keys()
    jsonschema.validate(json.loads(diagram.export("json")), SCHEMA)
    assert len(read_ink_bytes(diagram.export("inkml").encode(), "a.inkml")[0]) == len(strokes)
    for view in ("ink", "tidy"):
        texts = ElementTree.fromstring(diagram.export("svg", view=view)).findall(".//{*}text")
        assert names <= {text.text.split()[0] for text in texts}


def test_a_wrong_request_says_what_can_be_asked(tmp_path):
    diagram = flowchart()
    assert diagram.export("vsdx") == diagram.export("visio")
    for ask, cause in [
        (lambda: diagram.export("pdf"), "no format 'pdf'; choose from drawio"),
        (lambda: diagram.export("spice"), "spice cannot hold flowcharts"),
        (lambda: diagram.export("svg", colour=1), "no option 'colour'; it has view, style"),
        (lambda: diagram.export("svg", view="x"), "no view 'x'"),
        (lambda: diagram.save(tmp_path / "a.pdf"), "no format has the suffix '.pdf'"),
    ]:
        with pytest.raises(InkError, match=cause):
            ask()
    assert not list(tmp_path.iterdir())
