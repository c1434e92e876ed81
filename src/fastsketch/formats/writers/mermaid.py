"""A Mermaid flowchart. Mermaid places the shapes itself, and cannot hold ink."""

import re

import numpy as np

from fastsketch.diagram import Diagram
from fastsketch.formats.writers._markup import number
from fastsketch.formats.writers._sheet import Look, Node, loose_text, sheet_of
from fastsketch.formats.writing import Writer, has_connectors

_BRACKETS = {
    "[ ]": ("process", "rectangle", "square"),
    "( )": ("rounded-rectangle",),
    "([ ])": ("terminator", "ellipse"),
    "{ }": ("decision", "diamond"),
    "[/ /]": ("data", "parallelogram"),
    "(( ))": ("connection", "circle"),
    "((( )))": ("donut",),
    "[( )]": ("database", "can"),
    "[[ ]]": ("subprocess",),
    "{{ }}": ("preparation", "hexagon"),
    "[/ \\]": ("trapezoid",),
    "[\\ /]": ("manual-operation",),
}
_BRACKETS_OF = {label: pair.split() for pair, labels in _BRACKETS.items() for label in labels}
_NAMED_SHAPES = {
    "document": "doc",
    "external-data": "bow-rect",
    "manual-input": "sl-rect",
    "card": "notch-rect",
    "delay": "delay",
    "display": "curv-trap",
    "off-page-reference": "notch-pent",
    "triangle": "tri",
}
"""These need Mermaid 11.3."""
# All but harmless characters; what Markdown takes for a list; a keyword that is found even inside quotes.
_MARKUP = re.compile(r"[^\w =+\-/?!.,()']|_|^ *[-+]|(?<=\d)[.)](?= )|(?<=direction) ")


def write(diagram: Diagram) -> str:
    sheet = sheet_of(diagram)
    across, down = sum((np.abs(edge.route[-1] - edge.route[0]) for edge in sheet.edges), np.zeros(2))
    lines, styles = [], []
    for node in sheet.nodes:
        lines += _node(node)
        if node.look != Look():
            styles.append(f"style {node.id} {_style(node.look)}")
    for rank, edge in enumerate(sheet.edges):
        source, target = (
            n.id if n else f"{edge.id}{end}" for n, end in ((edge.source, "a"), (edge.target, "b"))
        )
        for node_or_none, key in ((edge.source, source), (edge.target, target)):
            if node_or_none is None:  # Every edge needs two nodes, so a free end gets an unseen one.
                lines.append(f'{key}[" "]')
                styles.append(f"style {key} fill:none,stroke:none")
        label = f"|{_quoted(edge.text)}|" if edge.text.strip() else ""
        lines.append(f"{source} {('---', '-->', '<-->')[edge.heads]}{label} {target}")
        if edge.look != Look():
            styles.append(f"linkStyle {rank} {_style(edge.look)}")
    notes = [f"%% Note: {_quoted(text)}" for text in loose_text(diagram)]
    return (
        "\n    ".join([f"flowchart {'LR' if across > 1.5 * down else 'TD'}", *lines, *styles, *notes]) + "\n"
    )


def _node(node: Node) -> list[str]:
    opening, closing = _BRACKETS_OF.get(node.label, ["[", "]"])
    is_known = node.label in _BRACKETS_OF or node.label in _NAMED_SHAPES
    text = node.text if is_known else node.text or node.label  # A plain box has to say what it stands for.
    named = [f"{node.id}@{{ shape: {_NAMED_SHAPES[node.label]} }}"] if node.label in _NAMED_SHAPES else []
    return [f"{node.id}{opening}{_quoted(text)}{closing}", *named]


def _quoted(text: str) -> str:
    lines = (
        _MARKUP.sub(lambda found: "".join(f"#{ord(c)};" for c in found[0]), line) for line in text.split("\n")
    )
    return f'"{"<br>".join(lines) or " "}"'


def _style(look: Look) -> str:
    return f"stroke:{look.color},stroke-width:{number(look.width)}px"


WRITER = Writer("Mermaid", (".mmd", ".mermaid"), write, has_connectors)
