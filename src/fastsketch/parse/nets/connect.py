"""From the groups of a wired diagram to its symbols, wires and nets."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from fastsketch.diagram import Match, Problem, Symbol, SymbolKind, Text, Wire, ink_id
from fastsketch.ink.strokes import Point, Run, joined
from fastsketch.ink.trace import STEPS_PER_UNIT
from fastsketch.parse import findings
from fastsketch.parse.naming import steady_ids
from fastsketch.parse.nets.joining import join
from fastsketch.parse.nets.junctions import JunctionScorer, junction_graph
from fastsketch.parse.nets.wiring import SPECK, Wiring, lay_out
from fastsketch.parse.stages import LINE, MARK, WRITING, Findings, Group, Region

JUNCTION_SCORER = JunctionScorer(Path(__file__).with_name("junctions.npz"))
Placer = Callable[[str, Point, tuple[Point, ...]], tuple[complex, bool]]
"""From a symbol's label, centre and pins to its own x axis, and whether it is mirrored."""
_SURE_ANYWHERE, _SURE_HALF_WIRED = 0.9, 0.7
_JOINED = "These are taken to be joined, although they may not meet."
_APART = "These are taken to be apart, although they may meet."


def connect_nets(
    region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind], place: Placer | None = None
) -> Findings:
    """Trace the nets. A doubtful symbol that then makes no sense in the circuit is given up."""
    found = _connect(region, groups, kinds, place)
    doubtful = [symbol for symbol in found.symbols if symbol.nets and _sureness(symbol) < _SURE_ANYWHERE]
    if not doubtful:
        return found
    on_net = Counter(net for symbol in found.symbols for net in set(symbol.nets))
    wired = {wire.net for wire in found.wires}
    instead = {symbol.ink: label for symbol in doubtful if (label := _more_likely(symbol, on_net, wired))}
    if not instead:
        return found
    revised = [
        Group(g.ink, (Match(instead[g.ink], 1.0), g.ranking[0])) if g.ink in instead else g for g in groups
    ]
    return _connect(region, revised, kinds, place)


def _sureness(symbol: Symbol) -> float:
    """Return the probability that this is a symbol of any kind."""
    return symbol.score + sum([match.score for match in symbol.alternatives])


def _more_likely(symbol: Symbol, on_net: Counter[str], wired: set[str]) -> str | None:
    """Return what a shorted, stranded or half-wired symbol is more likely to be, if anything."""
    if len(set(symbol.nets)) == 1 < len(symbol.nets):
        return LINE
    if all(on_net[net] == 1 for net in symbol.nets):
        return MARK if max(on_net.values()) > 1 else None
    has_bare_pin = any(on_net[net] == 1 and net not in wired for net in symbol.nets)
    return LINE if has_bare_pin and _sureness(symbol) < _SURE_HALF_WIRED else None


def _connect(
    region: Region, groups: Sequence[Group], kinds: Mapping[str, SymbolKind], place: Placer | None
) -> Findings:
    wiring = lay_out(region, groups, kinds)
    graph, symbol_of_pin = junction_graph(wiring), [pin.symbol for own in wiring.pins for pin in own]
    net_of, close_calls = join(len(wiring.wires), symbol_of_pin, graph.pairs, JUNCTION_SCORER(graph))
    wires, specks = _wires(wiring, net_of)
    names, nets_of_pins = {net: wire.net for net, wire in wires.items()}, iter(net_of[len(wiring.wires) :])
    symbols, doubts, ids = [], [], steady_ids([part.ink for part in wiring.parts])
    for id, part, box, pins in zip(ids, wiring.parts, wiring.boxes, wiring.pins, strict=True):
        on = [
            names.get(net) or names.setdefault(net, f"{ink_id('p', part.ink)}p{k}")
            for k, net in enumerate(islice(nets_of_pins, len(pins)))
        ]
        at = part.pins if len(part.pins) == len(pins) else tuple(wiring.traced.to_page(p.place) for p in pins)
        geometry = part.geometry or (
            findings.box_of(region, part.ink, *place(part.label, box.center, at)) if place else box
        )
        symbols.append(findings.as_symbol(id, part, geometry, at, tuple(on)))
        if part.certainty < findings.SURE and kinds[part.label].is_polar:
            message = f"Which way round this {part.label.replace('-', ' ')} goes is a guess."
            doubts.append(Problem("guessed-polarity", message, part.ink, id))
    if close_calls:
        inks = [*((run,) for run in wiring.runs), *(wiring.parts[k].ink for k in symbol_of_pin)]
        doubts += [
            Problem("unsure-link", _JOINED if made else _APART, joined(inks[a] + inks[b]))
            for a, b, made in close_calls
        ]
    return Findings(
        tuple(symbols),
        wires=tuple(wires.values()),
        text=tuple(Text(ink_id("t", group.ink), group.ink) for group in groups if group.label == WRITING),
        leftover=joined([*findings.leftover(wiring.groups), *specks]),
        doubts=(*findings.label_doubts(symbols, groups), *doubts),
    )


def _wires(wiring: Wiring, net_of: list[int]) -> tuple[dict[int, Wire], list[Run]]:
    """Return each net's ink, named after its first, which no other region holds; and the specks on no net."""
    real = {net for net, (a, b) in zip(net_of, wiring.wires, strict=False) if b - a >= SPECK * STEPS_PER_UNIT}
    real.update(net_of[len(wiring.wires) :])
    runs: dict[int, list[Run]] = {}
    for net, run in zip(net_of, wiring.runs, strict=False):
        runs.setdefault(net if net in real else -1, []).append(run)
    specks, wires, names = runs.pop(-1, []), {}, set()
    for net, ink in runs.items():
        name = ink_id("w", (ink[0],))
        names.add(name := name + "_" * (name in names))
        wires[net] = Wire(name, joined(ink), name)
    return wires, specks
