"""What the user is shown of a region: its findings under their ids, settled links and score threshold."""

from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from fastsketch.diagram import Connector, Symbol, Text, Wire
from fastsketch.ink.index import StrokeIndex
from fastsketch.ink.strokes import Runs, joined, without
from fastsketch.live.runs import share, strokes_of
from fastsketch.live.state import Kind, Tag
from fastsketch.parse.naming import renamed
from fastsketch.parse.page import Parsed
from fastsketch.parse.stages import Findings

Item = Symbol | Connector | Wire | Text
KINDS: dict[type, Kind] = {Symbol: "symbols", Connector: "connectors", Wire: "wires", Text: "text"}


class View(NamedTuple):
    parsed: Parsed
    findings: Findings
    items: dict[str, Item]
    typed: dict[str, str]


def view_of(parsed: Parsed, tags: Mapping[str, Tag], threshold: float) -> View:
    findings = parsed.findings
    if threshold:
        decided = [run for d in parsed.region.decisions if d.kind == "symbol" for run in d.ink]
        weak = [s for s in findings.symbols if s.score < threshold and share(s.ink, decided) < 0.5]
        findings = _dropped(findings, weak)
    if tags:
        findings = _with_links(renamed(findings, _names(findings, tags, parsed.region.strokes)), tags, parsed)
    items = _items(findings)
    typed = {id: tag.typed for id, tag in tags.items() if tag.typed is not None and id in items}
    return View(parsed, findings, items, typed)


def relinked(item: Item, rename: Callable[[str], str | None]) -> Item:
    """Return `item` with other ids for the items that it is attached to."""
    if isinstance(item, Connector):
        return replace(
            item, source=item.source and rename(item.source), target=item.target and rename(item.target)
        )
    return replace(item, owner=rename(item.owner)) if isinstance(item, Text) and item.owner else item


def _items(findings: Findings) -> dict[str, Item]:
    return {item.id: item for item in chain(*findings[:4])}  # type: ignore[attr-defined, misc]


def _dropped(findings: Findings, weak: list[Symbol]) -> Findings:
    if not weak:
        return findings
    gone = {symbol.id for symbol in weak}
    findings = findings._replace(
        symbols=tuple(symbol for symbol in findings.symbols if symbol.id not in gone),
        leftover=joined(chain(findings.leftover, *(symbol.ink for symbol in weak))),
    )
    return renamed(findings, dict.fromkeys(gone))


def _names(findings: Findings, tags: Mapping[str, Tag], strokes: Container[int]) -> dict[str, str | None]:
    """Give each tag's id to the item that best holds its ink, and keep other items off those ids."""
    items = _items(findings)
    exact = {(KINDS[type(item)], item.ink): id for id, item in items.items()}
    names: dict[str, str | None] = {}
    loose = []
    for id, tag in tags.items():
        holder = exact.pop((tag.kind, tag.ink), None)
        if holder:
            names[holder] = id
        elif tag.ink and tag.ink[0][0] in strokes:
            loose.append(id)
    if loose:
        index, pairs = _index({id: items[id] for id in exact.values()}), []
        for id in loose:
            tag = tags[id]
            for holder in index.on(strokes_of(tag.ink)):
                if KINDS[type(items[holder])] == tag.kind:
                    shares = share(tag.ink, items[holder].ink), share(items[holder].ink, tag.ink)
                    pairs += [(-sum(shares), id, holder)] if max(shares) >= 0.5 else []
        given = set()
        for _, id, holder in sorted(pairs):
            if id not in given and holder not in names:
                names[holder] = id
                given.add(id)
    for id in items.keys() & tags.keys() - names.keys():
        name = id
        while name in tags:
            name += "b"
        names[id] = name
    return {old: new for old, new in names.items() if old != new}


def _index(items: Mapping[str, Item]) -> StrokeIndex[str]:
    index: StrokeIndex[str] = StrokeIndex()
    for id, item in items.items():
        index.put(id, strokes_of(item.ink))
    return index


def _with_links(findings: Findings, tags: Mapping[str, Tag], parsed: Parsed) -> Findings:
    """Put the connectors and text blocks that are settled in place of what was found on their ink."""
    settled: dict[str, Connector | Text] = {
        id: link
        for id, tag in tags.items()
        if (link := tag.connector or tag.block) and tag.ink and tag.ink[0][0] in parsed.region.strokes
    }
    if not settled:
        return findings
    items = _items(findings)
    lost = [
        run
        for id, link in settled.items()
        if id not in items or items[id].ink != link.ink
        for run in link.ink
    ]
    found = {id: items.pop(id) for id in settled if id in items}
    gone: dict[str, None] = {}
    if lost:
        touched = strokes_of(lost)
        for id, item in list(items.items()):
            if not touched.isdisjoint(strokes_of(item.ink)):
                items[id] = replace(item, ink=without(item.ink, lost))
                if not items[id].ink:
                    gone[items.pop(id).id] = None
    present = items.keys() | settled.keys()
    for id, link in settled.items():
        items[id] = _merged(link, found.get(id), lost, present)
    kinds: list[Any] = [tuple(item for item in items.values() if type(item) is kind) for kind in KINDS]
    # A doubt about where a connector ends has no ground once both ends are settled.
    sure = {id for id, link in settled.items() if isinstance(link, Connector) and link.source and link.target}
    doubts = tuple(doubt for doubt in findings.doubts if doubt.subject not in sure)
    return renamed(Findings._make([*kinds, without(findings.leftover, lost), doubts]), gone)


def _merged(link: Connector | Text, found: Any, lost: list[tuple[int, int, int]], present: set[str]) -> Item:
    """The parser may add ink to a settled item, and fill in what it leaves open."""
    ink: Runs = (
        link.ink if not found or found.ink == link.ink else joined(link.ink + without(found.ink, lost))
    )
    if isinstance(link, Text):
        return replace(link, ink=ink, owner=link.owner if link.owner in present else found and found.owner)
    ends = [end if end in present else None for end in (link.source, link.target)]
    if found and None in ends:
        offered = [found.source, found.target]
        if (ends[0] and ends[0] == offered[1]) or (ends[1] and ends[1] == offered[0]):
            offered.reverse()
        ends = [own or other for own, other in zip(ends, offered, strict=True)]
    if ink is link.ink and ends == [link.source, link.target]:
        return link
    heads = link.heads if ink is link.ink else max(link.heads, found.heads)
    return replace(link, ink=ink, source=ends[0], target=ends[1], heads=heads)
