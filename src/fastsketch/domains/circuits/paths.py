"""Which nets are joined through which kinds of element. SPICE gives plausible nonsense if they are not."""

from collections.abc import Iterable

from fastsketch.domains.circuits.elements import Circuit, Element


class Islands:
    """Sets of nets that have been joined."""

    def __init__(self, joined: Iterable[Iterable[str]] = ()) -> None:
        self._parents: dict[str, str] = {}
        for nets in joined:
            self.join(*nets)

    def of(self, net: str) -> str:
        """Return the net that stands for this one's island."""
        while (parent := self._parents.get(net, net)) != net:
            self._parents[net] = self._parents.get(parent, parent)
            net = parent
        return net

    def join(self, *nets: str) -> bool:
        """Join the nets; return whether any of them were apart."""
        roots = [self.of(net) for net in nets]
        self._parents.update((root, roots[0]) for root in roots[1:] if root != roots[0])
        return len(set(roots)) > 1


def carrying_nets(element: Element, reference: str) -> tuple[str, ...]:
    """Return the nets between which the element's main current flows."""
    if element.letter == "U":
        return element.nets[2], reference
    return element.nets[::2] if element.letter == "M" else element.nets


def unheld_nets(circuit: Circuit, through_capacitors: bool, at_start: bool = False) -> list[str]:
    """Return the nets whose voltage nothing settles, as no path leads from them to the reference."""
    blocking = "IG" if through_capacitors else "IGC"
    islands = Islands(
        carrying_nets(element, circuit.reference)
        for element in circuit.elements
        if element.letter not in blocking and (element.letter != "S" or element.is_short(at_start))
    )
    return [net for net in circuit.nets if islands.of(net) != islands.of(circuit.reference)]


def loop_closers(circuit: Circuit, letters: str, at_start: bool = False) -> list[Element]:
    """Return the elements that close a loop made only of plain conductors and these kinds of element."""
    islands = Islands(element.nets for element in circuit.elements if element.is_short(at_start))
    return [e for e in circuit.having(letters) if not islands.join(*carrying_nets(e, circuit.reference))]


def without_negative_feedback(circuit: Circuit) -> list[tuple[Element, bool]]:
    """Return the op-amps that surely lack negative feedback, each with whether it has positive feedback."""
    amps = circuit.having("U")
    if not amps:
        return []
    sources = Islands(element.nets for element in circuit.having("V"))
    free = {net for net in circuit.nets if sources.of(net) != sources.of(circuit.reference)}
    free -= {amp.nets[2] for amp in amps}
    # A signal is a net and whether it has come through a part that may have inverted it.
    onward: dict[str, list[tuple[str, Element]]] = {net: [] for net in circuit.nets}
    for element in circuit.elements:
        targets = element.nets[2:] if element.letter == "U" else free.intersection(element.nets)
        for net in element.nets:
            onward[net] += [(target, element) for target in targets if target != net]
    found = []
    for amp in amps:
        plus, minus, output = amp.nets
        reached = frontier = {(output, False)}
        while frontier:
            frontier = {
                (target, inverted or len(element.nets) > 2)
                for net, inverted in frontier
                for target, element in onward[net]
                if target != output
            } - reached
            reached = reached | frontier
        if not reached & {(minus, False), (minus, True), (plus, True)}:
            found.append((amp, (plus, False) in reached))
    return found
