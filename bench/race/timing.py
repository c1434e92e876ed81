"""Check the entries of an event, then time them side by side."""

import gc
import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import NamedTuple

from bench.race.events import Event
from bench.race.peers import Arguments, Entry

CHECKED = {"sweep_candidates": 2}
"""How many inputs of each size are checked, where that is not 12."""
# CPU time is fair on a busy machine, but Windows counts it in steps of 16 ms.
clock = (
    time.process_time if time.get_clock_info("process_time").implementation[0] == "c" else time.perf_counter
)


class Heat(NamedTuple):
    """One event at one size."""

    event: Event
    size: int
    microseconds: dict[str, float | None]
    """For one call, by entry; None for an entry that gave a wrong answer."""


def gives_right_answers(event: Event, entry: Entry, inputs: Sequence[Arguments]) -> bool:
    step = max(len(inputs) // CHECKED.get(event.kernel, 12), 1)
    return all(event.is_right(entry.answer(entry.run(*entry.prepare(*one))), *one) for one in inputs[::step])


def run_all(run: Callable[..., object], inputs: Sequence[Arguments]) -> None:
    deque(starmap(run, inputs), maxlen=0)


def run_heat(event: Event, size: int, entries: list[Entry], inputs: list[Arguments], seconds: float) -> Heat:
    """Take turns for about `seconds`, and keep each entry's best pass over all the inputs."""
    racing = [entry for entry in entries if gives_right_answers(event, entry, inputs)]
    prepared = {entry.name: [entry.prepare(*one) for one in inputs] for entry in racing}
    passes: dict[str, list[float]] = {entry.name: [] for entry in racing}
    deadline = clock() + seconds
    gc.disable()
    while any(len(times) < 3 or clock() < deadline for times in passes.values()):
        for entry in racing:
            start = clock()
            run_all(entry.run, prepared[entry.name])
            passes[entry.name].append(1e6 * (clock() - start) / len(inputs))
    gc.enable()
    return Heat(event, size, {entry.name: min(passes.get(entry.name, []), default=None) for entry in entries})
