"""How often ink that is no diagram is given a symbol, on the test splits: `python -m bench.false_shapes`."""

import numpy as np

import fastsketch
from training.corpus import load, strokes_of

DOMAINS = ("flowcharts", "circuits")


def main() -> None:
    print("| Ink |", *(f"`{domain}` |" for domain in DOMAINS), "\n|---|---|---|")
    for name in ("words", "quickdraw-doodles"):
        inks = [strokes_of(sample) for sample in load(name, "test")]
        shares = [np.mean([bool(fastsketch.interpret(ink, d).symbols) for ink in inks]) for d in DOMAINS]
        print(f"| `{name}` |", *(f"{share:.1%} |" for share in shares))


if __name__ == "__main__":
    main()
