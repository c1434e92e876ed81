"""Automatic error correction (Gennari 2005, section 4.5). Each repair runs once, in the paper's order."""

import math
from collections.abc import Sequence

import numpy as np

from fastsketch.parse.gennari.reading import WIRE, Choice, Reading

_TRIES: Sequence[tuple[float, float]] = ((0, 0.5), (0.5, 0), (0, 1), (1, 0), (0.5, 0.5))
"""How much of the allowed stretch goes to the start and to the end of a segment, least first."""
_MOST_STRETCHED = 2000
"""Segments in a region. Each stretch looks at all of them, so beyond this the repairs do without."""


def find_missed_symbols(reading: Reading) -> None:
    """Look again in each long run of wire: with a lower threshold, then as lower-ranked classes."""
    params, windows = reading.params, reading.candidates.windows
    for first, past in reading.wire_runs():
        if past - first >= params.long_run:
            low, high = np.searchsorted(windows[:, 0], (first, past))
            rows = low + np.flatnonzero(windows[low:high, 1] <= past)
            if not reading.accept(rows, 0, params.lowered_threshold):
                for rank in range(1, min(params.ranks, len(reading.connections))):
                    if reading.accept(rows, rank, params.threshold):
                        break


def attach_loose_wires(reading: Reading) -> None:
    """Give a wire with under two connections to a symbol drawn next to it, or else lengthen it."""
    for k in range(len(reading.owners)):
        if reading.owners[k] != WIRE or len(places := reading.meetings.connections(k, k + 1)) >= 2:
            continue
        if not (_absorb(reading, k, k - 1) or _absorb(reading, k, k + 1)):
            tries = _TRIES
            if places:  # Only the free end may grow: the other would run on into what it already meets.
                start, end = (math.dist(places[0], point) for point in reading.segments.fitted[k, [0, -1]])
                tries = _TRIES[:4:2] if start < end else _TRIES[1:4:2]
            _stretch(reading, (k, k + 1), range(len(places) + 1, 100), tries, 1)


def fix_connection_counts(reading: Reading) -> None:
    """Give a symbol with the wrong number of connections another class, or else stretch one segment."""
    for index, symbol in enumerate(reading.symbols):
        window, wanted = symbol[:2], int(reading.connections[symbol.kind])
        found = len(reading.meetings.connections(*window))
        if found != wanted and not _rename(reading, index, found):
            _stretch(reading, window, range(wanted, wanted + 1), _TRIES, 1 if found < wanted else -1)


def _absorb(reading: Reading, wire: int, neighbour: int) -> bool:
    if not 0 <= neighbour < len(reading.owners) or (index := reading.owners[neighbour]) < 0:
        return False
    symbol = reading.symbols[index]
    grown = min(symbol.first, wire), max(symbol.past, wire + 1)
    if grown[1] - grown[0] > reading.longest:
        return False
    (before, after), (_, matches) = reading.rescore([symbol[:2], grown])
    kind = int(matches.argmax())
    if after[kind] >= before[symbol.kind]:
        reading.put(index, Choice(*grown, kind, matches))
    return reading.owners[wire] != WIRE


def _rename(reading: Reading, index: int, connections: int) -> bool:
    symbol = reading.symbols[index]
    ranked = np.argsort(-symbol.matches, kind="stable")[: reading.params.ranks]
    fitting = ranked[reading.connections[ranked] == connections].tolist()
    if fitting:
        (scores,), _ = reading.rescore([symbol[:2]])
        for kind in fitting:
            if scores[kind] >= scores[symbol.kind]:
                reading.put(index, symbol._replace(kind=kind))
                return True
    return False


def _stretch(
    reading: Reading, window: tuple[int, int], wanted: range, tries: Sequence[tuple[float, float]], sign: int
) -> None:
    """Lengthen or shorten each segment of a window in turn. Keep only a change that gives a wanted count."""
    most = reading.params.stretch * sign
    for k in range(*window) if len(reading.owners) <= _MOST_STRETCHED else ():
        for start, end in tries:
            reading.meetings.stretch(k, most * start, most * end)
            if len(reading.meetings.connections(*window)) in wanted:
                return
        reading.meetings.stretch(k, 0, 0)
