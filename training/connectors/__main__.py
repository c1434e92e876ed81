"""Train the scorer that says what each end of a connector joins.

python -m training.connectors                         rebuild the shipped model
python -m training.connectors --open-only -o open.npz      generated and openly licensed ink alone
python -m training.connectors --fold 0 -o ends0.npz       hold some writers out
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from fastsketch.parse.connectors import END_SCORER
from training.connectors.examples import Examples, examples
from training.connectors.network import trained
from training.corpus import FOLDS, fold_of, load
from training.diagrams import flowcharts
from training.diagrams.drawing import Dice


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default=END_SCORER.path)
    parser.add_argument("--drawings", type=int, default=24_000)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--fold", type=int, choices=range(FOLDS), help="leave out the writers of this fold")
    parser.add_argument(
        "--open-only", action="store_true", help="use openly licensed and generated ink alone"
    )
    args = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(0)
    dice = Dice(0)
    real = [] if args.open_only else [s for s in load("flowcharts", "train") if fold_of(s) != args.fold]
    draw = flowcharts.source(dice, real)
    found = [own for _ in range(args.drawings) if (own := examples(draw(dice), dice))]
    np.savez(args.output, **trained(Examples(*map(np.concatenate, zip(*found, strict=True))), args.steps))


main()
