"""Strokes: checking, limits and segments."""
