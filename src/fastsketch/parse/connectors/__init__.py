"""The structure rule for shapes joined by arrows."""

from fastsketch.parse.connectors.connect import connect_arrows

__all__ = ["connect_arrows"]
