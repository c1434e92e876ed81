"""The race's heats for pytest-benchmark: `pytest bench/race`. A round is one pass over all the inputs."""

from typing import Any

import pytest

from bench.race import ink
from bench.race.events import EVENTS, Event
from bench.race.peers import Entry
from bench.race.timing import gives_right_answers, run_all

HEATS = [
    pytest.param(event, size, entry, id=f"{event.kernel}-{size}-{entry.name}")
    for event in EVENTS.values()
    for size in event.counts
    for entry in event.entries()
]


@pytest.mark.parametrize(("event", "size", "entry"), HEATS)
def test_kernel(benchmark: Any, event: Event, size: int, entry: Entry) -> None:
    inputs = list(event.inputs(ink.generated_drawings(), size, event.counts[size]))
    assert gives_right_answers(event, entry, inputs)
    benchmark.group = f"{event.kernel}, {len(inputs)} inputs of {size} {event.unit}"
    benchmark.pedantic(run_all, (entry.run, [entry.prepare(*one) for one in inputs]), rounds=5)
