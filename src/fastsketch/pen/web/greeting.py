"""What a page is told about a sketch and its domain when it opens."""

from importlib.resources import files
from typing import Any, get_args

import numpy as np

from fastsketch.diagram import Geometry
from fastsketch.domains.domain import Domain
from fastsketch.formats import writers_for
from fastsketch.formats.writing import has_pins
from fastsketch.live.sketch import Sketch
from fastsketch.pen.backend import Mode, Tool, role_of
from fastsketch.pen.scene import Scene
from fastsketch.pen.web.protocol import MAX_CONTACT_POINTS

SYMBOL_PIXELS = 140.0
"""The diagonal of a usual shape from the stencil, on the screen at 100%."""
EXAMPLES = files(__package__) / "examples"


def describe_domain(domain: Domain) -> dict[str, Any]:
    return {
        "domain": domain.name,
        "formats": [
            {"name": name, "title": writer.title, "suffix": writer.suffixes[0]}
            for name, writer in writers_for(domain).items()
        ],
        "canSimulate": has_pins(domain),
        "hasExample": example_of(domain) is not None,
        "maxPoints": MAX_CONTACT_POINTS,
        "roles": {
            key: {
                mode: {tool: role_of(tool, mode, seen) for tool in get_args(Tool)} for mode in get_args(Mode)
            }
            for key, seen in (("beforePen", False), ("afterPen", True))
        },
    }


def describe_state(sketch: Sketch) -> dict[str, Any]:
    return {"canUndo": sketch.can_undo, "canRedo": sketch.can_redo, "settings": sketch.settings}


def example_of(domain: Domain) -> bytes | None:
    found = (file for file in EXAMPLES.iterdir() if file.name == f"{domain.name}.json")
    return next((file.read_bytes() for file in found), None)


def natural_scale(scene: Scene) -> float:
    """Pixels per unit of ink at 100%: 1 for ink drawn on a screen, or else what makes it look so."""
    boxes = np.array([figure.box for figure in scene.figures.values() if figure.kind != "text"]).reshape(
        -1, 4
    )
    usual = float(np.median(np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T))) if len(boxes) else 0.0
    scale = SYMBOL_PIXELS / usual if usual else 1.0
    return 1.0 if 0.4 < scale < 2.5 else scale


def stencil_of(domain: Domain) -> list[dict[str, Any]]:
    shapes = []
    for label, kind in domain.kinds.items():
        for variant in kind.variants or (None,):
            usual = domain.usual(label) if domain.usual else Geometry((0.0, 0.0), (0.5, 0.5))
            size = (usual.size[0] * SYMBOL_PIXELS, usual.size[1] * SYMBOL_PIXELS)
            lines, _ = domain.outline(label, Geometry((0.0, 0.0), size, usual.angle), variant)
            lines = [line[:, :2].round(2) for line in lines]
            shapes.append(
                {"label": label, "variant": variant, "size": size, "angle": usual.angle, "lines": lines}
            )
    return shapes
