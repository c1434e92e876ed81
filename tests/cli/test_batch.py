from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from itertools import count, islice

import pytest

from fastsketch import Domain, InkError, interpret, interpret_many, read_ink
from fastsketch.domains.domain import resolve


@contextmanager
def dask_executor():
    from distributed import Client, LocalCluster

    options = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client.get_executor()


@pytest.mark.parametrize(
    "executor",
    [nullcontext, ThreadPoolExecutor, lambda: ProcessPoolExecutor(2), dask_executor],
    ids=["here", "threads", "processes", "dask"],
)
def test_any_executor_gives_the_same_outcomes_in_order(folder, executor):
    ink = read_ink("divider.json")[0]
    sources = [
        folder / "book.xopp",
        folder / "cut.json",
        ink,
        [[[0, float("nan")]]],
        folder / "flowchart.json",
    ]
    with executor() as running:
        outcomes = list(interpret_many(sources, executor=running))
    assert [(o.position, o.page) for o in outcomes] == [(0, 1), (0, 3), (1, None), (2, 1), (3, None), (4, 1)]
    assert [isinstance(o.error, InkError) for o in outcomes] == [o.diagram is None for o in outcomes]
    assert outcomes[3].diagram.export("spice") == interpret(ink, "circuits").export("spice")
    assert outcomes[5].diagram.domain.name == "flowcharts"


def test_a_taught_domain_reaches_other_processes():
    box, wedge = [[(0, 0), (9, 0), (9, 9), (0, 9), (0, 0)]], [[(0, 0), (9, 0), (4, 9), (0, 0)]]
    domain = Domain.learn("marks", {"box": [box], "wedge": [wedge]})
    with ProcessPoolExecutor(1) as pool:
        (outcome,) = interpret_many([wedge], domain, executor=pool)
    assert (outcome.error, outcome.diagram.domain) == (None, domain)
    assert outcome.diagram.to_dict() == interpret(wedge, domain).to_dict()


def test_a_chosen_method_is_kept_in_another_process(folder):
    domain = resolve("circuits").using("gennari")
    with ProcessPoolExecutor(1) as pool:
        (outcome,) = interpret_many([folder / "rc.xopp"], domain, executor=pool)
    assert outcome.diagram.to_dict() == interpret(read_ink("rc.xopp")[0], domain).to_dict()


def test_an_endless_source_is_taken_only_as_results_are():
    taken = count()
    dots = ([[(number, 0)]] for number in taken)
    with ThreadPoolExecutor(2) as pool:
        assert len(list(islice(interpret_many(dots, "circuits", executor=pool, window=4), 10))) == 10
    assert next(taken) <= 14


def test_a_bad_call_is_refused_at_once():
    with pytest.raises(InkError, match="not one path"):
        interpret_many("divider.json")
    with pytest.raises(InkError, match="no domain"):
        interpret_many([], "plumbing")
