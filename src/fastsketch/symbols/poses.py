"""The eight ways that a symbol can lie: four quarter turns, mirrored or not."""

from math import pi

import numpy as np

from fastsketch.symbols.idm import turning

POSES = [(angle, False) for angle in (0.0, pi / 2, pi, -pi / 2)]
POSES += [(angle, True) for angle in (pi, -pi / 2, 0.0, pi / 2)]
"""Angle, and whether the symbol is first turned upside down. Odd poses stand it on end."""
PLACING = np.array([turning(angle).round() * (1, -1 if mirrored else 1) for angle, mirrored in POSES])
"""For each pose, the matrix that takes a column from the symbol's own frame to the page."""
