"""An Excalidraw scene, with arrows and labels bound to their shapes."""

import json
import zlib
from typing import Any

import numpy as np

from fastsketch.diagram import Diagram
from fastsketch.domains.flowcharts.captions import LINE_HEIGHT, text_extent
from fastsketch.formats.writers._markup import rounded
from fastsketch.formats.writers._sheet import Caption, Edge, Look, Node, Scribble, sheet_of
from fastsketch.formats.writing import Writer, has_connectors
from fastsketch.ink.strokes import Stroke

Json = dict[str, Any]

_ROUNDED = ("terminator", "rounded-rectangle")
_TYPES = {
    **dict.fromkeys(("process", "rectangle", "square", *_ROUNDED), "rectangle"),
    **dict.fromkeys(("decision", "diamond"), "diamond"),
    **dict.fromkeys(("connection", "circle", "ellipse"), "ellipse"),
}
_HELVETICA = 2
_FREEDRAW_SWELL = 3.0
"""Excalidraw paints a freehand stroke about this many times its nominal width."""


def write(diagram: Diagram) -> str:
    sheet = sheet_of(diagram)
    elements: list[Json] = []
    shapes = {}
    for node in sheet.nodes:
        parts = _shape(node)
        shapes[node.id] = parts[0]
        parts += _ink(node.id, node.ink)
        parts += _text(f"{node.id}-text", node.caption, sheet.font_size, parts[0])
        if any(part["type"] in ("line", "freedraw") for part in parts):
            for part in parts:
                part["groupIds"] = [f"{node.id}-group"]
        elements += parts
    for edge in sheet.edges:
        arrow = _arrow(edge, shapes)
        elements += [
            arrow,
            *_text(f"{edge.id}-text", edge.caption, sheet.font_size, arrow),
            *_ink(edge.id, edge.ink),
        ]
    for rank, note in enumerate(sheet.notes, 1):
        elements += _text(f"note{rank}", note, sheet.font_size, None)
    for rank, scribbles in enumerate(sheet.ink, 1):
        elements += _ink(f"loose{rank}", scribbles)
    state = {"viewBackgroundColor": "#ffffff"}
    scene = {"type": "excalidraw", "version": 2, "source": "fastsketch", "elements": elements}
    return json.dumps({**scene, "appState": state, "files": {}}, allow_nan=False) + "\n"


def _element(key: str, kind: str, corner: Stroke, size: Stroke, look: Look, **fields: Any) -> Json:
    x, y, width, height = rounded([*corner, *size])
    seed = zlib.crc32(key.encode()) >> 1
    return {
        **{"id": key, "type": kind, "x": x, "y": y, "width": width, "height": height, "angle": 0},
        **{"strokeColor": look.color, "strokeWidth": round(look.width, 2), "strokeStyle": "solid"},
        **{"backgroundColor": "transparent", "fillStyle": "solid", "roughness": 0, "opacity": 100},
        **{"roundness": None, "groupIds": [], "frameId": None, "boundElements": [], "link": None},
        **{
            "seed": seed,
            "version": 1,
            "versionNonce": seed,
            "updated": 1,
            "isDeleted": False,
            "locked": False,
        },
        **fields,
    }


def _polyline(key: str, kind: str, xy: Stroke, look: Look, **fields: Any) -> Json:
    return _element(key, kind, xy[0], np.ptp(xy, axis=0), look, points=rounded(xy - xy[0]), **fields)


def _shape(node: Node) -> list[Json]:
    """Return the element that arrows bind to, and then any lines that draw the shape."""
    kind = _TYPES.get(node.label, "rectangle")
    body = _element(
        node.id, kind, node.centre - node.size / 2, node.size, node.look, customData={"label": node.label}
    )
    body["angle"] = round(node.angle % (2 * np.pi), 6)
    if node.label in _ROUNDED:
        body["roundness"] = {"type": 3}
    if node.label in _TYPES:
        return [body]
    # Arrows cannot bind to a line, so an unseen rectangle stands behind any other outline.
    body["strokeColor"] = "transparent"
    return [
        body,
        *(_polyline(f"{node.id}-line{n}", "line", xy, node.look) for n, xy in enumerate(node.outline, 1)),
    ]


def _arrow(edge: Edge, shapes: dict[str, Json]) -> Json:
    heads = {
        "startArrowhead": "arrow" if edge.heads == 2 else None,
        "endArrowhead": "arrow" if edge.heads else None,
    }
    arrow = _polyline(edge.id, "arrow", edge.route, edge.look, elbowed=False, **heads)
    for end, node, point in (("start", edge.source, edge.route[0]), ("end", edge.target, edge.route[-1])):
        # `focus` and `gap` are for versions before `fixedPoint` and `mode`.
        binding = node and {
            "elementId": node.id,
            "fixedPoint": rounded(node.shares(point), 4),
            "mode": "orbit",
        }
        arrow[f"{end}Binding"] = binding and {**binding, "focus": 0, "gap": 1}
    for key in dict.fromkeys(node.id for node in (edge.source, edge.target) if node):
        shapes[key]["boundElements"].append({"id": edge.id, "type": "arrow"})
    return arrow


def _text(key: str, caption: Caption | None, font_size: float, container: Json | None) -> list[Json]:
    if caption is None:
        return []
    size = font_size * text_extent(caption.text)
    text = _element(
        key, "text", caption.centre - size / 2, size, Look(), text=caption.text, originalText=caption.text
    )
    text |= {
        "fontSize": round(font_size, 1),
        "fontFamily": _HELVETICA,
        "lineHeight": LINE_HEIGHT,
        "autoResize": True,
    }
    text |= {"textAlign": "center", "verticalAlign": "middle", "containerId": container and container["id"]}
    if container:
        container["boundElements"].append({"id": key, "type": "text"})
        text["angle"] = container["angle"]
    return [text]


def _ink(key: str, scribbles: list[Scribble]) -> list[Json]:
    return [
        _polyline(
            f"{key}-ink{rank}",
            "freedraw",
            xy,
            Look(look.color, look.width / _FREEDRAW_SWELL),
            pressures=[0.5] * len(xy),
            simulatePressure=False,
            lastCommittedPoint=rounded(xy[-1] - xy[0]),
        )
        for rank, (xy, look) in enumerate(scribbles, 1)
    ]


WRITER = Writer("Excalidraw", (".excalidraw",), write, has_connectors)
