"""InkML: every point as it was drawn, with a labelled group for each thing that was found."""

from xml.etree.ElementTree import Element

from fastsketch.diagram import Diagram
from fastsketch.formats.writers._markup import child, xml_text
from fastsketch.formats.writing import Writer
from fastsketch.ink.strokes import Runs

_ID = "xml:id"


def write(diagram: Diagram) -> str:
    strokes = {key: stroke for key, stroke in diagram.strokes.items() if len(stroke)}
    width = min((stroke.shape[1] for stroke in strokes.values()), default=2)
    root = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    child(root, "annotation", diagram.domain.name, type="domain")
    child(root, "annotation", "fastsketch", type="generator")
    brushes = {pen: f"b{number}" for number, pen in enumerate(dict.fromkeys(diagram.pens.values()), 1)}
    definitions = child(root, "definitions")
    for pen, name in brushes.items():
        brush = child(definitions, "brush", **{_ID: name})
        for part, value in pen._asdict().items():
            if value is not None:
                child(brush, "brushProperty", name=part, value=str(value))
    format = child(root, "traceFormat")
    for name in "XYT"[:width]:
        child(format, "channel", name=name, type="double", units="ms" if name == "T" else None)
    for key, stroke in strokes.items():
        point = " ".join(["%r"] * width)
        text = ",".join([point] * len(stroke)) % tuple(stroke[:, :width].ravel().tolist())
        reference = f"#{brushes[diagram.pens[key]]}" if key in diagram.pens else None
        child(root, "trace", **{_ID: f"t{key}"}, brushRef=reference).text = text

    keys = [
        item.id
        for kind in (diagram.symbols, diagram.connectors, diagram.wires, diagram.text)
        for item in kind
    ]
    ids = {key: f"g{number}" for number, key in enumerate(keys, 1)}

    def group(key: str, truth: str, ink: Runs, **facts: object) -> None:
        element = child(root, "traceGroup", **{_ID: ids[key]})
        for kind, fact in {"truth": truth, **facts}.items():
            if fact is not None:
                child(element, "annotation", str(fact), type=kind)
        for stroke, first, past in ink:
            # InkML counts points from 1, and includes both ends.
            part = {} if past - first == len(diagram.strokes[stroke]) else {"from_": first + 1, "to": past}
            if past > first:
                child(element, "traceView", traceDataRef=f"#t{stroke}", **part)

    for s in diagram.symbols:
        nets = " ".join(s.nets) or None
        group(s.id, s.label, s.ink, variant=s.variant, name=s.name, value=s.value, nets=nets, text=s.text)
    for c in diagram.connectors:
        source, target = ids.get(c.source or ""), ids.get(c.target or "")
        group(c.id, "connector", c.ink, source=source, target=target, heads=c.heads, text=c.text)
    for wire in diagram.wires:
        group(wire.id, "wire", wire.ink, net=wire.net)
    for block in diagram.text:
        group(block.id, "text", block.ink, owner=ids.get(block.owner or ""), text=block.text)
    return xml_text(root)


WRITER = Writer("InkML with labels", (".inkml",), write)
