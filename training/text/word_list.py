"""Build the reader's English tables from SymSpell's word list: `python -m training.text.word_list`."""

from collections import Counter
from importlib.resources import files
from string import ascii_lowercase

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsketch.text.alphabet import LETTERS
from fastsketch.text.english import STEP, TABLES

WORDS = 60_000
FLATTENING = 0.75
"""A power of the counts. Labels hold fewer little words than books do."""
LONE_LETTERS = 0.15
"""The share of words that are one letter, as variables are."""


def english_words() -> dict[str, int]:
    """Return SymSpell's English words with their counts, commonest first."""
    table = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text(encoding="utf-8-sig")
    rows = (line.split() for line in table.splitlines())
    return {word: int(count) for word, count in rows if word.isascii() and word.isalpha()}


def as_bytes(chances: ArrayLike) -> NDArray[np.uint8]:
    return np.minimum(-np.log(np.maximum(chances, 1e-99)) / STEP, 255).round().astype(np.uint8)


def trigram_chances(words: list[str]) -> NDArray[np.float64]:
    counts = np.zeros((LETTERS + 1,) * 3)
    for word in words:
        letters = [LETTERS, LETTERS, *map(ascii_lowercase.index, word), LETTERS]
        np.add.at(counts, (letters[:-2], letters[1:-1], letters[2:]), 1)
    pairs = counts.sum(axis=0) + 5
    pairs /= pairs.sum(axis=1, keepdims=True)
    counts += 10 * pairs
    return 0.95 * counts / counts.sum(axis=2, keepdims=True) + 0.05 / (LETTERS + 1)


def main() -> None:
    counts = english_words()
    weights = {word: counts[word] ** FLATTENING for word in list(counts)[:WORDS]}
    total = sum(weights.values()) / (1 - LONE_LETTERS)
    ending = Counter({word: weight / total for word, weight in weights.items()})
    ending.update(dict.fromkeys(ascii_lowercase, LONE_LETTERS / LETTERS))
    through: Counter[str] = Counter()
    for word, chance in ending.items():
        through.update({word[:length]: chance for length in range(len(word) + 1)})
    nodes = sorted(through, key=lambda prefix: (len(prefix), prefix))
    child_counts = Counter(prefix[:-1] for prefix in nodes[1:])
    np.savez_compressed(
        TABLES,
        letters=np.array([0, *(ascii_lowercase.index(prefix[-1]) for prefix in nodes[1:])], np.uint8),
        child_counts=np.array([child_counts[prefix] for prefix in nodes], np.uint8),
        through=as_bytes([through[prefix] for prefix in nodes]),
        ending=as_bytes([ending[prefix] for prefix in nodes]),
        trigrams=as_bytes(trigram_chances(list(counts))),
    )


if __name__ == "__main__":
    main()
