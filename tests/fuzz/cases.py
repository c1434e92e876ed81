"""One fuzz case for each public way into compiled code. Each makes its input from a seeded generator.

Any exception or NumPy warning is a finding. A case lets `InkError` pass only where its input may be bad.
"""

import warnings
from contextlib import suppress
from unittest.mock import patch

import numpy as np

import fastsketch
from fastsketch import InkError, kernels
from fastsketch.domains.domain import built_in_names, resolve
from fastsketch.parse.taught import training
from fastsketch.parse.taught.scenes import make_scenes
from tests.fuzz import ink
from tests.fuzz.ink import maybe_spoilt, pick


def single_kernels(rng):
    a, b = (maybe_spoilt(rng, xy) for xy in ink.moved(rng, [ink.points(rng), ink.points(rng)]))
    with suppress(InkError):
        line, arc, box = kernels.fit_line(a), kernels.fit_arc(a), kernels.oriented_box(a)
        fields = (
            *line.point,
            *line.direction,
            line.rms,
            *arc.center,
            arc.rms,
            *box.center,
            *box.size,
            box.angle,
        )
        assert np.isfinite(fields).all()
        assert arc.radius >= 0
        assert 0 <= kernels.chamfer(a, b) < np.inf
        match = kernels.match_shapes(a[:150], b[:150], pick(rng, [1e-300, 0.25, 1000]))
        assert np.isfinite([match.cost, *match.distances]).all()
    for xyt in ink.page(rng)[:3]:
        with suppress(InkError):
            cuts = kernels.segment_points(maybe_spoilt(rng, xyt), pick(rng, [None, None, *ink.SCALES]))
            assert (np.diff(cuts) > 0).all()


def batch_kernels(rng):
    items = ink.moved(rng, [ink.points(rng)[: pick(rng, [2, 3, 20, 100])] for _ in range(rng.integers(20))])
    ragged = [maybe_spoilt(rng, array) for array in kernels.ragged(xy for xy in items if len(xy))]
    threads = pick(rng, [1, 1, 3])
    for name in ("fit_line", "fit_arc", "oriented_box", "segment_points", "chamfer", "match_shapes"):
        with suppress(InkError):
            arguments = ragged * (2 if name in ("chamfer", "match_shapes") else 1)
            getattr(kernels, f"{name}_batch")(*arguments, threads=threads)
    with suppress(InkError):
        sweep = kernels.sweep_candidates(*ragged, pick(rng, [2, 14, 64]), all_windows=rng.random() < 0.5)
        assert np.isfinite(sweep.density).all()
        kernels.sweep_candidates_batch(*ragged, np.sort(rng.integers(0, 9, 3)), threads=threads)


def any_domain(rng):
    domain = resolve(pick(rng, built_in_names()))
    method = pick(rng, [None, None, *domain.methods])
    return domain.using(method) if method else domain


def interpret(rng):
    diagram = fastsketch.interpret(ink.page(rng), any_domain(rng))
    diagram.to_dict()
    diagram.export("svg")


def classify(rng):
    assert all(0 <= match.score <= 1 for match in fastsketch.classify(ink.page(rng), any_domain(rng)))


def read_text(rng):
    assert isinstance(fastsketch.read_text(ink.page(rng)), str)


def sketch(rng):
    live = fastsketch.Sketch(any_domain(rng))
    for stroke in ink.page(rng)[:8]:
        live.add_stroke(stroke)
        with suppress(InkError):
            pick(rng, [live.gesture, live.circle, live.strike, live.merge_segments, live.select])(
                ink.points(rng)
            )
        with suppress(InkError):
            live.erase_along(
                ink.points(rng), pick(rng, ink.SCALES)
            ) if rng.random() < 0.3 else live.beautify()
    live.undo()
    live.diagram.to_dict()


def teach(rng):
    examples = {label: [ink.page(rng)[:3] for _ in range(rng.integers(1, 4))] for label in "ab"}
    # The usual thousands of scenes run the same code as a few, and take minutes under the sanitizers.
    few = patch.object(training, "make_scenes", lambda *given: make_scenes(*given[:-1], 40))
    with few, suppress(InkError):
        domain = fastsketch.Domain.learn("fuzzed", examples)
        fastsketch.classify(ink.page(rng), domain)
        fastsketch.interpret(ink.page(rng), domain)


CASES = {
    case.__name__: (case, weight)
    for case, weight in (
        (single_kernels, 20),
        (batch_kernels, 5),
        (interpret, 1),
        (classify, 2),
        (read_text, 1),
        (sketch, 0.2),
        (teach, 0.03),
    )
}
"""Each case, and how often it runs for each of `--runs`: quick cases run more."""


def run(name, seed):
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        CASES[name][0](np.random.default_rng(seed))
