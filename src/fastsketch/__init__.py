"""Turn pen strokes into working circuits and flowcharts while they are being drawn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastsketch.api import classify, interpret
    from fastsketch.batch import interpret_many
    from fastsketch.diagram import Diagram
    from fastsketch.domains.domain import Domain
    from fastsketch.errors import InkError
    from fastsketch.formats import read_ink
    from fastsketch.live.sketch import Sketch
    from fastsketch.simulation import simulate
    from fastsketch.text.reader import read_text

__version__ = "0.1.0"
__all__ = [
    "Diagram",
    "Domain",
    "InkError",
    "Sketch",
    "classify",
    "interpret",
    "interpret_many",
    "read_ink",
    "read_text",
    "simulate",
]

# Each name loads on first use, so that a program pays only for what it calls.
_HOMES = {
    "Diagram": "diagram",
    "Domain": "domains.domain",
    "InkError": "errors",
    "Sketch": "live.sketch",
    "classify": "api",
    "interpret": "api",
    "interpret_many": "batch",
    "read_ink": "formats",
    "read_text": "text.reader",
    "simulate": "simulation",
}


def __getattr__(name: str) -> Any:
    if name == "kernels":
        return import_module("fastsketch.kernels")
    if name not in _HOMES:
        raise AttributeError(f"module 'fastsketch' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"fastsketch.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "kernels"]
