"""Print Tables 1 to 4 of Wu 2014, and the checks on real ink: `python -m bench.wu [1 3 4 real]`.

Everything but the generated rows needs the corpus (FASTSKETCH_SHARED). Figures are on its test split.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

import fastsketch
from fastsketch.diagram import Match
from fastsketch.domains.domain import resolve
from fastsketch.domains.shapes.recognition import DETECTOR, GRAPH, RECOGNISER
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.symbols.idm import Batch
from fastsketch.symbols.recogniser import Recogniser
from fastsketch.symbols.scorer import Scorer
from fastsketch.symbols.two_stage import IdmRecogniser, TwoStageRecogniser
from training import corpus
from training.edits import NONE, events
from training.hand import Hand
from training.lone_ink import Ink, flowchart_items, real

Samples = list[tuple[str, Ink]]
SEED = 2014
"""No model was trained on hands from this seed."""
BOXES, ROUND, TRIANGLES = ("rectangle", "square"), ("ellipse", "circle"), ("triangle", "right-triangle")
SHARED_CLASSES = {
    "hhreco": {name: (name,) for name in ("cube", "hexagon", "parallelogram", "pentagon", "trapezoid")}
    | {"cylinder": ("can",), "ellipse": ROUND, "square": BOXES, "triangle": TRIANGLES},
    "drawn-shapes": {name: (name,) for name in ("circle", "diamond", "rectangle", "square")}
    | {"oval": ("ellipse",), "triangle": TRIANGLES},
}


def show(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for row in rows:
        print(
            "|",
            " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row),
            "|",
            flush=True,
        )


def percent(hits: Iterable[object]) -> float:
    return 100 * float(np.mean([bool(hit) for hit in hits]))


def by_label(samples: Samples, most: int | None = None) -> dict[str, list[Ink]]:
    examples = defaultdict(list)
    for label, ink in samples:
        examples[label].append(ink)
    return {
        label: inks[:: max(len(inks) // (most or len(inks)), 1)][:most] for label, inks in examples.items()
    }


def first_answers(classify: Callable[[Ink], list[Match]], samples: Samples) -> list[str | None]:
    return [next((match.label for match in classify(ink)), None) for _, ink in samples]


def upright_drawings(count: int, rng: np.random.Generator) -> Samples:
    """Each shape as the stencil shows it, at any proportions, by `count` new hands."""
    return [
        (label, Hand.random(rng).draw(way.draw(way.sample(rng)), rng))
        for label, outline in STENCIL.outlines.items()
        for way in [replace(outline, turns="upright", mirrors=False)] * count
    ]


def lone_symbols() -> None:
    rng = np.random.default_rng(SEED)
    train, test = by_label(upright_drawings(25, rng)), upright_drawings(15, rng)
    real_train, real_test = by_label(real("hhreco")), real("hhreco", "test")
    methods: dict[str, Callable[..., Scorer]] = {
        "IDM": lambda examples, _: IdmRecogniser(examples, rotation=True),
        "IDM without rotation": lambda examples, _: IdmRecogniser(examples),
        "Two-stage": lambda examples, graph: TwoStageRecogniser(examples, graph, rotation=True),
        "Two-stage without rotation": TwoStageRecogniser,
        "Taught (`Domain.learn`)": lambda examples, _: Recogniser.learn(examples),
        "Built-in `shapes`": lambda _, graph: graph and RECOGNISER,
    }

    def rows() -> Iterable[Sequence[object]]:
        for name, make in methods.items():
            scorer, on_real = make(train, GRAPH), make(real_train, None)
            start = time.process_time()
            answers = first_answers(scorer, test)
            milliseconds = 1e3 * (time.process_time() - start) / len(test)
            hits = [
                (STENCIL[label].family, label == answer)
                for (label, _), answer in zip(test, answers, strict=True)
            ]
            families = [
                percent(hit for family, hit in hits if wanted in (family, None))
                for wanted in (None, "star", "rectangle")
            ]
            found = on_real and first_answers(on_real, real_test)
            hhreco = (
                percent(a == label for a, (label, _) in zip(found, real_test, strict=True))
                if found
                else "below"
            )
            yield name, *families, hhreco, milliseconds

    heads = [
        "Method",
        "All shapes (generated)",
        "Stars (generated)",
        "Rectangles (generated)",
        "`hhreco` (real)",
        "ms",
    ]
    show("Tables 1 and 2: lone symbols named rightly, %", heads, rows())


def formal_edits() -> None:
    words = [ink for _, ink in real("words", "test")]
    tests = list(islice(events(STENCIL, GRAPH, words, np.random.default_rng(SEED)), 1200))
    together = RECOGNISER.scores(Batch.of_symbols([event.old + event.new for event in tests])).argmax(axis=1)
    rows = [
        [
            "Old and new ink together",
            percent(RECOGNISER.labels[k] == e.label for k, e in zip(together, tests, strict=True)),
            "",
            "",
        ]
    ]
    published = replace(DETECTOR, off_graph=0.0, fit_weight=0.0)
    for name, detector in (("Detector, by the paper's equations alone", published), ("Detector", DETECTOR)):
        pairs = [(event, detector(event.was, event.old, event.new)) for event in tests]
        rows.append([
            name,
            percent((edit.label if edit else event.was) == event.label for event, edit in pairs),
            percent((edit.mode if edit else NONE) == event.mode for event, edit in pairs),
            percent(edit for event, edit in pairs if event.mode == NONE),
        ])  # fmt: skip
    heads = ["Method", "Right shape", "Right mode", "Non-edits taken for edits"]
    show("Table 3: 1,200 generated edits of formal shapes, a quarter of them no edit, %", heads, rows)


def edited_flowcharts() -> None:
    flowcharts, judge = resolve("flowcharts"), corpus.scorer()
    examples = by_label([item for item in flowchart_items() if item[0] in flowcharts.kinds], 60)
    paper = flowcharts.using("wu", examples=examples, background=None)
    domains = {
        "GreedyBackward": replace(paper, locator=replace(paper.locator, selection="greedy-backward")),
        "No edit handling": replace(paper, locator=replace(paper.locator, editing=False)),
        "Edit handling": paper,
        "Default `flowcharts` network": flowcharts,
    }
    sketches = corpus.load("edited-flowcharts", "test")

    def row(name: str) -> Sequence[object]:
        found = (
            fastsketch.interpret(corpus.strokes_of(sketch), domains[name]).to_dict() for sketch in sketches
        )
        figures = judge.percentages(map(judge.judge, sketches, found))
        return name, float(figures["strokes"]), float(figures["symbols"])

    show(
        "Table 4: real flowcharts with generated edits, %",
        ["Method", "`strokes`", "`symbols`"],
        map(row, domains),
    )


def real_ink() -> None:
    rows: list[Sequence[object]] = []
    for name, right in SHARED_CLASSES.items():
        samples = [sample for sample in real(name, "test") if sample[0] in right]
        pairs = list(
            zip((right[label] for label, _ in samples), first_answers(RECOGNISER, samples), strict=True)
        )
        rows.append(
            [f"`{name}`: named rightly", len(pairs), percent(answer in wanted for wanted, answer in pairs)]
        )
    twins = {label: family for family in (BOXES, ROUND) for label in family}
    either = percent(answer in twins.get(wanted[0], wanted) for wanted, answer in pairs)
    rows.append(["The same, with a square as a rectangle and a circle as an ellipse", len(pairs), either])
    for name in ("quickdraw-doodles", "words"):
        samples = real(name, "test")
        rows.append(
            [f"`{name}`: a shape by `classify`", len(samples), percent(first_answers(RECOGNISER, samples))]
        )
        found = (fastsketch.interpret(ink, "shapes").symbols for _, ink in samples)
        rows.append([f"`{name}`: some part a shape by `interpret`", len(samples), percent(found)])
    show("The built-in `shapes` domain on real ink", ["Check", "Drawings", "%"], rows)


def main() -> None:
    tables = {"1": lone_symbols, "3": formal_edits, "4": edited_flowcharts, "real": real_ink}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"some of {', '.join(tables)}; 1 also holds Table 2")
    for name in parser.parse_args().tables or tables:
        tables[name]()


if __name__ == "__main__":
    main()
