"""Checks that a sketch from a file, or under a new domain, holds together at every step of its history."""

import re
from collections.abc import Mapping
from itertools import chain

from fastsketch.diagram import SymbolKind
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Runs, Stroke
from fastsketch.live.log import Log
from fastsketch.live.state import Patch, State
from fastsketch.parse.stages import Findings

_ID = re.compile(r"[A-Za-z][\w-]{0,63}", re.ASCII)
_MOST_IDS = 2**31


def apply_checked(state: State, patch: Patch) -> None:
    state.apply(patch)
    state.check_size()
    strokes = state.page.strokes
    numbers = [patch.next_stroke, *patch.strokes, *patch.decisions]
    if min(numbers) < 0 or max(numbers) >= _MOST_IDS or max(strokes, default=-1) >= patch.next_stroke:
        raise InkError("its strokes are misnumbered")
    decisions = [*filter(None, patch.decisions.values()), *state.page.decisions_on(patch.strokes).values()]
    if not all(decision.ink and _lies_on(decision.ink, strokes) for decision in decisions):
        raise InkError("a decision is about ink that is not there")
    for id, tag in (patch.tags | state.tags_on(patch.strokes)).items():
        link = tag and (tag.connector or tag.block)
        is_own = not link or (tag and (link.id, link.ink) == (id, tag.ink))
        if tag and not (_ID.fullmatch(id) and _lies_on(tag.ink, strokes) and is_own):
            raise InkError(f"item {id!r} is on ink that is not there")


def check_history(state: State, log: Log, scratch: State) -> None:
    scratch.apply(state.values_for())
    for steps in (log.done, log.undone):
        scratch.settle()
        for step in reversed(steps):
            apply_checked(scratch, step.patch)
        scratch.roll_back()


def check_labels(state: State, log: Log, name: str, kinds: Mapping[str, SymbolKind]) -> None:
    for source in (state.values_for(), *(step.patch for step in chain(log.done, log.undone))):
        for thing in chain(source.decisions.values(), source.lessons.values()):
            if thing and thing.label is not None and thing.label not in kinds:
                raise InkError(f"the sketch uses the symbol {thing.label!r}, which {name} lacks")


def is_sound(findings: Findings, strokes: Mapping[int, Stroke], kinds: Mapping[str, SymbolKind]) -> bool:
    """Tell whether saved findings fit the ink and the domain, and hold nothing that a parser never writes."""
    items = [*findings.symbols, *findings.connectors, *findings.wires, *findings.text]
    ends = {end for link in findings.connectors for end in (link.source, link.target)}
    words = [wire.net for wire in findings.wires]
    words += [
        word or "" for symbol in findings.symbols for word in (symbol.name, symbol.variant, *symbol.nets)
    ]
    return (
        all(item.ink and _lies_on(item.ink, strokes) and _ID.fullmatch(item.id) for item in items)  # type: ignore[attr-defined]
        and all(_lies_on(ink, strokes) for ink in (findings.leftover, *(d.ink for d in findings.doubts)))
        and all(symbol.label in kinds for symbol in findings.symbols)
        and all(len(s.pins) == len(s.nets) == len(kinds[s.label].pins) for s in findings.symbols)
        and ends <= {None, *(symbol.id for symbol in findings.symbols)}
        and "".join(words).isprintable()
    )


def _lies_on(runs: Runs, strokes: Mapping[int, Stroke]) -> bool:
    return all(id in strokes and 0 <= first < past <= len(strokes[id]) for id, first, past in runs)
