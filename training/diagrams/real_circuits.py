"""Label every point of the corpus's circuits, work out their pins, and cut their parts out for reuse."""

from collections import Counter, defaultdict
from dataclasses import replace
from statistics import median

import numpy as np

from fastsketch.diagram import Match
from fastsketch.domains.circuits.definition import PIN_SLOTS
from fastsketch.domains.circuits.parts import KINDS
from fastsketch.ink.strokes import Run, Runs
from fastsketch.parse.nets import connect_nets
from fastsketch.parse.stages import LINE, MARK, WRITING, Group, Region
from training.corpus import Json, strokes_of
from training.diagrams.circuit_parts import Part
from training.diagrams.drawing import Drawing, Item, Path, as_path, bounds

_OTHER_INK = (Item((LINE,), whole=False), Item((LINE, MARK), whole=False), Item((MARK, WRITING), whole=False))


def runs_of(drawing: Drawing, item: int) -> Runs:
    runs: list[Run] = []
    for stroke, owners in enumerate(drawing.owners):
        edges = np.flatnonzero(np.diff(owners == item, prepend=False, append=False)).tolist()
        runs += [(stroke, first, past) for first, past in zip(edges[::2], edges[1::2], strict=True)]
    return tuple(runs)


def _inside(points: Path, box: list[float], margin: float = 0.03) -> np.ndarray:
    x0, y0, x1, y1 = box
    pad = margin * max(x1 - x0, y1 - y0)
    return (
        (points.real >= x0 - pad)
        & (points.real <= x1 + pad)
        & (points.imag >= y0 - pad)
        & (points.imag <= y1 + pad)
    )


def _label_by_boxes(drawing: Drawing, sketch: Json) -> None:
    """Ink outside every box is wire if it is long and touches the circuit; else it is left open."""
    symbols, wire = sketch["symbols"], len(sketch["symbols"])
    size = median(max(np.ptp(np.reshape(symbol["box"], (2, 2)), axis=0)) for symbol in symbols)
    texts = [(text["box"], drawing.item(Item((WRITING,)))) for text in sketch["text"]]
    for stroke, owners in zip(drawing.strokes, drawing.owners, strict=True):
        owners[:] = wire + 2
        for index, symbol in enumerate(symbols):
            owners[_inside(stroke, symbol["box"])] = index
        for box, item in texts:
            if _inside(stroke, box, 0.06).mean() > 0.9:
                host = symbols[owners[0]] if (owners < wire).mean() > 0.8 and owners[0] < wire else None
                if not host or _inside(np.reshape(box, (2, 2)) @ [1, 1j], host["box"]).all():
                    owners[:] = item
    for _ in range(5):
        points, owners = np.concatenate(drawing.strokes), np.concatenate(drawing.owners)
        circuit = points[owners <= wire][::2]
        for stroke, own in zip(drawing.strokes, drawing.owners, strict=True):
            if (own == wire + 2).any():
                near, far = sorted(abs(stroke[[0, -1], None] - circuit).min(axis=1) / size)
                reach = abs(bounds([stroke])[1]) / size
                if (near < 0.15 and reach > 0.7) or (far < 0.3 and reach > 0.4) or (near < 0.4 and reach > 2):
                    own[own == wire + 2] = wire
    for stroke, own in zip(drawing.strokes, drawing.owners, strict=True):
        if abs(stroke[:, None] - circuit).min() < 0.2 * size or abs(bounds([stroke])[1]) > 1.5 * size:
            own[own == wire + 2] = wire + 1


def _part_twins(drawing: Drawing, item: int, ink: Runs) -> None:
    """The truth sometimes gives two far-apart parts as one. The second gets an item of its own."""
    lines = [drawing.strokes[stroke][first:past] for stroke, first, past in ink]
    size = max(abs(bounds([line])[1]) for line in lines)
    if abs(bounds(lines)[1]) > 2.6 * size:
        twin = drawing.item(drawing.items[item])
        for (stroke, first, past), line in zip(ink, lines, strict=True):
            if abs(line.mean() - lines[0].mean()) > 1.5 * size:
                drawing.owners[stroke][first:past] = twin


def labelled(sketch: Json) -> Drawing:
    """Return the sketch with an item for each symbol, in order, and then items for its other ink."""
    symbols = sketch["symbols"]
    drawing = Drawing(items=[*(Item((symbol["label"],)) for symbol in symbols), *_OTHER_INK])
    drawing.add(map(as_path, strokes_of(sketch)), len(symbols))
    if "box" in symbols[0]:
        _label_by_boxes(drawing, sketch)
    else:
        for item, ink in (
            *enumerate(symbol["ink"] for symbol in symbols),
            (len(symbols) + 1, sketch["ignore"]),
        ):
            for stroke, first, past in ink:
                drawing.owners[stroke][first:past] = item
        for item, symbol in enumerate(symbols):
            _part_twins(drawing, item, symbol["ink"])
    _add_pins(drawing, symbols)
    return drawing


def _add_pins(drawing: Drawing, symbols: list[Json]) -> None:
    """Pins are where wires end. The true netlist says which is which, where its nets can be told apart."""
    present = [k for k in range(len(symbols)) if runs_of(drawing, k)]
    groups = [Group(runs_of(drawing, k), (Match(symbols[k]["label"], 1.0),)) for k in present]
    others = [runs_of(drawing, k) for k in range(len(symbols) + 2, len(drawing.items))]
    groups += [Group(ink, (Match(MARK, 1.0),)) for ink in others if ink]
    found = connect_nets(Region(dict(enumerate(drawing.ink()))), groups, KINDS).symbols
    grounded = {symbol.nets[0] for symbol in found if symbol.label == "ground"}
    traced = {
        k: ["0" if net in grounded else net for net in s.nets] for k, s in zip(present, found, strict=True)
    }
    true_name = {
        on: net for net, on in _unique_nets({k: symbols[k].get("nets", []) for k in present}).items()
    }
    names = {net: true_name.get(on) for net, on in _unique_nets(traced).items()}
    for k, symbol in zip(present, found, strict=True):
        pins, wanted = [complex(*pin) for pin in symbol.pins], symbols[k].get("nets", [])
        named, oriented = [names.get(net) for net in traced[k]], False
        if wanted and len(set(wanted)) == len(pins) and set(named) == set(wanted):
            by_slot = sorted(zip(PIN_SLOTS[symbol.label], wanted, strict=True))
            pins = [pins[named.index(net)] for _, net in by_slot]
            oriented = KINDS[symbol.label].is_polar and symbols[k].get("oriented", True)
        elif len(pins) == 3:
            continue
        drawing.items[k] = replace(
            drawing.items[k], pins=tuple(pins * 2 if len(pins) == 1 else pins), oriented=oriented
        )


def _unique_nets(nets: dict[int, list[str]]) -> dict[str, tuple[int, ...]]:
    on: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for symbol, names in nets.items():
        for name in names:
            on[name] += (symbol,)
    counts = Counter(on.values())
    return {name: symbols for name, symbols in on.items() if counts[symbols] == 1}


def parts_of(drawing: Drawing) -> list[Part]:
    """Return the symbols whose pins are known, turned and scaled like generated parts."""
    inks = {
        k: [drawing.strokes[s][first:past] for s, first, past in runs_of(drawing, k) if past - first > 1]
        for k, item in enumerate(drawing.items)
        if item.pins
    }
    boxes = {k: bounds(ink) for k, ink in inks.items() if ink}
    parts = []
    for k, (center, size) in boxes.items():
        item, unit = drawing.items[k], median(max(extent.real, extent.imag) for _, extent in boxes.values())
        a, b, *odd = item.pins
        axis = (a + b) / 2 - odd[0] if odd else center - a if a == b else b - a
        square = 1j ** round(np.angle(axis) / (np.pi / 2))
        if abs(np.angle(axis / square)) < 0.5 and abs(axis) > 0.08 * unit:
            scale = square * np.sqrt(unit * max(size.real, size.imag))
            origin = (a + b) / 2
            pins = tuple((pin - origin) / scale for pin in item.pins)
            parts.append(
                Part(item.classes[0], [(line - origin) / scale for line in inks[k]], pins, item.oriented)
            )
    return parts
