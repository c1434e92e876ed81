"""A circuit's natural frequencies, roughly: enough to choose how long to simulate it, and over what band."""

import numpy as np
from numpy.typing import NDArray

from fastsketch.domains.circuits.elements import Circuit

# Rough small-signal resistances of conducting junctions and channels, in ohms.
_OHMS = {"D": 25.0, "Q": 2500.0, "J": 1000.0, "M": 1000.0}
_MOST_UNKNOWNS = 600
"""Past this the eigenvalues would take longer than the simulation."""


def poles(circuit: Circuit) -> NDArray[np.complex128]:
    """Return the poles in radians a second; a circuit with no capacitor or inductor has none."""
    ohms = _typical([e.value for e in circuit.having("R")])
    stores = circuit.having("CL")
    if not stores:
        return np.zeros(0, complex)
    rate = 1 / _typical([e.value * ohms if e.letter == "C" else e.value / ohms for e in stores])
    found = np.zeros(0, complex)
    if len(circuit.nets) + len(circuit.having("LVEU")) <= _MOST_UNKNOWNS:
        # The roots of det(G + sC), shifted by a typical rate since G and C may each be singular.
        conductance, storage = _nodal_matrices(circuit)
        try:
            inverse = np.linalg.eigvals(np.linalg.solve(conductance + rate * storage, storage))
            found = rate - 1 / inverse[np.abs(inverse) * rate > 1e-7].astype(complex)
        except np.linalg.LinAlgError:
            pass  # The circuit has no solution, which its problems or the simulator will say.
    found = found[np.abs(found) > 1e-8 * rate]
    return found if len(found) else np.array([-rate], complex)


def _typical(values: list[float]) -> float:
    return float(np.exp(np.mean(np.log([value for value in values if value > 0] or [1.0]))))


def _nodal_matrices(circuit: Circuit) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    nets = {net: index for index, net in enumerate(dict.fromkeys([circuit.reference, *circuit.nets]))}
    branches = iter(range(len(nets), size := len(nets) + len(circuit.having("LVEU"))))
    conductance, storage = np.diag(np.full(size, 1e-15)), np.zeros((size, size))

    def across(plus: str, minus: str) -> NDArray[np.float64]:
        row = np.zeros(size)
        row[nets[plus]] += 1
        row[nets[minus]] -= 1
        return row

    def stamp(matrix: NDArray[np.float64], ends: tuple[str, ...], row: NDArray[np.float64]) -> None:
        matrix[nets[ends[0]]] += row
        matrix[nets[ends[1]]] -= row

    for element in circuit.elements:
        letter, ends = element.letter, element.nets
        ends = {"Q": ends[1:], "J": ends[::2], "M": ends[::2]}.get(letter, ends)
        sensed = element.value * across(*element.sensed_nets) if element.sensed_nets else np.zeros(size)
        if letter in "LVEU":
            branch = next(branches)
            conductance[:, branch] += across(ends[2], circuit.reference) if letter == "U" else across(*ends)
            conductance[branch] += across(*ends[:2]) - sensed
            storage[branch, branch] = -element.value if letter == "L" else 0
        elif letter == "C":
            stamp(storage, ends, element.value * across(*ends))
        elif letter == "G":
            stamp(conductance, ends, sensed)
        elif element.is_short() or letter in ("R", *_OHMS):
            stamp(
                conductance,
                ends,
                across(*ends) / (1e-4 if element.is_short() else _OHMS.get(letter, element.value)),
            )
    return conductance[1:, 1:], storage[1:, 1:]
