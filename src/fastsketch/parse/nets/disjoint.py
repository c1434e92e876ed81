"""Nets as disjoint sets of nodes: first the wires, then the pins."""

from collections.abc import Sequence

from fastsketch.parse.nets.pins import Pin


class Nets:
    """Disjoint sets of nodes that know which symbols they touch."""

    def __init__(self, wires: int, pins: Sequence[Pin]) -> None:
        self._parent = list(range(wires + len(pins)))
        self._symbols: list[set[int]] = [*(set() for _ in range(wires)), *({pin.symbol} for pin in pins)]
        self.guesses: list[tuple[int, int]] = []
        """The joins that rest on a wide gap."""

    def find(self, node: int) -> int:
        parent = self._parent
        while parent[node] != node:
            parent[node] = node = parent[parent[node]]
        return node

    def symbols(self, node: int) -> set[int]:
        return self._symbols[self.find(node)]

    def join(self, a: int, b: int, may_short: bool = False) -> bool:
        """Return whether the two are now one net."""
        a, b = self.find(a), self.find(b)
        if a != b:
            if not may_short and not self._symbols[a].isdisjoint(self._symbols[b]):
                return False
            if len(self._symbols[a]) < len(self._symbols[b]):
                a, b = b, a
            self._parent[b] = a
            self._symbols[a] |= self._symbols[b]
        return True
