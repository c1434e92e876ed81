"""Giving and changing the ids in a region's findings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fastsketch.ink.strokes import Run, Runs
from fastsketch.parse.stages import Findings


def steady_ids(inks: Sequence[Runs]) -> list[str]:
    """Name each part of a wired diagram after a stroke and its turn in that stroke.

    Where a part ends and its wire begins shifts a little with every other stroke, so neither a point's index
    nor a short lead may count.
    """
    ids, turn, previous = [""] * len(inks), 0, -1
    for (stroke, _, _), index in sorted(zip(map(_main_run, inks), range(len(inks)), strict=True)):
        turn, previous = turn + 1 if stroke == previous else 0, stroke
        ids[index] = f"s{stroke}_{turn}" if turn else f"s{stroke}"
    return ids


def _main_run(ink: Runs) -> Run:
    longest = max([past - first for _, first, past in ink])
    return min([run for run in ink if 2 * (run[2] - run[1]) >= longest])


def renamed(findings: Findings, names: Mapping[str, str | None]) -> Findings:
    """Change ids and the references to them; None stands for an item that is gone."""
    if not names:
        return findings

    def rename(items: tuple[Any, ...], *fields: str) -> tuple[Any, ...]:
        changes = (
            {f: names[getattr(item, f)] for f in fields if getattr(item, f) in names} for item in items
        )
        return tuple(replace(item, **new) if new else item for item, new in zip(items, changes, strict=True))

    doubts = tuple(d for d in findings.doubts if d.subject is None or names.get(d.subject, d.subject))
    return Findings(
        rename(findings.symbols, "id"),
        rename(findings.connectors, "id", "source", "target"),
        rename(findings.wires, "id"),
        rename(findings.text, "id", "owner"),
        findings.leftover,
        rename(doubts, "subject"),
    )
