"""A Graphviz graph. `dot` lays it out afresh, and `neato -n` keeps the drawn places. It cannot hold ink."""

from fastsketch.diagram import Diagram
from fastsketch.formats.writers._markup import number
from fastsketch.formats.writers._sheet import Look, loose_text, sheet_of
from fastsketch.formats.writing import Writer, has_connectors
from fastsketch.ink.strokes import Stroke

_POINTS_AN_INCH = 72
_SHAPES = {
    "shape=box": ("process", "rectangle", "square"),
    "shape=box, style=rounded": ("terminator", "rounded-rectangle", "delay", "display", "external-data"),
    "shape=box, peripheries=2": ("subprocess", "frame"),
    "shape=diamond": ("decision", "diamond"),
    "shape=parallelogram": ("data", "parallelogram"),
    "shape=ellipse": ("ellipse",),
    "shape=circle": ("connection", "circle"),
    "shape=doublecircle": ("donut",),
    "shape=cylinder": ("database", "can"),
    "shape=note": ("document", "card", "single-snip-corner-rectangle"),
    "shape=invhouse": ("off-page-reference",),
    "shape=invtrapezium": ("manual-operation",),
    "shape=trapezium": ("trapezoid",),
    "shape=polygon, sides=4, skew=0.1": ("manual-input",),
    "shape=triangle": ("triangle",),
    "shape=pentagon": ("pentagon",),
    "shape=hexagon": ("preparation", "hexagon"),
    "shape=septagon": ("heptagon",),
    "shape=octagon": ("octagon", "snip-corner-rectangle"),
    "shape=polygon, sides=10": ("decagon",),
    "shape=star": ("5-point-star",),
    "shape=box3d": ("cube",),
    "shape=rarrow": ("simple-arrow",),
}
_SHAPE_OF = {label: shape for shape, labels in _SHAPES.items() for label in labels}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})


def write(diagram: Diagram) -> str:
    sheet = sheet_of(diagram)

    def position(point: Stroke) -> str:
        return f'pos="{number(point[0])},{number(sheet.size[1] - point[1])}"'

    font = f'fontname="Helvetica", fontsize={number(sheet.font_size, 1)}'
    lines = [f"graph [splines=true, {font}]", f"node [margin=0.03, {font}]", f"edge [{font}]"]
    if notes := loose_text(diagram):
        lines.append("label=" + _quoted("\n".join(notes)))
    for node in sheet.nodes:
        # A plain box has to say what it stands for.
        text = node.text if node.label in _SHAPE_OF else node.text or node.label
        width, height = (number(side / _POINTS_AN_INCH) for side in node.size)
        shape = f"{_SHAPE_OF.get(node.label, 'shape=box')}, width={width}, height={height}"
        lines.append(
            f'"{node.id}" [label={_quoted(text)}, {shape}, {position(node.centre)}, {_pen(node.look)}]'
        )
    for edge in sheet.edges:
        ends = []
        for end, name, point in ((edge.source, "a", edge.route[0]), (edge.target, "b", edge.route[-1])):
            ends.append(f'"{end.id if end else edge.id + name}"')
            if end is None:  # Every edge needs two nodes, so a free end gets an unseen one.
                lines.append(f"{ends[-1]} [shape=point, style=invis, {position(point)}]")
        label = f"label={_quoted(edge.text)}, " if edge.text else ""
        direction = ("none", "forward", "both")[edge.heads]
        lines.append(f"{' -> '.join(ends)} [{label}dir={direction}, {_pen(edge.look)}]")
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def _pen(look: Look) -> str:
    return f'color="{look.color}", penwidth={number(look.width)}'


WRITER = Writer("Graphviz", (".dot", ".gv"), write, has_connectors)
