"""Grouping and comparing runs of points."""

from collections.abc import Iterable

from fastsketch.ink.strokes import Run, Runs, joined, without


def strokes_of(runs: Iterable[Run]) -> set[int]:
    return {run[0] for run in runs}


def by_stroke(runs: Iterable[Run]) -> dict[int, list[tuple[int, int]]]:
    spans: dict[int, list[tuple[int, int]]] = {}
    for stroke, first, past in joined(runs):
        spans.setdefault(stroke, []).append((first, past))
    return spans


def share(runs: Runs, others: Iterable[Run]) -> float:
    """Return the share of `runs`, by steps from point to point, that lies in `others`."""
    return 1 - _steps(without(runs, others)) / _steps(runs) if runs else 0.0


def _steps(runs: Runs) -> int:
    return sum(max(past - first - 1, 1) for _, first, past in runs)
