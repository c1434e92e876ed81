"""An endless stream of training batches: real and composed lines, distorted, and grouped by length."""

from collections.abc import Collection, Iterator
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from fastsketch.kernels._trace import trace
from fastsketch.text.alphabet import ALPHABET
from fastsketch.text.lines import packed
from fastsketch.text.network import POINTS_PER_FRAME, padded_length
from training.text.compose import compose
from training.text.distort import distort
from training.text.glyphs import GlyphBank
from training.text.phrases import Phrases
from training.text.samples import CHARACTER_SETS, Sample, real_samples

SHARES = {"composed": 66, "words": 26, "flowcharts": 6, "class-notes": 2}
BATCH_POINTS = 8192
LENGTHS = (32, 48, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768)
"""Few shapes, since PyTorch prepares its CPU kernels anew for each."""
CHUNK = 4000
REUSE = 0.6
"""The chance that a composed line is an old one, distorted anew. Composing is the slow part."""


class Batch(NamedTuple):
    features: torch.Tensor
    frames: torch.Tensor
    labels: torch.Tensor
    label_counts: torch.Tensor
    caseless: torch.Tensor


class Example(NamedTuple):
    features: NDArray[np.float32]
    text: str
    caseless: bool


def as_batch(examples: list[Example], length: int) -> Batch:
    features = np.zeros((len(examples), length, examples[0].features.shape[1]), np.float32)
    for row, example in zip(features, examples, strict=True):
        row[: len(example.features)] = example.features
    texts = ["".join(c.lower() if e.caseless and c.isascii() else c for c in e.text) for e in examples]
    return Batch(
        torch.from_numpy(features),
        torch.tensor([padded_length(len(e.features)) // POINTS_PER_FRAME for e in examples]),
        torch.tensor([ALPHABET.index(character) for text in texts for character in text]),
        torch.tensor([len(text) for text in texts]),
        torch.tensor([example.caseless for example in examples]),
    )


class Batches:
    def __init__(self, sets: Collection[str], seed: int) -> None:
        self.random = Random(seed)
        real = {name: real_samples(name, held_out=False) for name in sets}
        characters = [sample for name in CHARACTER_SETS for sample in real.get(name, [])]
        self.bank = GlyphBank(characters, real["words"], np.random.default_rng(seed))
        self.phrases = Phrases(self.random)
        self.pools = {name: [self.pack(s) for s in real[name]] for name in SHARES if name in real}
        self.pools["composed"] = [self.composed() for _ in range(CHUNK)]

    @staticmethod
    def pack(sample: Sample) -> Sample:
        return sample._replace(lines=[packed(line) for line in sample.lines])

    def composed(self) -> Sample:
        return self.pack(compose(self.phrases.any(), self.bank, self.random))

    def example(self, name: str) -> Example:
        random, pool = self.random, self.pools[name]
        index = random.randrange(len(pool))
        if name == "composed" and random.random() > REUSE:
            pool[index] = self.composed()
        sample, strength = (
            pool[index],
            random.uniform(0.3, 0.9) if name == "composed" else random.uniform(0.5, 1.4),
        )
        lines = [distort(*line, strength, random.getrandbits(31)) for line in sample.lines]
        features = np.concatenate([trace(*line, random.lognormvariate(0, 0.1)) for line in lines])
        return Example(features, sample.text, not sample.cased and random.random() < 0.8)

    def __iter__(self) -> Iterator[Batch]:
        waiting: dict[int, list[Example]] = {length: [] for length in LENGTHS}
        names = list(self.pools)
        while True:
            for name in self.random.choices(names, [SHARES[name] for name in names], k=CHUNK):
                example = self.example(name)
                length = next((n for n in LENGTHS if n >= padded_length(len(example.features))), None)
                if length is None:
                    continue
                waiting[length].append(example)
                if len(waiting[length]) == BATCH_POINTS // length:
                    yield as_batch(waiting[length], length)
                    waiting[length] = []
