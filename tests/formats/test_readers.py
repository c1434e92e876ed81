import base64
import gzip
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench import ink_files
from bench.ink_files import FILES, content_part, scribbles, zipped
from fastsketch import InkError, read_ink
from fastsketch.formats import read_ink_bytes
from fastsketch.formats.readers._trace import decode
from fastsketch.ink.strokes import Pen
from tests.needs import need_corpus

HERE = Path(__file__).parent / "files"
STROKES = scribbles(3, 6)


def listed(page):
    return [(np.round(stroke, 6) + 0.0).tolist() for stroke in page]


def only_page(data, name):
    (page,) = read_ink_bytes(data.encode() if isinstance(data, str) else data, name)
    return page


def test_every_real_sample_gives_its_expected_ink():
    folder = need_corpus() / "ink-files"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        pages = read_ink(folder / name)
        strokes = [stroke for page in pages for stroke in page]
        assert (len(pages), len(strokes)) == (expected["pages"], expected["strokes"]), name
        assert expected["points"] in (None, sum(map(len, strokes))), name
        assert all(stroke.shape[1] == 2 + expected["has_time"] for stroke in strokes), name
        if strokes and expected["bbox"]:
            xy = np.concatenate(strokes)[:, :2]
            assert [*xy.min(axis=0), *xy.max(axis=0)] == pytest.approx(expected["bbox"], abs=0.011), name


def test_ink_anchored_to_typed_text_lies_where_the_converter_rmc_puts_it():
    folder = need_corpus() / "ink-files"
    (ours,), (theirs,) = (
        read_ink(folder / "remarkable/v6-anchored.rm"),
        read_ink(folder / "svg/rmc-transforms.svg"),
    )
    assert np.concatenate(ours) * 72 / 226 == pytest.approx(np.concatenate(theirs), abs=0.001)


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_back_its_strokes_and_pens(name, tmp_path):
    (tmp_path / name.upper()).write_bytes(FILES[name](STROKES))
    (page,) = read_ink(tmp_path / name.upper())
    assert listed(page) == listed(STROKES)
    if name not in ("board.tldr", "doodles.ndjson"):
        assert page.pens == dict.fromkeys(range(3), Pen("#000000", 2.0))


@pytest.mark.parametrize(
    "name", ["plain.json", "ink.inkml", "scene.excalidraw", "board.tldr", "picture.svg", "doodles.ndjson"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_files_may_be_saved_as_windows_saves_them(name, encoding):
    text = "\r\n" + FILES[name](STROKES).decode().replace("\n", "\r\n") + "\r\n"
    if (name, encoding) == ("doodles.ndjson", "utf-16"):
        with pytest.raises(InkError, match="utf-8"):
            only_page(text.encode(encoding), name)
    else:
        assert listed(only_page(text.encode(encoding), name)) == listed(STROKES)


def test_pages_can_be_chosen_and_the_rest_are_not_read():
    data = b"".join(ink_files.quickdraw([stroke]) for stroke in STROKES)
    chosen = read_ink_bytes(data + b"{broken", "a.ndjson", pages=[3, 1])
    assert [listed(page) for page in chosen] == [listed(STROKES[2:]), listed(STROKES[:1])]
    with pytest.raises(InkError, match="no page 4; the pages are 1 to 3"):
        read_ink_bytes(data, "a.ndjson", pages=[4])


def test_the_json_file_keeps_times_and_stroke_numbers():
    page = only_page('{"strokes": [{"x": [], "y": []}, {"x": [1], "y": [2], "t": [3]}]}', "a.json")
    assert listed(page) == [[], [[1, 2, 3]]]
    assert only_page('{"strokes": []}', "a.json") == []


def test_inkml_follows_contexts_groups_views_and_continuations():
    (page,) = read_ink(HERE / "features.inkml")
    assert listed(page) == [
        [[0, 0], [10, 1], [20, 2], [30, 3]],
        [[2, -1], [4, -3]],
        [[102, 2], [104, 4], [106, 6]],
        [[7, 7], [8, 8]],
        [[6, -5]],
    ]
    assert page.pens == {1: Pen("#ff0000", 4.0)}


def test_a_trace_decodes_as_in_the_standard():
    points = decode("""1125 18432,'23'43,"7"-8,3-5,\n""", (0, 1))
    assert points.tolist() == [[1125, 18432], [1148, 18475], [1178, 18510], [1211, 18540]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-999, 999), st.sampled_from(["", "", "", "!", "'", '"'])), min_size=3))
def test_any_mix_of_codings_decodes_to_the_same_points(steps):
    values, mode, points = [value for value, _ in steps], "!", []
    for n, (value, prefix) in enumerate(steps):
        prefix = prefix if n > 1 else ""
        mode = prefix or mode
        coded = {"!": value, "'": value - values[n - 1], '"': value - 2 * values[n - 1] + values[n - 2]}[mode]
        points.append(f"{n} {prefix}{coded}")
    assert decode(",".join(points), (0, 1))[:, 1].tolist() == values


def test_inkml_evens_out_resolutions_and_converts_units():
    page = only_page(
        """<ink><context><inkSource><traceFormat><channel name="X"/><channel name="Y"/>
        <channel name="T" units="s"/></traceFormat><channelProperties>
        <channelProperty channel="X" name="resolution" value="100" units="1/cm"/>
        <channelProperty channel="Y" name="resolution" value="20" units="1/mm"/>
        </channelProperties></inkSource>
        <brush><brushProperty name="width" value="2" units="mm"/></brush></context>
        <trace timeOffset="700">0 0 0, 100 200 0.5</trace></ink>""",
        "a.ink",
    )
    assert listed(page) == [[[0, 0, 700], [100, 100, 1200]]]
    assert page.pens[0].width == pytest.approx(20)


def test_slides_are_pages_and_their_ink_fills_its_box():
    ink = b"<ink><trace>0 0, 10 0, 10 5</trace></ink>"
    frame = (
        '<off x="360000" y="0"/><ext cx="7200" cy="7200"/><chOff x="0" y="0"/><chExt cx="3600" cy="3600"/>'
    )
    flipped = content_part("a", 0, 0, 10, 5, 'flipH="1"')
    group = f"<grpSp><grpSpPr><xfrm>{frame}</xfrm></grpSpPr>{flipped}</grpSp>"
    bodies = [content_part("a", 100, 200, 20, 10), "", group]
    pages = read_ink_bytes(ink_files.slides(bodies, {"a": ink}), "a.pptx")
    assert [listed(page) for page in pages] == [
        [[[100, 200], [120, 200], [120, 210]]],
        [],
        [[[1020, 0], [1000, 0], [1000, 10]]],
    ]


def test_word_ink_is_placed_by_its_anchor():
    def paragraph(origin):
        place = "".join(
            f'<position{way} relativeFrom="{origin}"><posOffset>36000</posOffset></position{way}>'
            for way in "HV"
        )
        drawing = f"<drawing><anchor>{place}{content_part('a', 0, 0, 10, 5)}</anchor></drawing>"
        return f"<p><r><Choice>{drawing}</Choice><Fallback>{drawing}</Fallback></r></p>"

    body = (
        f'{paragraph("page")}{paragraph("paragraph")}<p><r><br type="page"/></r></p>{paragraph("paragraph")}'
    )
    members = {
        "word/document.xml": f"<document><body>{body}</body></document>",
        "word/_rels/document.xml.rels": ink_files.relationships(a="ink/ink1.xml"),
        "word/ink/ink1.xml": "<ink><trace>0 0, 10 5</trace></ink>",
    }
    first, second = read_ink_bytes(zipped(members), "a.docx")
    assert [stroke[0].tolist() for stroke in (*first, *second)] == [[100, 100], [2640, 3434], [2640, 2640]]
    members["word/document.xml"] = "<document/>"
    assert listed(only_page(zipped(members), "a.docx")) == [[[0, 0], [10, 5]]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"content.xml": data})])
def test_xournal_comes_in_three_containers(pack):
    notebook = b"""<xournal><page><layer><stroke tool="highlighter">0 0 9 9</stroke><text>a</text>
    </layer><layer>    <stroke tool="pen" color="#ff000080" width="1,5 nan" ts="0ll">1,5 2\n3 4</stroke>
    </layer></page><page/></xournal>"""
    first, second = read_ink_bytes(pack(notebook), "a.xoj")
    assert (listed(first), first.pens, second) == ([[[1.5, 2], [3, 4]]], {0: Pen("#ff0000", 1.5)}, [])


def test_obsidian_markdown_is_unpacked_and_strokes_turn_about_their_own_box():
    (page,) = read_ink(HERE / "obsidian.excalidraw.md")
    assert (listed(page), page.pens) == ([[[12, 16], [12, 24]]], {0: Pen("#ff0000", 2.0)})


def test_excalidraw_scenes_are_found_in_libraries_and_pictures():
    scene = ink_files.excalidraw(STROKES)
    wrapper = {
        "version": "1",
        "encoding": "bstring",
        "compressed": True,
        "encoded": zlib.compress(scene).decode("latin-1"),
    }
    payload, kind = (
        json.dumps(wrapper, ensure_ascii=False).encode("latin-1"),
        b"application/vnd.excalidraw+json",
    )
    comments = b"<!-- payload-type:%b --><!-- payload-start -->%b<!-- payload-end -->"
    files = {
        "a.svg": b"<svg>" + comments % (kind, base64.b64encode(payload)) + b"</svg>",
        "a.png": b"\x89PNG"
        + struct.pack(">I", len(kind + payload) + 1)
        + b"tEXt"
        + kind
        + b"\0"
        + payload
        + b"crc.",
        "a.excalidraw.json": scene,
        "a.md": b"# Drawing\r\n```json\r\n" + scene + b"\r\n```\r\n",
        "a.excalidrawlib": json.dumps({"type": "excalidrawlib", "libraryItems": [json.loads(scene)]}),
    }
    for name, data in files.items():
        assert listed(only_page(data, name)) == listed(STROKES), name


def test_tldraw_orders_decodes_and_places_its_shapes():
    first, second = read_ink(HERE / "features.tldr")
    assert listed(first) == [[[100, 108], [100, 106], [100, 106], [95, 106]], [[1, 2], [3, 4]]]
    assert (first.pens, second) == ({0: Pen("#e03131", 10.0)}, [])


def test_a_tldraw_shape_whose_parent_is_gone_is_kept():
    orphaned = ink_files.tldraw(STROKES).replace(b'"parentId": "page"', b'"parentId": "gone"', 1)
    assert listed(only_page(orphaned, "a.tldr")) == listed(STROKES)


def test_tldraw_1_turns_a_shape_about_its_centre():
    shape = {"type": "draw", "point": [10, 10], "rotation": np.pi / 2, "points": [[0, 0, 0.5], [4, 0, 0.5]]}
    document = {"document": {"pages": {"page": {"shapes": {"a": shape}}}}}
    assert listed(only_page(json.dumps(document), "a.tldr")) == [[[12, 8], [12, 12]]]


def test_remarkable_version_3_and_hidden_layers():
    assert listed(only_page(ink_files.remarkable_layers(STROKES, 3), "a.rm")) == listed(STROKES)
    assert only_page(ink_files.remarkable_scene(STROKES, visible=False), "a.rm") == []


def test_a_remarkable_notebook_gives_its_pages_in_order_and_upright():
    entries = [("c", "bc", 0), ("gone", "ba", 1), ("a", "ba", 0), ("blank", "bb", 0)]
    pages = [{"id": key, "idx": {"value": index}, "deleted": {"value": gone}} for key, index, gone in entries]
    members = {
        "n.content": json.dumps({"cPages": {"pages": pages}, "orientation": "landscape"}),
        "n/a.rm": ink_files.remarkable_scene(STROKES),
        "n/gone.rm": ink_files.remarkable_scene(STROKES),
        "n/c.rm": ink_files.remarkable_layers([np.array([[1400.0, 30.0]])]),
    }
    assert [listed(page) for page in read_ink_bytes(zipped(members), "n.rmdoc")] == [
        listed(STROKES),
        [],
        [[[30, 4]]],
    ]


def test_svg_applies_styles_and_transforms_and_skips_what_is_unseen():
    page = only_page(gzip.compress((HERE / "features.svg").read_bytes()), "a.svgz")
    assert listed(page[:5]) == [
        [[10, 22], [10, 26]],
        [[10, 20], [20, 20], [20, 30], [10, 20]],
        [[30, 40], [35, 40]],
        [[110, 20], [111, 21], [113, 18]],
        [[10, 120], [20, 130]],
    ]
    (curve,) = page[5:]
    assert [*curve.min(axis=0), *curve.max(axis=0)] == pytest.approx([10, 10, 60, 27.5], abs=0.05)
    assert [page.pens[n] for n in (0, 1, 5)] == [
        Pen("#0000ff", 2.0),
        Pen("#ff0000", 3.0),
        Pen("#008000", 1.0),
    ]


@pytest.mark.parametrize(("widths", "strokes"), [((1, 2, 1), 1), ((1, 1, 1), 3)])
def test_svg_pieces_are_joined_only_if_they_were_cut_to_vary_their_width(widths, strokes):
    pieces = "".join(f'<polyline stroke-width="{w}" points="{n},0 {n + 1},0"/>' for n, w in enumerate(widths))
    assert len(only_page(f'<svg stroke="black">{pieces}</svg>', "a.svg")) == strokes
