"""Train the handwriting reader, on one core, and write its weights."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from fastsketch.kernels._trace import trace
from fastsketch.text.alphabet import ALPHABET, BLANK, LETTERS
from fastsketch.text.lines import packed
from fastsketch.text.network import WEIGHTS, padded_length
from training.corpus import scorer
from training.text.batches import Batch, Batches, Example, as_batch
from training.text.model import Network
from training.text.samples import CHARACTER_SETS, OPEN_SETS, TEXT_SETS, Sample, real_samples

WARM_UP = 100
REPORTS = 8


def pace(step: int, steps: int) -> float:
    """Return the share of the full learning rate: it rises, holds, and falls over the second half."""
    return min((step + 1) / WARM_UP, 1, 0.01 + 2 * (1 - step / steps))


def loss_of(logits: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Return the CTC loss. Where the transcript's case is not to be trusted, either case is right."""
    small, capital, rest = logits.split([LETTERS, LETTERS, BLANK + 1 - 2 * LETTERS], dim=2)
    caseless = batch.caseless[:, None, None]
    small = torch.where(caseless, torch.logaddexp(small, capital), small)
    scores = (
        torch.cat([small, capital.masked_fill(caseless, -40), rest], dim=2).log_softmax(2).transpose(0, 1)
    )
    total = functional.ctc_loss(scores, batch.labels, batch.frames, batch.label_counts, BLANK, "sum", True)
    return total / (logits.shape[0] * logits.shape[1] / 6)


@torch.no_grad()
def letters_right(network: Network, samples: list[Sample]) -> float:
    """Score the likeliest path alone, with no beam and no word list."""
    counts = np.zeros(2)
    for sample in samples:
        features = np.concatenate([trace(*packed(line)) for line in sample.lines])
        length = padded_length(len(features))
        path = network(as_batch([Example(features, "", False)], length).features)[0].argmax(1)
        read = "".join(ALPHABET[i] for i in path.unique_consecutive() if i != BLANK)
        counts += scorer().letters_right(sample.text, read)
    return 100 * counts[0] / counts[1]


def train(sets: tuple[str, ...], steps: int, seed: int, out: Path) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network = Network()
    held_out = {name: real_samples(name, held_out=True) for name in TEXT_SETS if name in sets}
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and "output" not in name]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, lr=2.5e-3, weight_decay=0.06, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=3e-3, weight_decay=0.02, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: pace(step, steps)) for each in optimisers
    ]
    losses = []
    for step, batch in zip(range(1, steps + 1), Batches(sets, seed), strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(batch.features.bfloat16())
        loss = loss_of(logits, batch)
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        losses.append(loss.item())
        if step % max(steps // REPORTS, 1) == 0 or step == steps:
            network.eval()
            scores = ", ".join(f"{name} {letters_right(network, s):.1f}" for name, s in held_out.items())
            network.train()
            print(
                f"step {step}: loss {np.mean(losses[-300:]):.3f}; {scores}; {time.process_time():.0f} s",
                flush=True,
            )
            np.savez_compressed(out, **network.arrays())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.text", description=__doc__)
    parser.add_argument("--steps", type=int, default=21_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--open-only", action="store_true", help="use openly licensed and generated ink alone"
    )
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    train(OPEN_SETS if args.open_only else TEXT_SETS + CHARACTER_SETS, args.steps, args.seed, args.out)


if __name__ == "__main__":
    main()
