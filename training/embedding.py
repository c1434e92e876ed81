"""Train the embedding that taught recognisers start from: `python -m training.embedding`.

It learns to put drawings of one symbol together and drawings of different symbols apart, on real characters
and on thousands of invented symbols. It sees none of the sets that measure teaching.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

import fastsketch.symbols
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.symbols.embedding import STRETCH
from fastsketch.symbols.idm import Batch, group_features, turning
from fastsketch.symbols.variation import jolts
from training.hand import Hand
from training.lone_ink import Ink, formal, placed, real
from training.symbol_network import SymbolNetwork, train

DRAWINGS = 4
"""Of each symbol in a batch."""
SIBLINGS = 3
"""Invented symbols come in families that differ in one part."""
PLAIN = ["circle"] * 3 + ["ellipse", "square", "rectangle", "triangle", "diamond", "semi-circle", "trapezoid"]


class Part(NamedTuple):
    drawings: list[Ink]
    """Ways to draw it, in a unit box."""
    center: np.ndarray
    size: float
    angle: float


def characters(open_only: bool) -> list[list[Ink]]:
    by_label = defaultdict(list)
    for name in ("unipen-characters", "characters", "uji-characters", "detexify"):
        for label, ink in [] if open_only and name == "characters" else real(name):
            if label[-1] in "cmopsuvwxz":
                label = label.replace("upper", "lower")
            by_label[label.replace("digit-0", "lower-o")].append(placed(ink, (0, 0), 1))
    return [inks for label, inks in sorted(by_label.items()) if label not in ("dot", "comma")]


class Inventor:
    """Makes symbols out of lines, curves, shapes, characters and doodles."""

    def __init__(self, letters: list[list[Ink]], rng: np.random.Generator) -> None:
        self.rng = rng
        shapes = {
            label: [
                placed(formal(replace(outline, turns="upright", mirrors=False), rng), (0, 0), 1)
                for _ in range(8)
            ]
            for label, outline in STENCIL.outlines.items()
        }
        doodles = [[placed(ink, (0, 0), 1)] for _, ink in real("quickdraw-doodles") if len(ink) < 9]
        line, dot = [[np.array([[-0.5, 0], [0.5, 0]])]], [[np.array([[0, 0], [0.03, 0.02]])]]
        self.shapes = list(shapes.values())
        self.stock = [
            [line] * 9 + [dot],
            [self._curve() for _ in range(400)],
            [shapes[label] for label in PLAIN],
            self.shapes,
            letters,
            doodles,
        ]

    def _curve(self) -> list[Ink]:
        """An arc, a wave, a zigzag, loops or a few straight lines, with a bend or two more or less."""
        rng, drawings = self.rng, []
        kind, height, bends = rng.integers(5), rng.uniform(0.15, 0.7), rng.integers(2, 8)
        corners = rng.integers(0, 4, (rng.integers(3, 7), 2)) / 3
        for _ in range(8):
            count = bends + (bends > 3) * rng.integers(-1, 2)
            t, tall = np.linspace(0, 1, 8 * count + 1), height * rng.uniform(0.7, 1.3)
            x, y = (
                (np.sin(7 * tall * (t - 0.5)), np.cos(7 * tall * (t - 0.5))),
                (t, tall / 2 * np.sin(np.pi * count * t)),
                (t[::8], tall * (np.arange(count + 1) % 2) + rng.normal(0, tall / 7, count + 1)),
                (t + 0.7 / count * np.sin(np.pi * count * t), tall / 2 * np.cos(np.pi * count * t)),
                (corners + rng.normal(0, 0.05, corners.shape)).T,
            )[kind]
            drawings.append(placed([np.column_stack([x, y])], (0, 0), 1))
        return drawings

    def part(self, others: list[Part]) -> Part:
        rng = self.rng
        odds = [0.36, 0.18, 0.22, 0.03, 0.18, 0.03] if others else [0.15, 0.2, 0.32, 0.13, 0.05, 0.15]
        kind = rng.choice(6, p=odds)
        drawings = self.stock[kind][rng.integers(len(self.stock[kind]))]
        angle = rng.integers(8) * np.pi / 4 if kind < 2 else rng.integers(4) * np.pi / 2 * (kind < 4)
        if not others:
            return Part(drawings, np.zeros(2), 1.0, angle)
        way, side = rng.random(), turning(rng.integers(8) * np.pi / 4)[:, 0]
        if way < 0.35:
            return Part(drawings, side * rng.choice([0, 0, 0.15]), rng.uniform(0.3, 0.6), angle)
        if way < 0.5:
            last = others[-1]
            return last._replace(
                center=last.center + side * rng.uniform(0.3, 0.7), angle=rng.choice([last.angle, angle])
            )
        size = rng.uniform(0.3, 1.1)
        return Part(drawings, side * rng.uniform(0.2, 0.5 + size / 2), size, angle)

    def family(self) -> list[list[Ink]]:
        parts: list[Part] = []
        for _ in range(self.rng.choice([0, 1, 1, 1, 2, 2, 3])):
            parts.append(self.part(parts))
        symbols = [[*parts, self.part(parts)] for _ in range(SIBLINGS)]
        if self.rng.random() < 0.12:
            # Neighbours in the stencil are near twins.
            first = self.rng.integers(len(self.shapes) - SIBLINGS)
            symbols = [
                [Part(shape, np.zeros(2), 1.0, 0.0)] for shape in self.shapes[first : first + SIBLINGS]
            ]
        return [[self.draw(symbol) for _ in range(DRAWINGS)] for symbol in symbols]

    def draw(self, parts: list[Part]) -> Ink:
        rng, lines = self.rng, []
        for part in parts:
            dx, dy, grow, tilt, squash = rng.normal(0, [0.05, 0.05, 0.15, 0.1, 0.1])
            turn = turning(part.angle + tilt).T * part.size * np.exp([[grow + squash], [grow - squash]])
            center = part.center + np.array([dx, dy])
            lines += [line @ turn + center for line in part.drawings[rng.integers(len(part.drawings))]]
        return Hand.random(rng, 1.5).draw(lines, rng, 1.0)


def contrastive_loss(embedded: torch.Tensor) -> torch.Tensor:
    unit = torch.nn.functional.normalize(embedded)
    itself, symbol = torch.eye(len(unit), dtype=torch.bool), torch.arange(len(unit)) // DRAWINGS
    odds = (unit @ unit.T / 0.1).masked_fill(itself, -1e4).log_softmax(1)
    return -odds[(symbol[:, None] == symbol) & ~itself].mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5500)
    parser.add_argument("--families", type=int, default=9000)
    parser.add_argument(
        "--open-only", action="store_true", help="use openly licensed and generated ink alone"
    )
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    letters = characters(args.open_only)
    inventor = Inventor(letters, rng)
    invented = [ink for _ in range(args.families) for symbol in inventor.family() for ink in symbol]
    pool = Batch.of_symbols(invented + [ink for inks in letters for ink in inks])
    starts = len(invented) + np.cumsum([0, *map(len, letters)])
    del invented
    network, family = SymbolNetwork(0, 256, 128), SIBLINGS * DRAWINGS

    def next_loss() -> torch.Tensor:
        families = rng.choice(args.families, 15, replace=False)[:, None] * family + np.arange(family)
        chosen = rng.choice(len(letters), 19, replace=False)[:, None]
        written = rng.integers(starts[chosen], starts[chosen + 1], (len(chosen), DRAWINGS))
        # A turned or mirrored symbol is a new one. A family turns as one, and so do the characters.
        poses = turning(rng.integers(4, size=16) * np.pi / 2) * rng.choice([-1, 1], (16, 1, 2))
        poses = np.repeat(poses, [family] * len(families) + [written.size], axis=0)
        warps = turning(rng.normal(0, 0.08, len(poses))) @ jolts(rng, len(poses), 0.08) @ poses
        batch = pool.subset(np.append(families, written).tolist())
        return contrastive_loss(network(group_features(*batch, stretch=STRETCH, warps=warps, pooled=False)))

    train(network, next_loss, args.steps)
    np.savez_compressed(Path(fastsketch.symbols.__file__).with_name("embedding.npz"), **network.arrays())


if __name__ == "__main__":
    main()
