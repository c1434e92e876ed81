"""Print the ablation of Gennari 2005's method, after its Table 5: `python -m bench.gennari [teaching]`.

It needs the corpus (FASTSKETCH_SHARED). Figures are on the test split, whose writers no model has seen.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import numpy as np

import fastsketch
from fastsketch.diagram import Geometry, Symbol
from fastsketch.domains.circuits.gennari import paper_method
from fastsketch.domains.domain import Domain, resolve
from fastsketch.domains.profile import Profile
from fastsketch.parse.gennari import GennariParams
from training import corpus
from training.gennari import definitions_from, symbols_of

Learner = Callable[[Domain, list[corpus.Json]], Domain]
"""Given a domain and one writer's earlier sketches, corrected, returns the domain for their next."""
NO_REPAIRS = {"repair_wire_runs": False, "repair_loose_wires": False, "repair_connections": False}


def unchanged(domain: Domain, earlier: list[corpus.Json]) -> Domain:
    return domain


def by_statistics(domain: Domain, earlier: list[corpus.Json]) -> Domain:
    examples = [example for sketch in earlier for example in symbols_of(sketch)]
    return replace(domain, locator=domain.locator.learn(examples))


def by_profile(domain: Domain, earlier: list[corpus.Json]) -> Domain:
    profile = Profile()
    for sketch in earlier:
        for label, ink in symbols_of(sketch):
            profile.learn(domain, label, ink)
    return profile.adapt(domain)


def by_tuning(domain: Domain, earlier: list[corpus.Json]) -> Domain:
    """Tune once, to the writer's first four sketches."""
    if len(earlier) >= 4 and (key := earlier[0]["id"]) not in _tuned:
        profile = Profile()
        profile.tune(domain, [_corrected(sketch, domain) for sketch in earlier[:4]])
        _tuned[key] = profile.adapt(domain)
    return _tuned[earlier[0]["id"]] if len(earlier) >= 4 else domain


_tuned: dict[str, Domain] = {}


def _corrected(sketch: corpus.Json, domain: Domain) -> fastsketch.Diagram:
    anywhere = Geometry((0.0, 0.0), (0.0, 0.0))
    symbols = (Symbol("", s["label"], tuple(map(tuple, s["ink"])), anywhere) for s in sketch["symbols"])
    return fastsketch.Diagram(domain, dict(enumerate(corpus.strokes_of(sketch))), tuple(symbols))


def measure(domain: Domain, sketches: list[corpus.Json], learn: Learner = unchanged) -> list[float]:
    """Return symbols and precision in percent, extra symbols a sketch, and the median milliseconds."""
    score, earlier, judged, seconds = corpus.scorer(), defaultdict(list), [], []
    for sketch in sketches:
        current, strokes = learn(domain, earlier[sketch["writer"]]), corpus.strokes_of(sketch)
        start = time.process_time()
        symbols = fastsketch.interpret(strokes, current).symbols
        seconds.append(time.process_time() - start)
        found = [{"label": s.label, "ink": s.ink, "nets": s.nets} for s in symbols]
        judged.append(score.judge(sketch, {"symbols": found}))
        earlier[sketch["writer"]].append(sketch)
    figures = score.percentages(judged)
    extra = sum(found - right for right, found in (one["precision"] for one in judged)) / len(sketches)
    return [figures["symbols"], figures.get("precision", 0.0), extra, 1e3 * median(seconds)]


def row(name: str, figures: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


def ablation() -> None:
    sketches, default = corpus.load("circuits", "test"), resolve("circuits")
    paper, untuned = default.using("gennari"), GennariParams()
    definitions = definitions_from(corpus.load("circuits", "train"), untuned)
    as_given = replace(paper, locator=replace(paper_method(), definitions=definitions, params=untuned))
    print(
        "| Method | Symbols, % | Precision, % | Wrong or extra a circuit | Median ms |\n|---|--:|--:|--:|--:|"
    )
    for name, domain, learn in [
        ("The paper's method alone, no learning", paper, unchanged),
        ("With learning after each corrected circuit", paper, by_statistics),
        ("With thresholds tuned to each writer's first four circuits", paper, by_tuning),
        ("No error correction", default.using("gennari", **NO_REPAIRS), unchanged),
        ("Ink density locator alone", default.using("gennari", difference_locator=False), unchanged),
        ("Segment difference locator alone", default.using("gennari", density_locator=False), unchanged),
        ("Every window a candidate", default.using("gennari", every_window=True), unchanged),
        ("No feedback pass in the segmenter", default.using("gennari", feedback=False), unchanged),
        ("The thresholds of `GennariParams`, not chosen on circuits", as_given, unchanged),
        ("The default domain", default, unchanged),
        ("The default domain, with a profile of the corrected circuits", default, by_profile),
    ]:
        row(name, measure(domain, sketches, learn))


def teaching() -> None:
    score, (train, test) = (
        corpus.scorer(),
        (corpus.load("logic-circuits", split) for split in ("train", "test")),
    )
    print("| Domain and drawings | Symbols, % | Precision, % | Wrong or extra a drawing | Median ms |")
    print("|---|--:|--:|--:|--:|")
    domains, seconds = [], []
    for seed in range(3):
        start = time.process_time()
        domains.append(Domain.learn("gates", score.examples(train, 5, seed)).prepare())
        seconds.append(time.process_time() - start)
    for name, learn in (
        ("Seven logic symbols, on logic circuits", unchanged),
        ("The same, with a profile", by_profile),
    ):
        row(name, np.mean([measure(domain, test, learn) for domain in domains], axis=0).tolist())
    row(
        "The same, by the paper's method",
        np.mean([measure(d.using("gennari"), test) for d in domains], axis=0).tolist(),
    )
    gates = {label: inks for label, inks in score.examples(train, 5, 0).items() if label != "bubble"}
    circuits = corpus.load("circuits", "test")
    row("`circuits`, on circuits", measure(resolve("circuits"), circuits))
    row(
        "`circuits` with six gates added, on circuits",
        measure(Domain.learn("mixed", gates, base="circuits").prepare(), circuits),
    )
    print(f"\nTraining the finder for seven symbols takes {median(seconds):.1f} s of one core.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=["ablation", "teaching"], default="ablation")
    {"ablation": ablation, "teaching": teaching}[parser.parse_args().table]()
