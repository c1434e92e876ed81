"""A region cut into pieces, with the way between pieces and the caller's own points."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from fastsketch.ink.strokes import Run, Runs
from fastsketch.ink.trace import trace
from fastsketch.parse.network.pieces import piece_graph
from fastsketch.parse.stages import Region


class CutRegion:
    def __init__(self, region: Region, segments: bool) -> None:
        self.segments = segments
        ids, traced = list(region.strokes), trace(list(region.strokes.values()))
        cuts = traced.corners() if segments else np.zeros(len(traced.points), bool)
        rank = {id: k for k, id in enumerate(ids)} if region.decisions else {}
        for decision in region.decisions if segments else ():
            for stroke, first, past in decision.ink:
                start, end = traced.offsets[rank[stroke] : rank[stroke] + 2]
                source = traced.source[start:end]
                low, high = (start + _middle_of(source, point) for point in (first, past - 1))
                if decision.kind == "merge":
                    cuts[low + 1 : high] = False
                    continue
                for point, at in ((first, low), (past - 1, high))[: 1 if decision.kind == "split" else 2]:
                    if 0 < point < source[-1]:
                        cuts[max(at - 2, start) : min(at + 3, end)] = False
                        cuts[at] = True
        self.graph = piece_graph(traced, cuts, upright=not segments)
        firsts, lasts = traced.source[self.graph.spans].T.tolist()
        self._runs = [
            (ids[k], a, b + 1) for k, a, b in zip(self.graph.stroke.tolist(), firsts, lasts, strict=True)
        ]

    def runs(self, members: Iterable[int]) -> Runs:
        """Return the ink of ascending pieces."""
        if not self.segments:
            return tuple([self._runs[piece] for piece in members])
        runs: list[Run] = []
        for piece in members:
            run = self._runs[piece]
            if runs and runs[-1][0] == run[0] and runs[-1][2] > run[1]:
                run = (run[0], runs.pop()[1], run[2])
            runs.append(run)
        return tuple(runs)

    def pieces_of(self, ink: Runs) -> list[int]:
        """Return the pieces that lie mostly in `ink`, or else the one that it covers most."""
        shares = {
            piece: (min(past, run[2]) - max(first, run[1]) - 0.9) / (run[2] - run[1] - 0.9)
            for stroke, first, past in ink
            for piece, run in self._by_stroke[stroke]
            if first < run[2] and past > run[1]
        }
        return sorted(piece for piece, share in shares.items() if share > 0.5) or [
            max(shares, key=shares.__getitem__)
        ]

    @cached_property
    def _by_stroke(self) -> dict[int, list[tuple[int, Run]]]:
        pieces: dict[int, list[tuple[int, Run]]] = {}
        for piece, run in enumerate(self._runs):
            pieces.setdefault(run[0], []).append((piece, run))
        return pieces


def _middle_of(source: np.ndarray, point: int) -> int:
    """Return the middle one of the trace points that are nearest to the caller's `point`."""
    return min(int(source.searchsorted(point) + source.searchsorted(point, "right")) // 2, len(source) - 1)
