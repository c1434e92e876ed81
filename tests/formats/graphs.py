"""Reading each export back as a graph, with the format's own tools where there are any.

A graph is the text of each shape, and for each connector its source, target, heads and text.
"""

import html
import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import vsdx

from tests.needs import need, need_program


def _index(ids, key):
    return ids.index(key) if key in ids else None


def _run(*command, text):
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout


def of_diagram(diagram):
    ids = [symbol.id for symbol in diagram.symbols]
    edges = [
        (_index(ids, c.source), _index(ids, c.target), c.heads, c.text or "") for c in diagram.connectors
    ]
    return [symbol.text or "" for symbol in diagram.symbols], edges


def of_drawio(path):
    cells = ElementTree.parse(path).findall("diagram/mxGraphModel/root/mxCell")
    assert len({cell.get("id") for cell in cells}) == len(cells)
    assert all("html=1" not in cell.get("style", "") for cell in cells)
    nodes = {c.get("id"): c.get("value") for c in cells if re.fullmatch(r"n\d+", c.get("id"))}
    edges = [
        (
            *(_index([*nodes], c.get(end)) for end in ("source", "target")),
            c.get("style").count("=classic"),
            c.get("value"),
        )
        for c in cells
        if c.get("edge")
    ]
    return [*nodes.values()], edges


def of_excalidraw(path):
    elements = {element["id"]: element for element in json.loads(path.read_text())["elements"]}

    def text(element):
        labels = [elements[bound["id"]] for bound in element["boundElements"] if bound["type"] == "text"]
        assert all(label["containerId"] == element["id"] for label in labels)
        return "".join(label["text"] for label in labels)

    ids = [key for key, element in elements.items() if element["type"] in ("rectangle", "diamond", "ellipse")]
    edges = []
    for arrow in (element for element in elements.values() if element["type"] == "arrow"):
        ends = [(arrow[f"{end}Binding"] or {}).get("elementId") for end in ("start", "end")]
        assert all(
            {"id": arrow["id"], "type": "arrow"} in elements[key]["boundElements"] for key in ends if key
        )
        heads = bool(arrow["startArrowhead"]) + bool(arrow["endArrowhead"])
        edges.append((*(_index(ids, key) for key in ends), heads, text(arrow)))
    return [text(elements[key]) for key in ids], edges


def of_visio(path):
    with vsdx.VisioFile(str(path)) as file:
        (page,) = file.pages
        nodes = {shape.ID: shape.text for shape in page.child_shapes if shape.cell_value("ObjType") == "1"}
        glue = {(connect.from_id, connect.from_rel): connect.to_id for connect in page.connects}
        return [*nodes.values()], [
            (
                *(_index([*nodes], glue.get((shape.ID, end))) for end in ("BeginX", "EndX")),
                sum(shape.cell_value(end) != "0" for end in ("BeginArrow", "EndArrow")),
                shape.text,
            )
            for shape in page.child_shapes
            if shape.cell_value("ObjType") == "2"
        ]


def of_graphviz(path):
    """The text is what `dot` draws."""
    graph = json.loads(_run(need_program("dot"), "-Tjson", text=path.read_text(encoding="utf-8")))

    def text(item):
        return "\n".join(step["text"] for step in item.get("_ldraw_", ()) if step["op"] == "T")

    nodes = {node["_gvid"]: text(node) for node in graph.get("objects", ()) if node.get("style") != "invis"}
    edges = [
        (
            _index([*nodes], e["tail"]),
            _index([*nodes], e["head"]),
            ("_hdraw_" in e) + ("_tdraw_" in e),
            text(e),
        )
        for e in graph.get("edges", ())
    ]
    return [*nodes.values()], edges


def of_svg(path):
    groups = ElementTree.parse(path).findall(".//{*}g[@id]")
    ids = [group.get("id") for group in groups if group.get("class") == "symbol"]
    texts = ["\n".join(line.text for line in group.findall("{*}text")) for group in groups]
    edges = [
        (
            _index(ids, g.get("data-source")),
            _index(ids, g.get("data-target")),
            len(g.findall("{*}polygon")),
            text,
        )
        for g, text in zip(groups[len(ids) :], texts[len(ids) :], strict=True)
    ]
    return texts[: len(ids)], edges


def of_mermaid(charts):
    """Takes many charts at once, since Mermaid is slow to start."""
    folder = Path(__file__).parent / "mermaid"
    need((folder / "node_modules").is_dir(), "Mermaid (run `npm install` in tests/formats/mermaid)")

    def text(label):
        # The parser hands on `#60;` in a form of its own, and leaves any real markup in place.
        assert "<" not in label.replace("<br>", "")
        return html.unescape(label.replace("<br>", "\n").replace("ﬂ°°", "&#").replace("¶ß", ";"))

    for graph in json.loads(_run(need_program("node"), folder / "parse.mjs", text=json.dumps(charts))):
        assert not graph["config"]
        nodes = {node["id"]: text(node["text"]) for node in graph["nodes"] if node["id"].startswith("n")}
        heads = ("arrow_open", "arrow_point", "double_arrow_point")
        yield (
            [*nodes.values()],
            [
                (
                    _index([*nodes], e["start"]),
                    _index([*nodes], e["end"]),
                    heads.index(e["type"]),
                    text(e["text"]),
                )
                for e in graph["edges"]
            ],
        )


READERS = {
    ".drawio": of_drawio,
    ".excalidraw": of_excalidraw,
    ".vsdx": of_visio,
    ".dot": of_graphviz,
    ".svg": of_svg,
}
