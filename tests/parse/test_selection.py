from itertools import combinations
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsketch.parse.selection import select

GROUPS = st.lists(
    st.tuples(st.frozensets(st.integers(0, 7), min_size=1, max_size=4), st.floats(-1, 5)), max_size=10
)


def is_disjoint(groups):
    return sum(map(len, groups)) == len(set().union(*groups))


def best_by_enumeration(groups, weights):
    choices = (choice for size in range(len(groups) + 1) for choice in combinations(range(len(groups)), size))
    return max(
        sum(weights[k] for k in choice) for choice in choices if is_disjoint([groups[k] for k in choice])
    )


def test_messages_alone_beat_the_greedy_choice():
    groups, chances = [[0], [1], [2], [0, 1], [1, 2]], [0.3, 0.5, 0.8, 0.8, 0.85]
    weights = [len(group) * log(chance / 0.01) for group, chance in zip(groups, chances, strict=True)]
    assert select(groups, weights, search_steps=0) == [2, 3]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(GROUPS)
def test_the_choice_is_as_good_as_full_enumeration(weighted):
    groups, weights = [group for group, _ in weighted], [weight for _, weight in weighted]
    chosen = select(groups, weights)
    assert is_disjoint([groups[k] for k in chosen])
    assert sum(weights[k] for k in chosen) == pytest.approx(best_by_enumeration(groups, weights))


@pytest.mark.parametrize("seed", range(10))
def test_messages_alone_are_exact_on_a_chain(seed):
    groups, weights = [[k, k + 1] for k in range(9)], np.random.default_rng(seed).uniform(1, 2, 9)
    chosen = select(groups, weights, rounds=200, search_steps=0)
    assert weights[chosen].sum() == pytest.approx(best_by_enumeration(groups, weights))


def test_far_groups_change_nothing_and_a_huge_component_is_still_settled():
    rng = np.random.default_rng(0)
    near = [range(k, k + size) for k in range(60) for size in (1, 2, 5)]
    far = [range(k, k + 3) for k in range(100, 5000)]
    weights = rng.uniform(0, 1, len(near + far)) * [len(group) for group in near + far]
    chosen = select(near + far, weights)
    assert [k for k in chosen if k < len(near)] == select(near, weights[: len(near)])
    assert is_disjoint([(near + far)[k] for k in chosen])
    assert len(chosen) > 1200


def test_a_negative_item_is_refused():
    with pytest.raises(ValueError, match="numbered from 0"):
        select([[-1]], [1.0])
