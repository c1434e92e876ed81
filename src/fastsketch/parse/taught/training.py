"""Train a finder from a few examples of each symbol. The same examples always give the same finder."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastsketch.ink.segments import Floats, Segments, segment
from fastsketch.parse.taught.finder import Bounds, Finder, scene_of, totals
from fastsketch.parse.taught.network import train
from fastsketch.parse.taught.scenes import Scenes, make_scenes
from fastsketch.parse.taught.variation import Example
from fastsketch.symbols.sampling import diagonal

_DOUBTFUL = -2
_SIEVED_OUT = 0.01
"""The share of made-up symbols that the sieve may lose."""


def train_finder(classes: Sequence[Sequence[Example]], others: Sequence[Example] = ()) -> Finder:
    """`others` are symbols that the finder will meet and must leave alone. No example may be a mere dot."""
    bounds, sizes = Bounds.around([ink for examples in classes for ink, _ in examples]), _sizes(classes)
    effort = min(max(len(classes) / 7, 0.6) + 0.4 * bool(others), 2.5)
    scenes = make_scenes(classes, sizes.tolist(), others, int(2200 * effort))
    segments = segment(dict(enumerate(scenes.strokes)))
    scene = scene_of(segments, reach=40)
    candidates = scene.candidates(*bounds)
    truth = _truth(scenes, segments, candidates)
    # Examples of many strokes give many more candidates, of which a sample is enough.
    others_kept = np.random.default_rng(0).permutation(np.flatnonzero(truth == -1))[:300_000]
    kept = np.concatenate([np.flatnonzero(truth >= 0), others_kept])
    candidates, truth = candidates[kept], truth[kept]
    glances = scene.glance(candidates)
    sieve = train(glances, np.minimum(truth, 0), 1, 32, 500)
    promise = sieve.chances(glances)[:, 0]
    mesh = float(np.quantile(promise[truth >= 0], _SIEVED_OUT)) if (truth >= 0).any() else 1.0
    used = np.flatnonzero((truth >= 0) | (promise >= min(mesh, promise.max())))[:50_000]
    network = train(scene.describe(candidates[used]), truth[used], len(classes), 96, int(800 * effort))
    return Finder(bounds, sizes, sieve, mesh, network)


def _sizes(classes: Sequence[Sequence[Example]]) -> Floats:
    """Return the usual size of each class, over that of the median class."""
    logs = np.array([np.median([np.log(diagonal(ink)) for ink, _ in examples]) for examples in classes])
    return np.exp(np.clip(logs - np.median(logs), -1.8, 1))


def _truth(scenes: Scenes, segments: Segments, candidates: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return each candidate's class, -1 for no symbol, or `_DOUBTFUL` if it is too near one to refuse."""
    stroke, first, past = segments.runs.T
    symbol, owned_first, owned_past = scenes.owners[stroke].T
    middle = (first + past - 1) / 2
    owner = np.where((owned_first <= middle) & (middle < owned_past), symbol, -1)
    counts = np.column_stack([candidates[:, 1] - candidates[:, 0], candidates[:, 3] - candidates[:, 2]])
    starts = candidates[:, ::2].ravel()
    held = np.arange(counts.sum()) + (starts - counts.cumsum() + counts.ravel()).repeat(counts.ravel())
    row = np.arange(len(candidates)).repeat(counts.sum(axis=1))
    # Of two symbols in one candidate either will do, as the candidate is then wrong for both.
    main = np.full(len(candidates), -1)
    np.maximum.at(main, row, owner[held])
    lengths = segments.ink_lengths
    shared = np.bincount(row, lengths[held] * (owner[held] == main[row]), len(candidates))
    whole = np.bincount(owner + 1, lengths, len(scenes.classes) + 1)[main + 1]
    missing, extra = 1 - shared / (whole + 1e-9), 1 - shared / totals(lengths, candidates)
    truth = np.where(main < 0, -1, scenes.classes[main])
    # Most of one symbol may be the whole of another, as an AND gate is of a NAND.
    is_near = (missing < 0.06) & (extra < 0.2) | (missing < 0.3) & (extra < 0.02)
    return np.where(is_near, np.where((missing < 0.03) & (extra < 0.08), truth, _DOUBTFUL), -1)
