"""GreedyBackward, the baseline of the paper's Table 4."""

from fastsketch.parse.wu.shapes import Shape, scored
from fastsketch.parse.wu.strokes import Strokes
from fastsketch.symbols.idm import Batch
from fastsketch.symbols.scorer import Scorer


def greedy_backward(strokes: Strokes, scorer: Scorer, window: int) -> list[Shape]:
    """Start from the next few strokes, drop the one that hurts most, and so on; take the best set met."""
    left, shapes, packed = list(range(len(strokes))), [], Batch.of_groups(strokes.ink, ())
    while left:
        met = [left[:window]]
        while len(met[-1]) > 1:
            smaller = [[k for k in met[-1] if k != dropped] for dropped in met[-1]]
            met.append(smaller[int(scorer.scores(packed._replace(groups=smaller)).sum(axis=1).argmax())])
        found = scored(strokes, [frozenset(group) for group in met], scorer)
        if found:
            shapes.append(max(found, key=lambda shape: shape.chance))
        left = [k for k in left if k not in shapes[-1].members] if found else left[window // 2 or 1 :]
    return shapes
