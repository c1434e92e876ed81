"""The shapes of the basic and arrow stencils (Wu 2014, Experiments)."""

from fastsketch.symbols.outlines import read_outlines
from fastsketch.symbols.stencil import Stencil

STENCIL = Stencil(read_outlines("fastsketch.domains.shapes", "stencil.toml"))
