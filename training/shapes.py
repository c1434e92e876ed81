"""Train the recogniser of the `shapes` domain: `python -m training.shapes`.

It sees generated hands, real flowchart shapes, and real writing, arrows and doodles as "not a shape". It sees
neither `hhreco` nor `drawn-shapes`, on which it is checked.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

import fastsketch.domains.shapes
from fastsketch.diagram import Geometry
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.symbols.idm import Batch, turning
from fastsketch.symbols.trained import levelled
from fastsketch.symbols.variation import jolts, scribble
from training.hand import Hand
from training.lone_ink import Ink, flowchart_items, formal, placed, real
from training.symbol_network import SymbolNetwork, train

NONE = "(none)"
LABELS = list(STENCIL.outlines)
EVERYDAY = {"rectangle": 12, "square": 8, "ellipse": 8, "circle": 7, "triangle": 6, "diamond": 6}
EVERYDAY |= dict.fromkeys(["parallelogram", "trapezoid", "pentagon", "hexagon", "can", "cube"], 4)
EVERYDAY |= dict.fromkeys(["rounded-rectangle", "5-point-star", "simple-arrow"], 2)
"""How much more often, and so how much more carelessly, people draw these than the other shapes."""
ASTRAY = {"rectangle": 0.05, "square": 0.05, "parallelogram": 0.05, "trapezoid": 0.05, "triangle": 0.05}
ASTRAY |= {"diamond": 0.1, "pentagon": 0.09, "hexagon": 0.07}
"""How far a careless hand misplaces each corner of these, as a share of the box."""
FREEDOM = {"square": 0.0, "no-symbol": 0.0, "rectangle": 0.2, "parallelogram": 0.15, "trapezoid": 0.2}
"""These are seldom or never drawn at any angle: a square on its corner is a diamond."""
REAL = {
    "process": ("rectangle", "square"),
    "square": ("rectangle", "square"),
    "decision": ("diamond",),
    "data": ("parallelogram",),
    "connection": ("ellipse", "circle"),
    "circle": ("ellipse", "circle"),
    "terminator": ("ellipse", "rounded-rectangle", "circle"),
    "triangle": ("triangle", "right-triangle"),
    "star": ("5-point-star", "6-point-star", "7-point-star"),
    **dict.fromkeys(["connectors", "text", "line", "zigzag", "cloud"], (NONE,)),
}
"""The answers that are right for each label of the real sets."""
SHAPE_LIKE = {"lower-o", "upper-o", "digit-0", "upper-d", "left-paren", "right-paren", "dot"}
Example = tuple[tuple[str, ...], Ink, float]
"""The right answers, the ink, and the chance that it may lie at any angle."""


def generated(rng: np.random.Generator, count: int) -> Iterator[Example]:
    for label, outline in STENCIL.outlines.items():
        freedom = FREEDOM.get(label, 0.4 * (outline.turns in ("freely", "never")))
        for _ in range(count * EVERYDAY.get(label, 1)):
            lines = formal(outline, rng)
            if label == "rectangle" and rng.random() < 0.1:
                lines = outline.draw(Geometry((0, 0), (rng.uniform(5, 12), 1), rng.integers(2) * np.pi / 2))
            if rng.random() < 0.06:
                yield (label,), lines, freedom
            elif label in EVERYDAY:
                ink = Hand.random(rng, rng.uniform(0.6, 1.6)).draw(careless(label, lines, rng), rng)
                yield (label,), by_device(ink, rng), freedom
            else:
                yield (
                    (label,),
                    by_device(Hand.random(rng, rng.uniform(0.3, 1.1)).draw(lines, rng), rng),
                    freedom,
                )


def careless(label: str, lines: Ink, rng: np.random.Generator) -> Ink:
    """Misjudge an everyday shape as people do: out of proportion, with corners astray or swept round."""
    if label in ("square", "circle"):
        lines = [line @ turning(rng.uniform(0, 7) * (label == "circle")) for line in lines]
        lines = [line * [np.exp(rng.normal(0, 0.12)), 1] for line in lines]
    if label not in ASTRAY:
        return lines
    corners = lines[0][:-1]
    extent = np.ptp(corners, axis=0)
    corners = corners + rng.normal(0, ASTRAY[label] * rng.random(), corners.shape) * extent.clip(
        max=1.5 * min(extent)
    )
    sweep, path = rng.random() ** 2, []
    t = np.linspace(0, 1, 6)[:, None]
    for k, corner in enumerate(corners):
        arms = corners[[k - 1, (k + 1) % len(corners)]] - corner
        lengths = np.hypot(*arms.T)[:, None]
        if k and rng.random() < sweep:
            a, b = arms / lengths * lengths.min() * rng.uniform(0.04, 0.3, (2, 1))
            path.append(corner + (1 - t) ** 2 * a + t**2 * b)
        else:
            path.append(corner[None])
    return [np.concatenate([*path, path[0][:1]])]


def by_device(ink: Ink, rng: np.random.Generator) -> Ink:
    """Add what a stylus or a mouse adds: a long hook where the pen lands or lifts, or a coarse grid."""
    chance, ink = rng.random(), [stroke[:, :2] for stroke in ink]
    if chance < 0.12:
        for k, stroke in enumerate(ink):
            hooks = rng.normal(0, 1, (2, 2))
            hooks *= (
                np.hypot(*np.diff(stroke, axis=0).T).sum()
                * rng.uniform(0, 0.055, (2, 1))
                / np.hypot(*hooks.T)[:, None]
            )
            ink[k] = np.concatenate(
                [stroke[:1] + hooks[0].clip(-0.25, 0.25), stroke, stroke[-1:] + hooks[1].clip(-0.25, 0.25)]
            )
    elif chance < 0.22:
        pixel = rng.uniform(0.008, 0.03)
        ink = [np.round(stroke / pixel) * pixel for stroke in ink]
    return ink


def near_miss(rng: np.random.Generator, writing: list[Ink]) -> Ink:
    """Return what a locator offers by mistake: part of a shape, or a shape with other ink."""
    common = list(EVERYDAY) if rng.random() < 0.75 else LABELS
    lines = placed(formal(STENCIL[common[rng.integers(len(common))]], rng), (0, 0), 1)
    edge, hand, kind = lines[0], Hand.random(rng), rng.integers(6)
    along = np.append(0, np.hypot(*np.diff(edge, axis=0).T).cumsum())
    first, extra = rng.uniform(0, along[-1]), []
    if kind < 2:
        loop = np.concatenate([along, along[1:] + along[-1]])
        reach = np.append(loop, [first, first + along[-1] * rng.uniform(0.15, 0.72)])
        reach = np.sort(reach[(reach >= first) & (reach <= reach[-1])]) % along[-1]
        lines = [np.column_stack([np.interp(reach, along, axis) for axis in edge.T])]
    elif kind < 4:
        start = np.array([np.interp(first, along, axis) for axis in edge.T])
        heading = turning(np.arctan2(start[1], start[0]) + rng.normal(0, 0.5))
        tail = np.array([[0, 0], [1, 0], [0.8, 0.12], [1, 0], [0.8, -0.12]])[: rng.choice([2, 5])]
        tail = (tail if rng.random() < 0.5 else tail * [-1, 1] + [1, 0]) * rng.uniform(0.25, 1.2)
        lines.append(start + tail @ heading.T)
    elif kind == 4:
        room = np.ptp(edge, axis=0).min() * rng.uniform(0.4, 0.8)
        extra = placed(writing[rng.integers(len(writing))], rng.normal(0, 0.08, 2), room)
    else:
        other = formal(STENCIL[common[rng.integers(len(common))]], rng)
        lines += placed(other, turning(rng.uniform(0, 7))[0] * rng.uniform(0.6, 1.4), rng.uniform(0.4, 1.1))
    return hand.draw(lines, rng) + extra


def examples(rng: np.random.Generator, count: int, open_only: bool) -> Iterator[Example]:
    flowcharts, arrows = ([], []) if open_only else (flowchart_items(), real("arrows"))
    yield from generated(rng, count)
    for label, ink in [*flowcharts, *real("quickdraw-shapes") * 3]:
        if label in REAL and not (label == "text" and len(ink) == 1):
            yield from [(REAL[label], ink, 0.0)] * (1 if REAL[label] == (NONE,) else 4)
    words = [ink for _, ink in real("words")]
    letters = [ink for label, ink in real("unipen-characters") if label not in SHAPE_LIKE]
    others = [ink for _, ink in real("quickdraw-doodles") * 8 + arrows * 3]
    others += [Hand.random(rng).draw(scribble(rng), rng) for _ in range(5 * count)]
    writing = words + letters
    others += [near_miss(rng, writing) for _ in range(24 * count)]
    yield from (((NONE,), ink, 0.0) for ink in writing)
    yield from (((NONE,), ink, 0.3) for ink in others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=7000)
    parser.add_argument("--count", type=int, default=1500, help="generated drawings of each rare shape")
    parser.add_argument(
        "--open-only", action="store_true", help="use openly licensed and generated ink alone"
    )
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    answers, inks, freedoms = zip(*examples(rng, args.count, args.open_only), strict=True)
    pool, freedom = Batch.of_symbols(inks), np.array(freedoms)
    del inks
    kinds = {answer: k for k, answer in enumerate(dict.fromkeys(answers))}
    kind = torch.tensor([kinds[answer] for answer in answers])
    wrong = torch.tensor([[label not in answer for label in (*LABELS, NONE)] for answer in kinds])
    network = SymbolNetwork(levelled(pool.subset([0]))[1].shape[1], 192, len(LABELS))

    def next_loss() -> torch.Tensor:
        chosen = rng.integers(len(answers), size=256)
        tilts = rng.normal(0, np.where(rng.random(256) < 0.2, 0.13, 0.05))
        tilts += rng.uniform(0, 2 * np.pi, 256) * (rng.random(256) < freedom[chosen])
        logits = network(*levelled(pool.subset(chosen.tolist()), turning(tilts) @ jolts(rng, 256, 0.025)))
        odds = torch.nn.functional.pad(logits, (0, 1)).log_softmax(1)
        right = odds.masked_fill(wrong[kind[chosen]], -1e4).logsumexp(1)
        return -(0.995 * right + 0.005 * odds.mean(1)).mean()

    train(network, next_loss, args.steps)
    path = Path(fastsketch.domains.shapes.__file__).with_name("recogniser.npz")
    np.savez_compressed(path, **network.arrays(), labels=np.array(LABELS))


if __name__ == "__main__":
    main()
