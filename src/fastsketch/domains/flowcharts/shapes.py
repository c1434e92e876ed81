"""The flowchart shapes: their labels, their outlines, and fitting those to ink."""

from fastsketch.domains.shapes import stencil
from fastsketch.symbols.outlines import read_outlines
from fastsketch.symbols.stencil import Stencil

STENCIL = Stencil(read_outlines("fastsketch.domains.flowcharts", "shapes.toml", stencil.STENCIL.outlines))
EVERYDAY = ("terminator", "process", "decision", "data", "connection")
KINDS = STENCIL.kinds
outline = STENCIL.outline
fit = STENCIL.fit
