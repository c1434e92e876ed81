"""The structure rule for wired diagrams: which pins are on which net."""

from fastsketch.parse.nets.connect import JUNCTION_SCORER, connect_nets

__all__ = ["JUNCTION_SCORER", "connect_nets"]
