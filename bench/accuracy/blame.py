"""Charge each error to the first stage that failed, as Gennari 2005's Table 4 does."""

from typing import NamedTuple

from fastsketch.domains.domain import Domain
from fastsketch.parse.network import candidates
from fastsketch.parse.network.regions import CutRegion
from fastsketch.parse.stages import Region
from training.corpus import Json, scorer, strokes_of

STAGES = ("segments", "candidates", "label", "selection", "pins", "polarity", "nets", "edges")


class Fault(NamedTuple):
    stage: str
    what: str
    strokes: frozenset[int]
    """The strokes at fault; empty if they cannot be told."""


def faults(truth: Json, found: Json, domain: Domain) -> list[Fault]:
    judge = scorer()
    ink, symbols = judge.Ink(truth), truth["symbols"]
    matched = judge.match(ink, symbols, found["symbols"])
    spare = [symbol for k, symbol in enumerate(found["symbols"]) if k not in matched.values()]
    charged = []
    for symbol in (symbol for k, symbol in enumerate(symbols) if k not in matched):
        rivals = [other for other in spare if ink.overlap(symbol, other) > 0.2]
        spare = [other for other in spare if other not in rivals]
        named = [other["label"] for other in rivals if ink.overlap(symbol, other) >= judge.MIN_OVERLAP]
        stage = "label" if named else _lost_at(truth, symbol, domain)
        what = f"{symbol['label']} as {', '.join(other['label'] for other in rivals) or 'nothing'}"
        charged.append(Fault(stage, what, _strokes([symbol, *rivals])))
    charged += [Fault("selection", f"extra {symbol['label']}", _strokes([symbol])) for symbol in spare]
    figures = judge.judge(truth, found)
    if charged or figures.get("netlists", figures.get("graphs", (True,)))[0]:
        return charged
    if "connectors" in truth:
        index = {found["symbols"][j]["id"]: i for i, j in matched.items()}
        ours = {(index.get(c["source"]), index.get(c["target"])): c for c in found["connectors"]}
        theirs = {(c["source"], c["target"]): c for c in truth["connectors"]}
        wrong = [(ours | theirs)[ends] for ends in ours.keys() ^ theirs.keys()]
        return [Fault("edges", f"{len(wrong) or 'twin'} edges", _strokes(wrong))]
    nets = [found["symbols"][matched[k]]["nets"] for k in range(len(symbols))]
    plain = [{"label": "resistor" if len(s["nets"]) < 3 else "", "oriented": False} for s in symbols]
    ours, theirs = judge.wiring(plain, nets), judge.wiring(plain, [symbol["nets"] for symbol in symbols])
    if ours == theirs:
        ours, theirs = (
            judge.wiring(symbols, nets),
            judge.wiring(symbols, [symbol["nets"] for symbol in symbols]),
        )
        stage = "polarity"
    else:
        stage = "pins" if any(len(net) == 1 for net in ours - theirs) else "nets"
    moved = {
        pin
        for net in ours - theirs
        for pin in net
        if any(set(net) ^ set(o) == {pin} or len(net) == 1 for o in theirs)
    }
    parts = [found["symbols"][matched[k]] for k in {k for net in ours - theirs for k, _ in net}]
    names = {net for part in parts for net in part["nets"]}
    wires = [wire for wire in found["wires"] if wire["net"] in names]
    return [Fault(stage, " ".join(symbols[k]["label"] for k, _ in moved), _strokes(parts + wires))]


def _strokes(items: list[Json]) -> frozenset[int]:
    return frozenset(run[0] for item in items for run in item.get("ink", ()))


def _lost_at(truth: Json, symbol: Json, domain: Domain) -> str:
    judge, model = scorer(), domain.locator.model
    ink, region = judge.Ink(truth), CutRegion(Region(dict(enumerate(strokes_of(truth)))), model.segments)

    def is_it(pieces: list[int]) -> bool:
        return ink.overlap(symbol, {"ink": region.runs(pieces)}) >= judge.MIN_OVERLAP

    if "ink" in symbol and not is_it(region.pieces_of(symbol["ink"])):
        return "segments"
    return (
        "selection"
        if any(map(is_it, candidates.propose(region.graph, model.votes(region.graph))))
        else "candidates"
    )
