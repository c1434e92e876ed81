"""A page of ink, split into regions so that a change redoes only those that it can affect."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Diagram, Rules
from fastsketch.ink.index import StrokeIndex
from fastsketch.ink.strokes import Ink, Pen, Stroke
from fastsketch.kernels._regions import split, stroke_rows
from fastsketch.parse.stages import Decision, Findings, Region

_SORTED_FROM = 4096
"""The split is quick when neighbours come together, as in drawing order. Huge pages are sorted to be sure."""


class Parser(Rules, Protocol):
    def parse(self, region: Region) -> Findings: ...


class Parsed(NamedTuple):
    first_stroke: int
    region: Region
    findings: Findings


class _Boxes:
    """A row for each stroke (under its id) and decision (under `~key`), with a stamp that is never reused."""

    def __init__(self, names: list[int], rows: NDArray[np.float64]) -> None:
        self.names, self.rows = names, rows
        self.slots = dict(zip(names, range(len(names)), strict=True))
        self.stamps = np.arange(len(names), dtype=np.uint64)
        self._next_stamp = len(names)

    def put(self, name: int, row: NDArray[np.float64]) -> None:
        slot = self.slots.setdefault(name, len(self.names))
        if slot == len(self.names):
            self.names.append(name)
        if slot == len(self.rows):
            self.rows = np.concatenate([self.rows, np.empty((slot + 64, 5))])
            self.stamps = np.concatenate([self.stamps, np.empty(slot + 64, np.uint64)])
        self.rows[slot], self.stamps[slot] = row, self._next_stamp
        self._next_stamp += 1

    def remove(self, name: int) -> None:
        if (slot := self.slots.pop(name, None)) is None:
            return
        last = self.names.pop()
        if last != name:
            self.names[slot], self.slots[last] = last, slot
            self.rows[slot], self.stamps[slot] = self.rows[len(self.names)], self.stamps[len(self.names)]


class Page:
    """Strokes and decisions, and what they mean. The meaning depends on them alone, not on how they came.

    Stroke ids and decision keys are whole numbers from 0 that give their order. Read `strokes`, `pens` and
    `decisions` freely, and change them only through the methods.
    """

    def __init__(self, domain: Parser, ink: Iterable[Stroke] = ()) -> None:
        self.domain = domain
        self.strokes: dict[int, Stroke] = dict(enumerate(ink))
        self.pens: dict[int, Pen] = dict(ink.pens) if isinstance(ink, Ink) else {}
        self.decisions: dict[int, Decision] = {}
        inked = {id: stroke for id, stroke in self.strokes.items() if len(stroke)}
        self._boxes = _Boxes(list(inked), stroke_rows(list(inked.values())))
        self._decided: StrokeIndex[int] = StrokeIndex()
        self._parse: Callable[[Region], Findings] = domain.parse
        self._unboxed: set[int] = set()
        self._parsed: dict[int, Parsed] = {}
        self._is_stale = True

    def put(self, id: int, stroke: Stroke, pen: Pen | None = None) -> None:
        """Add a stroke, or replace the one with this id."""
        self.strokes[id], self._is_stale = stroke, True
        if pen is None:
            self.pens.pop(id, None)
        else:
            self.pens[id] = pen
        if len(stroke):
            self._boxes.put(id, stroke_rows([stroke])[0])
        else:
            self._boxes.remove(id)
        self._unboxed.update(self._decided.on([id]))

    def remove(self, id: int) -> None:
        """Take a stroke away. Revoke the decisions about it before the page is next parsed."""
        del self.strokes[id]
        self.pens.pop(id, None)
        self._boxes.remove(id)
        self._is_stale = True

    def decide(self, key: int, decision: Decision) -> None:
        """Add a decision, or replace the one with this key. It keeps all its ink in one region."""
        self.decisions[key], self._is_stale = decision, True
        self._decided.put(key, [run[0] for run in decision.ink])
        self._unboxed.add(key)

    def revoke(self, key: int) -> None:
        del self.decisions[key]
        self._decided.put(key, ())
        self._unboxed.discard(key)
        self._boxes.remove(~key)
        self._is_stale = True

    def parse_with(self, parse: Callable[[Region], Findings]) -> None:
        """Redo every region with `parse` from now on."""
        self._parse, self._parsed, self._is_stale = parse, {}, True

    def decisions_on(self, strokes: Iterable[int]) -> dict[int, Decision]:
        """Return the decisions about any of these strokes, by key and in order."""
        return {key: self.decisions[key] for key in sorted(self._decided.on(strokes))}

    def strokes_in(self, low: Iterable[float], high: Iterable[float]) -> list[int]:
        """Return the ids of the strokes whose boxes meet the box from `low` to `high`."""
        (x0, y0), (x1, y1), names = low, high, self._boxes.names
        left, top, right, bottom, _ = self._boxes.rows[: len(names)].T
        slots = np.flatnonzero((left <= x1) & (right >= x0) & (top <= y1) & (bottom >= y0))
        return sorted(names[slot] for slot in slots.tolist() if names[slot] >= 0)

    def parsed(self) -> dict[int, Parsed]:
        """Return each region with its findings, under a key that lasts as long as the region is unchanged."""
        if self._is_stale:
            row_keys, keys = self._split()
            known = self._parsed
            for key, region in self._regions(row_keys, [key for key in keys if key not in known]):
                known[key] = Parsed(next(iter(region.strokes)), region, self._parse(region))
            self._parsed, self._is_stale = {key: known[key] for key in keys}, False
        return self._parsed

    def diagram(self) -> Diagram:
        return assemble(self.domain, self, [parsed.findings for parsed in sorted(self.parsed().values())])

    def _split(self) -> tuple[NDArray[np.uint64], list[int]]:
        boxes = self._boxes
        for key in self._unboxed:
            held = boxes.rows[[boxes.slots[run[0]] for run in self.decisions[key].ink]]
            boxes.put(~key, np.concatenate([held[:, :2].min(axis=0), held[:, 2:4].max(axis=0), [0.0]]))
        self._unboxed.clear()
        rows, stamps = boxes.rows[: len(boxes.names)], boxes.stamps[: len(boxes.names)]
        if len(rows) < _SORTED_FROM:
            return split(rows, stamps)
        order = np.argsort(rows[:, np.argmax(np.ptp(rows[:: len(rows) // 64, :2], axis=0))])
        sorted_keys, keys = split(rows[order], stamps[order])
        row_keys = np.empty_like(sorted_keys)
        row_keys[order] = sorted_keys
        return row_keys, keys

    def _regions(self, row_keys: NDArray[np.uint64], wanted: list[int]) -> Iterable[tuple[int, Region]]:
        if not wanted:
            return
        members: dict[int, list[int]] = {key: [] for key in wanted}
        chosen = row_keys == wanted[0] if len(wanted) == 1 else np.isin(row_keys, np.array(wanted, np.uint64))
        for slot, key in zip(chosen.nonzero()[0].tolist(), row_keys[chosen].tolist(), strict=True):
            members[key].append(self._boxes.names[slot])
        for key, names in members.items():
            names.sort()
            strokes = {name: self.strokes[name] for name in names if name >= 0}
            decided = names[: len(names) - len(strokes)]
            yield key, Region(strokes, tuple(self.decisions[~name] for name in reversed(decided)))


def assemble(domain: Rules, page: Page, findings: list[Findings], **rest: Any) -> Diagram:
    """Join the findings of a page's regions into a diagram, which later changes to the page leave alone."""
    joined = [tuple(chain.from_iterable(part)) for part in zip(*findings, strict=True)]
    return Diagram(domain, page.strokes.copy(), *joined, pens=page.pens.copy(), **rest)  # type: ignore[arg-type, misc]
