"""Circuits by the method of Gennari 2005 alone."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from fastsketch.domains.circuits.parts import KINDS
from fastsketch.parse.gennari import Definitions, GennariLocator, GennariParams

PARAMS = GennariParams().changed(
    detail=0.025, hook_share=0.4, max_segments=10, tolerance=0.4, fair_match=1e-4, long_run=8
)
"""Chosen by cross-validation over the training writers. Statistics over many hands are broad, so few symbols
reach the paper's `fair_match`; the paper gives no figure for the others.
"""


@cache
def shipped_definitions() -> Definitions:
    """`python -m training.gennari` makes them."""
    return Definitions.from_dict(json.loads((files(__package__) / "gennari.json").read_bytes()))


def paper_method(**options: Any) -> GennariLocator:
    """Return the paper's parser. An option is a field of `GennariParams` or of `SegmentParams`."""
    return GennariLocator(shipped_definitions(), KINDS, PARAMS.changed(**options))
