import pytest

from tests.fuzz.cases import CASES, run


@pytest.mark.parametrize("name", CASES)
def test_the_first_seeds_find_nothing(name):
    for seed in range(round(10 * CASES[name][1])):
        run(name, seed)
