"""Distorted copies of real sketches. They show the near misses that a small set hides."""

import numpy as np

from training.corpus import Json
from training.diagrams.drawing import bounds
from training.diagrams.real_circuits import labelled


def shaken(sketch: Json, seed: int) -> Json:
    """Return the sketch bent, with each stroke a little amiss. A circuit with no writing is also turned."""
    rng = np.random.default_rng([seed, len(sketch["strokes"])])
    strokes = [np.array(stroke["x"]) + 1j * np.array(stroke["y"]) for stroke in sketch["strokes"]]
    reaches = [abs(stroke - stroke[0]).max() for stroke in strokes]
    unit, is_flowchart = np.median(reaches), "connectors" in sketch

    def scatter(spread: float) -> complex:
        return complex(*rng.normal(0, spread, 2))

    # A flowchart's typical stroke is a letter, far smaller than its shapes.
    pitch, longest = (0.15 / unit, 2 * unit) if is_flowchart else (0.5 / unit, unit)
    waves = [(scatter(pitch), rng.uniform(0, 7), scatter(0.04 * unit)) for _ in range(3)]
    skew, turn, mirror = scatter(0.04), np.exp(1j * rng.normal(0, 0.02)), False
    if is_flowchart:
        skew = skew.real
    elif "box" in sketch["symbols"][0]:
        skew, turn = 0, 1
    else:
        turn, mirror = turn * 1j ** rng.integers(4), rng.random() < 0.5
    moved = []
    for stroke, reach in zip(strokes, reaches, strict=True):
        z = stroke + scatter(0.03) * min(reach, longest)
        z = z + sum(push * np.sin((z * wave).real + phase) for wave, phase, push in waves)
        z = z + skew * z.conj()
        z = turn * (z.conj() if mirror else z)
        moved.append({"x": z.real, "y": z.imag})
    return sketch | {"strokes": moved, "id": f"{sketch['id']}~{seed}"}


def with_gaps(circuit: Json, seed: int) -> Json:
    """Return the circuit as a sloppier hand would wire it: each wire's ends fall short or run on."""
    rng, drawing, wire = np.random.default_rng(seed), labelled(circuit), len(circuit["symbols"])
    points, owners = np.concatenate(drawing.strokes), np.concatenate(drawing.owners)
    sizes = [bounds([points[owners == k]])[1] for k in np.unique(owners[owners < wire])]
    unit, moved = np.median([max(size.real, size.imag) for size in sizes]), []
    for stroke, own in zip(drawing.strokes, drawing.owners, strict=True):
        along, z = np.concatenate([[0], abs(np.diff(stroke)).cumsum()]), stroke.copy()
        for end, from_end in ((0, along), (-1, along[-1] - along)):
            if own[end] == wire and along[-1] > 0.3 * unit:
                heading = np.exp(1j * np.angle(stroke[end] - stroke[abs(from_end - 0.4 * unit).argmin()]))
                slip = unit * complex(
                    np.clip(0.11 * rng.standard_t(4) - 0.03, -0.6, 0.6), rng.normal(0, 0.06)
                )
                free = min(from_end[own != wire].min(initial=along[-1]), 2 * unit) + 1e-9
                z += heading * slip * min(1, 0.45 * free / abs(slip)) * np.clip(1 - from_end / free, 0, 1)
        moved.append({"x": z.real, "y": z.imag})
    return circuit | {"strokes": moved}
