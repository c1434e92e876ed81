"""Pen input for any toolkit, and two front ends that use it: `pen.web` and `pen.qt`."""

from fastsketch.pen.backend import Outcome, PenBackend, PenEvent

__all__ = ["Outcome", "PenBackend", "PenEvent"]
