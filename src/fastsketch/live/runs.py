"""Set arithmetic on runs of points."""

from collections.abc import Iterable

from fastsketch.ink.strokes import Run, Runs, joined


def strokes_of(runs: Iterable[Run]) -> set[int]:
    return {run[0] for run in runs}


def by_stroke(runs: Iterable[Run]) -> dict[int, list[tuple[int, int]]]:
    spans: dict[int, list[tuple[int, int]]] = {}
    for stroke, first, past in joined(runs):
        spans.setdefault(stroke, []).append((first, past))
    return spans


def count(runs: Iterable[Run]) -> int:
    return sum(past - first for _, first, past in runs)


def without(runs: Iterable[Run], taken: Iterable[Run]) -> Runs:
    """Return what is left of `runs`. Each piece keeps the cut point that it shares with what was taken."""
    gone, left = by_stroke(taken), []
    for stroke, first, past in runs:
        start, is_cut = first, False
        for gone_first, gone_past in gone.get(stroke, ()):
            # Sharing only a cut point is no overlap, unless one of the two is that point alone.
            if min(past, gone_past) - max(first, gone_first) >= min(2, past - first, gone_past - gone_first):
                if gone_first > start:
                    left.append((stroke, start, gone_first + 1))
                start, is_cut = gone_past - 1, True
        if past - start > is_cut:
            left.append((stroke, start, past))
    return tuple(left)


def share(runs: Runs, others: Iterable[Run]) -> float:
    """Return the share of `runs`, by steps from point to point, that lies in `others`."""
    return 1 - _steps(without(runs, others)) / _steps(runs) if runs else 0.0


def _steps(runs: Runs) -> int:
    return sum(max(past - first - 1, 1) for _, first, past in runs)
