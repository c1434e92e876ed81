"""Draw a line with a real stroke of the same shape, taken from other people's letters and doodles."""

from functools import cache
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from training.corpus import load, strokes_of
from training.diagrams.drawing import Dice, Path, as_path

_SETS = ("unipen-characters", "uji-characters", "words", "quickdraw-shapes", "quickdraw-doodles")
_SAMPLES, _TRIES, _MOST_POINTS = 24, 2500, 90


class _Library(NamedTuple):
    strokes: list[Path]
    """Each about its centre, at the size of its outline."""
    outlines: NDArray[np.complex64]
    lengths: NDArray[np.float64]


@numba.njit(cache=True)
def _outline(line: Path) -> tuple[Path, complex, float, float]:
    """Return even samples of norm 1 about the origin; then the line's centre, norm, and length in norms."""
    along = np.zeros(len(line))
    along[1:] = (np.abs(line[1:] - line[:-1]) + 1e-9).cumsum()
    samples = np.interp(np.linspace(0, along[-1], _SAMPLES), along, line)
    center = samples.mean()
    norm = np.sqrt((np.abs(samples - center) ** 2).sum()) + 1e-9
    return (samples - center) / norm, center, norm, along[-1] / norm


@cache
def _library() -> _Library:
    rows = []
    for sample in (sample for name in _SETS for sample in load(name, "train")):
        for stroke in map(as_path, strokes_of(sample)):
            if len(np.unique(stroke)) > 7:
                outline, center, norm, length = _outline(stroke)
                kept = np.linspace(0, len(stroke) - 1, min(len(stroke), _MOST_POINTS)).astype(int)
                rows.append(((stroke[kept] - center) / norm, outline, length))
    strokes, outlines, lengths = zip(
        *np.random.default_rng(0).permutation(np.array(rows, object)), strict=True
    )
    return _Library(list(strokes), np.array(outlines, np.complex64), np.array(lengths))


@numba.njit(cache=True, fastmath=True)
def _first_alike(
    outlines: NDArray[np.complex64], lengths: NDArray[np.float64], line: Path, start: int, tolerance: float
) -> tuple[int, complex, complex]:
    """Return a stroke that lies on the line once turned and scaled, or -1; then the factor and centre."""
    outline, center, norm, length = _outline(line)
    for step in range(_TRIES):
        k, agreement = (start + step) % len(outlines), 0j
        if 0.85 * length < lengths[k] < 1.25 * length:
            for j in range(_SAMPLES):
                agreement += outline[j] * outlines[k, j].conjugate()
            if 1 - abs(agreement) ** 2 < tolerance**2:
                return k, norm * agreement / abs(agreement), center
    return -1, 0j, center


def borrowed(dice: Dice, line: Path, tolerance: float) -> Path | None:
    """Return a real stroke that strays from `line` by at most `tolerance` of its radius, if one is found."""
    library, way, mirrored = _library(), dice.sign(), dice.chance(0.5)
    wanted = np.ascontiguousarray((line.conj() if mirrored else line)[::way], complex)
    start = dice.randrange(len(library.strokes))
    index, factor, center = _first_alike(library.outlines, library.lengths, wanted, start, tolerance)
    if index < 0:
        return None
    stroke = (center + factor * library.strokes[index])[::way]
    return stroke.conj() if mirrored else stroke
