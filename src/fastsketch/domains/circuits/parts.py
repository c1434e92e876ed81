"""The circuit labels, with their pins and variants. The first variant is the usual one."""

from fastsketch.diagram import SymbolKind

KINDS = {
    kind.label: kind
    for kind in (
        SymbolKind("resistor", ("a", "b"), ("zigzag", "box")),
        SymbolKind("capacitor", ("a", "b")),
        SymbolKind("inductor", ("a", "b")),
        SymbolKind("switch", ("a", "b"), ("open", "closed")),
        SymbolKind("ac-source", ("a", "b")),
        SymbolKind("battery", ("plus", "minus")),
        SymbolKind("voltage-source", ("plus", "minus")),
        SymbolKind("dependent-voltage-source", ("plus", "minus")),
        SymbolKind("current-source", ("tail", "head")),
        SymbolKind("dependent-current-source", ("tail", "head")),
        SymbolKind("diode", ("anode", "cathode")),
        SymbolKind("bjt", ("collector", "base", "emitter"), ("npn", "pnp")),
        SymbolKind("fet", ("drain", "gate", "source"), ("n-jfet", "p-jfet", "n-mosfet", "p-mosfet")),
        SymbolKind("op-amp", ("plus input", "minus input", "output")),
        SymbolKind("ground", ("ground",)),
    )
}
