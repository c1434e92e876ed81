"""Distorted copies of real sketches. They show the near misses that a small set hides."""

import numpy as np

from training.corpus import Json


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
