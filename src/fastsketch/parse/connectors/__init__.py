"""The structure rule for shapes joined by arrows."""

from fastsketch.parse.connectors.connect import END_SCORER, connect_arrows
from fastsketch.parse.connectors.ends import EndScorer

__all__ = ["END_SCORER", "EndScorer", "connect_arrows"]
