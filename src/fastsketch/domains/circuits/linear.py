"""A rough linear model of a circuit: enough to choose a time span and a band, and to see if it latches."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from fastsketch.domains.circuits.elements import Circuit

# Rough small-signal resistances of conducting junctions and channels, in ohms.
_OHMS = {"D": 25.0, "Q": 2500.0, "J": 1000.0, "M": 1000.0}
_MOST_UNKNOWNS = 600
"""Past this the eigenvalues would take longer than the simulation."""


def poles(circuit: Circuit) -> NDArray[np.complex128]:
    """Return the poles in radians a second; a circuit with no capacitor or inductor has none."""
    if not circuit.having("CL"):
        return np.zeros(0, complex)
    rate = _typical_rate(circuit)
    found = np.zeros(0, complex)
    if _is_small(circuit):
        # The roots of det(G + sC), shifted by a typical rate since G and C may each be singular.
        conductance, storage = _nodal_matrices(circuit)
        with suppress(np.linalg.LinAlgError):  # It has no solution, which its problems or ngspice will say.
            inverse = np.linalg.eigvals(np.linalg.solve(conductance + rate * storage, storage))
            found = rate - 1 / inverse[np.abs(inverse) * rate > 1e-7].astype(complex)
    found = found[np.abs(found) > 1e-8 * rate]
    return found if len(found) else np.array([-rate], complex)


def has_net_positive_feedback(circuit: Circuit) -> bool:
    """Whether real op-amps would run off to their rails, although ideal ones balance.

    Each output is driven in turn, at a very low and a very high frequency, to see what the inputs get.
    """
    is_amp = np.array([element.letter == "U" for element in circuit.having("LVEU")], bool)
    if not is_amp.any() or circuit.having("DQJM") or not _is_small(circuit):
        return False
    conductance, storage = _nodal_matrices(circuit)
    rows = len(conductance) - len(is_amp) + np.flatnonzero(is_amp)
    inputs = conductance[rows]
    conductance[rows] = conductance[:, rows].T
    for rate in _typical_rate(circuit) * np.array([1e-9, 1e6]):
        with suppress(np.linalg.LinAlgError):
            response = np.linalg.solve(conductance + rate * storage, np.eye(len(storage))[:, rows])
            if np.linalg.eigvals(inputs @ response).real.max() > 1e-4:
                return True
    return False


def _is_small(circuit: Circuit) -> bool:
    return len(circuit.nets) + len(circuit.having("LVEU")) <= _MOST_UNKNOWNS


def _typical_rate(circuit: Circuit) -> float:
    ohms = _typical([e.value for e in circuit.having("R")])
    return 1 / _typical([e.value * ohms if e.letter == "C" else e.value / ohms for e in circuit.having("CL")])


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
