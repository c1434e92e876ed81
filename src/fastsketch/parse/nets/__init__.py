"""The structure rule for wired diagrams: which pins are on which net."""

from fastsketch.parse.nets.connect import connect_nets

__all__ = ["connect_nets"]
