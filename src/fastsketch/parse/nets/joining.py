"""Join wires and pins into nets, surest first."""

from typing import NamedTuple

from fastsketch.ink.trace import Indices
from fastsketch.kernels import _nets
from fastsketch.parse.graph_network import Floats

_TO_SHORT = 3.0
"""The log odds that a join must beat if it shorts a part."""
_TO_RESCUE = -1.5
"""The same, if a pin would otherwise lead nowhere."""
_DOUBT = 1.4
"""A join that is made or refused by less than this may be wrong."""


class Nets(NamedTuple):
    """Nodes are numbered from 0: first the wires, then the pins."""

    net_of: list[int]
    close_calls: list[tuple[int, int, bool]]
    """Two nodes and whether they were joined, where the netlist rests on a narrow margin."""


def join(wires: int, symbol_of_pin: list[int], pairs: Indices, odds: Floats) -> Nets:
    rows = (odds > _TO_RESCUE - _DOUBT).nonzero()[0]
    order = rows[(-odds[rows]).argsort(kind="stable")]
    net_of, calls = _nets.join(wires, symbol_of_pin, pairs, odds, order, _TO_SHORT, _TO_RESCUE, _DOUBT)
    return Nets(net_of, [(a, b, made) for a, b, made in calls if made == (net_of[a] == net_of[b])])
