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
        SymbolKind("battery", ("plus", "minus"), is_polar=True),
        SymbolKind("voltage-source", ("plus", "minus"), is_polar=True),
        SymbolKind("dependent-voltage-source", ("plus", "minus"), is_polar=True),
        SymbolKind("current-source", ("tail", "head"), is_polar=True),
        SymbolKind("dependent-current-source", ("tail", "head"), is_polar=True),
        SymbolKind("diode", ("anode", "cathode"), is_polar=True),
        SymbolKind("bjt", ("collector", "base", "emitter"), ("npn", "pnp"), is_polar=True),
        SymbolKind("fet", ("drain", "gate", "source"), ("n-jfet", "p-jfet", "n-mosfet", "p-mosfet")),
        SymbolKind("op-amp", ("plus input", "minus input", "output"), is_polar=True),
        SymbolKind("ground", ("ground",)),
    )
}
