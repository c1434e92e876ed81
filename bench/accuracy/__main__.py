"""Score a set, charge its errors to stages, and check the scores and doubts against the outcome.

python -m bench.accuracy circuits                                 the shipped model on the test split
python -m bench.accuracy circuits --folds 'fold{}.npz' --shaken 6 --sheet failures.png    on distorted copies
python -m bench.accuracy flowcharts --folds 'fold{}.npz' --ends 'ends{}.npz'       cross-validation by writer
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import fastsketch
from bench.accuracy.blame import STAGES, faults
from bench.accuracy.shaking import shaken, with_gaps
from bench.accuracy.wrong_truth import WRONG_TRUTH
from fastsketch.domains.domain import resolve
from fastsketch.parse.connectors import EndScorer
from training.corpus import FOLDS, Json, fold_of, load, scorer, strokes_of

_DOUBTS = (
    "unsure-symbol",
    "unsure-link",
    "unexplained-ink",
    "guessed-polarity",
    "loose-end",
    "open-pin",
    "shorted-part",
)


def with_intervals(judged: list[Json]) -> str:
    """Return each figure with its 95% interval, from resampling the sketches."""
    cells, rng = [], np.random.default_rng(0)
    for name in dict.fromkeys(name for figures in judged for name in figures):
        counts = np.array([figures[name] for figures in judged if name in figures], float)
        if counts[:, 1].sum():
            right, total = counts[rng.integers(len(counts), size=(1000, len(counts)))].sum(axis=1).T
            low, high = np.percentile(100 * right / np.maximum(total, 1), [2.5, 97.5])
            cells.append(
                f"{name} {100 * counts[:, 0].sum() / counts[:, 1].sum():.1f} ({low:.1f} to {high:.1f})"
            )
    return ", ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=scorer().DOMAIN_OF)
    parser.add_argument(
        "--folds", help="models trained with --fold, {} for the number; scores the train split"
    )
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--ends", help="models made by training.connectors, {} for the fold's number")
    parser.add_argument(
        "--shaken", type=int, metavar="N", help="score N distorted copies in place of each sketch"
    )
    parser.add_argument("--gaps", action="store_true", help="with --shaken, also make a circuit's wires miss")
    parser.add_argument("--options", type=json.loads, default={}, help="of the network method, as JSON")
    parser.add_argument("--sheet", type=Path, help="draw up to 24 failures in this picture")
    parser.add_argument("--writers", action="store_true", help="also give each writer's figures")
    args = parser.parse_args()

    judge, built_in = scorer(), resolve(scorer().DOMAIN_OF[args.set])
    models = [{"path": Path(args.folds.format(k))} if args.folds else {} for k in range(FOLDS)]
    domains = [built_in.using("network", **model, **args.options) for model in models]
    if args.ends:
        scorers = [EndScorer(Path(args.ends.format(k))) for k in range(FOLDS)]
        domains = [
            replace(domain, structure=partial(domain.structure, scorer=ends))
            for domain, ends in zip(domains, scorers, strict=True)
        ]
    sketches = [
        sketch for sketch in load(args.set, "train" if args.folds else args.split) if "symbols" in sketch
    ]
    if args.shaken:
        sketches = [
            shaken(with_gaps(sketch, seed) if args.gaps and sketch["symbols"] else sketch, seed)
            for sketch in sketches
            for seed in range(1, args.shaken + 1)
        ]
    judged, failures, scores, flagged = defaultdict(list), [], [], Counter()
    for truth in sketches:
        domain = domains[fold_of(truth) if args.folds else 0]
        found = fastsketch.interpret(strokes_of(truth), domain).to_dict()
        judged[truth["writer"]].append(judge.judge(truth, found))
        matched = judge.match(judge.Ink(truth), truth["symbols"], found["symbols"]).values()
        scores += [(symbol["score"], k in matched) for k, symbol in enumerate(found["symbols"])]
        charged = faults(truth, found, domain)
        doubted = {run[0] for p in found["problems"] if p["kind"] in _DOUBTS for run in p["ink"]}
        if charged:
            failures.append((truth, found, charged))
            outcome = "mislabelled" if truth["id"].partition("~")[0] in WRONG_TRUTH else "wrong"
            flagged[outcome, any(doubted & (fault.strokes or doubted) for fault in charged)] += 1
        else:
            flagged["right", any(p["kind"] in _DOUBTS[:5] for p in found["problems"])] += 1

    print(with_intervals([figures for own in judged.values() for figures in own]))
    for writer in sorted(judged) if args.writers else ():
        print(f"{writer}: {with_intervals(judged[writer])}")
    stages = Counter(fault.stage for _, _, charged in failures for fault in charged)
    print(
        "errors by stage:",
        ", ".join(f"{stage} {stages[stage]}" for stage in STAGES if stages[stage]) or "none",
    )
    for low, high in ((0, 0.6), (0.6, 0.85), (0.85, 0.95), (0.95, 1.01)):
        if band := [pair for pair in scores if low <= pair[0] < high]:
            print("scored {:.2f}: {:.0%} right, of {}".format(*np.mean(band, axis=0), len(band)))
    for outcome in ("wrong", "mislabelled", "right"):
        doubted, trusted = flagged[outcome, True], flagged[outcome, False]
        print(f"{outcome} diagrams with a doubt: {doubted} of {doubted + trusted}")
    if args.sheet and failures:
        from bench.accuracy.sheet import save_sheet

        save_sheet(failures[:24], args.sheet)


main()
