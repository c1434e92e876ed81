"""Train a domain's graph network and shape scorer: first on generated ink, then with real ink as well.

python -m training.diagrams circuits                     rebuild the shipped model
python -m training.diagrams circuits --real-steps 0 -o base.npz      generated and openly licensed ink alone
python -m training.diagrams circuits --start base.npz --fold 0 -o fold0.npz      hold some writers out
"""

import argparse
from importlib import import_module
from pathlib import Path

import numpy as np
import torch

import fastsketch
from training.corpus import FOLDS, fold_of, load
from training.diagrams.drawing import Dice
from training.diagrams.loop import train
from training.diagrams.network import Network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("domain", choices=["circuits", "flowcharts"])
    parser.add_argument("-o", "--output", type=Path, help="default: the model in the package")
    parser.add_argument(
        "--start", type=Path, help="go on from this model, with no steps on generated ink alone"
    )
    parser.add_argument("--generated-steps", type=int)
    parser.add_argument("--real-steps", type=int)
    parser.add_argument("--fold", type=int, choices=range(FOLDS), help="leave out the writers of this fold")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    recipe = import_module(f"training.diagrams.{args.domain}")
    output = args.output or Path(fastsketch.__file__).parent / "domains" / args.domain / "network.npz"
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    network = Network(recipe.CLASSES, recipe.SEGMENTS, recipe.WIDTH, recipe.ROUNDS)
    if args.start:
        network.load(np.load(args.start))
    generated = args.generated_steps or (0 if args.start else recipe.STEPS[0])
    real = recipe.STEPS[1] if args.real_steps is None else args.real_steps
    sketches = [
        s for name in recipe.SETS for s in load(name, "train") if "symbols" in s and fold_of(s) != args.fold
    ]
    for phase, (steps, ink, rate) in enumerate(((generated, [], 0.004), (real, sketches, recipe.REAL_RATE))):
        if steps:
            dice = Dice(2 * args.seed + phase)
            train(
                network,
                recipe.source(dice, ink),
                dice,
                steps,
                rate,
                lambda: np.savez(output, **network.arrays()),
            )


main()
