"""Generated edits on formal stencil shapes, after Wu 2014's Table 3."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastsketch.symbols.graph import CORRECTION, ENHANCEMENT, MODES, ShapeGraph
from fastsketch.symbols.idm import turning
from fastsketch.symbols.sampling import evenly, squared_distances
from fastsketch.symbols.stencil import Stencil
from training.hand import Hand
from training.lone_ink import Ink, formal, placed

NONE = "none"


class Event(NamedTuple):
    was: str
    old: Ink
    new: Ink
    mode: str
    label: str


def events(
    stencil: Stencil, graph: ShapeGraph, words: Sequence[Ink], rng: np.random.Generator
) -> Iterator[Event]:
    """Yield, in turn and without end, an edit of each mode along the graph's edges and then one non-edit."""
    edges = {mode: [ends for ends, edge in graph.edges.items() if mode in edge.modes] for mode in MODES}
    while True:
        for mode in MODES:
            event = None
            while event is None:
                event = _edit(stencil, *edges[mode][rng.integers(len(edges[mode]))], mode, rng)
            yield event
        yield _no_edit(stencil, graph.labels[rng.integers(len(graph.labels))], words, rng)


def _edit(stencil: Stencil, was: str, label: str, mode: str, rng: np.random.Generator) -> Event | None:
    """Return None if the two shapes cannot be made to suit each other at the geometry that came up."""
    before, after, hand = stencil[was], stencil[label], Hand.random(rng, 0.8)
    geometry = after.sample(rng)
    if mode == ENHANCEMENT:
        lines = after.ways[rng.integers(len(after.ways))].draw(geometry)
        base = [k for k, line in enumerate(lines) if before.fit([line]).error < 0.004 and _is_closed(line)]
        if not base or len(lines) == 1:
            return None
        old = [lines.pop(base[rng.integers(len(base))])]
        return Event(was, old, hand.draw(lines, rng, 1.0), mode, label)
    aspect = geometry.size[0] / geometry.size[1]
    if not 0.9 * before.aspect[1] <= aspect <= 1.1 * before.aspect[2]:
        return None
    old = before.draw(geometry)
    if mode == CORRECTION:
        parts = _differing(after.draw(geometry), old)
        return Event(was, old, [hand.trace(part, rng, 1.0) for part in parts], mode, label) if parts else None
    grown = rng.uniform(0.9, 1.15)
    size = (grown * geometry.size[0], grown * geometry.size[1])
    moved = replace(geometry, center=tuple(rng.normal(0, 0.04, 2) * min(size)), size=size)
    return Event(was, old, hand.draw(after.draw(moved), rng), mode, label)


def _is_closed(line: np.ndarray) -> bool:
    return bool(np.allclose(line[0], line[-1]))


def _differing(lines: Ink, old: Ink) -> Ink:
    """Return the stretches of `lines` that leave the old outline, each up to where it joins again."""
    before, parts = np.concatenate(evenly(old, 0.005)), []
    for line in evenly(lines, 0.01):
        gaps = np.sqrt(squared_distances(line, before).min(axis=1))
        if _is_closed(line):
            line, gaps = (np.roll(values[:-1], -gaps[:-1].argmin(), axis=0) for values in (line, gaps))
        apart = np.convolve(gaps > 0.006, np.ones(7), "same")[: len(gaps)] > 0
        for first, past in np.flatnonzero(np.diff(apart, prepend=False, append=False)).reshape(-1, 2):
            if gaps[first:past].max() > 0.02:
                parts.append(line[first:past])
    return parts


def _no_edit(stencil: Stencil, was: str, words: Sequence[Ink], rng: np.random.Generator) -> Event:
    old, hand, kind = formal(stencil[was], rng), Hand.random(rng), rng.integers(5)
    extent, edge = np.ptp(np.concatenate(old), axis=0), evenly(old[:1], 0.02)[0]
    start = edge[rng.integers(len(edge))]
    outward = turning(np.arctan2(start[1], start[0]) + rng.normal(0, 0.3)).T
    if kind < 2:
        arrow = [np.array([[0.0, 0], [1, 0]]), np.array([[0.8, 0.12], [1, 0], [0.8, -0.12]])]
        arrow = arrow if kind else [line * [-1, 1] + [1, 0] for line in arrow]
        length = rng.uniform(0.4, 1.3)
        new = hand.draw([start + length * line @ outward for line in arrow], rng)
    elif kind < 4:
        word = words[rng.integers(len(words))]
        wide, high = np.ptp(np.concatenate(word)[:, :2], axis=0) + 1e-9
        new = placed(word, (0, 0), max(wide, high) * min(extent / [wide, high]) * rng.uniform(0.4, 0.75))
    else:
        other = formal(stencil[list(stencil.outlines)[rng.integers(len(stencil.outlines))]], rng)
        new = hand.draw(placed(other, start + 0.55 * outward[0], 1.0), rng)
    return Event(was, old, new, NONE, was)
