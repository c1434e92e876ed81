"""The parser of Gennari, Kara, Stahovich and Shimada 2005, for any diagram of symbols joined by wires."""

from fastsketch.parse.gennari.definitions import Definitions
from fastsketch.parse.gennari.locator import GennariLocator
from fastsketch.parse.gennari.params import GennariParams

__all__ = ["Definitions", "GennariLocator", "GennariParams"]
