"""Find closed shapes among arrows and writing, as Wu 2014 does."""

from fastsketch.parse.wu.locator import WuLocator

__all__ = ["WuLocator"]
