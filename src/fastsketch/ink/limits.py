"""The largest input that fastsketch accepts. Each limit is far above real use."""

MAX_STROKES = 50_000
"""Strokes on one page."""
MAX_POINTS = 2_000_000
"""Points on one page."""
MAX_COORDINATE = 1e15
"""Size of an x, y or time value."""
