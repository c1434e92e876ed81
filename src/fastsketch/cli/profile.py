"""The time that each stage takes, for `interpret --profile`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter
from typing import Any

from fastsketch.domains.domain import Domain


class Stopwatch:
    """Seconds by stage. A stage's time leaves out that of the stages inside it."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._inner = 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self.seconds[name] += 0.0
        start, before = perf_counter(), self._inner
        yield
        elapsed = perf_counter() - start
        self.seconds[name] += elapsed - (self._inner - before)
        self._inner = before + elapsed

    def watching(self, domain: Domain) -> Domain:
        return replace(
            domain,
            locator=self._timed("find symbols", domain.locator),
            structure=self._timed("connect them", domain.structure),
        )

    def _timed(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            with self.stage(name):
                return function(*arguments)

        return timed


def table(first: Stopwatch, warm: Stopwatch) -> str:
    """The first run includes imports and the loading of models; the warm one is the steady cost."""
    rows = [(name, seconds, warm.seconds[name]) for name, seconds in first.seconds.items()]
    rows.append(("total", sum(first.seconds.values()), sum(warm.seconds.values())))
    lines = [f"{name:<24}{1e3 * cold:>10.2f}{1e3 * again:>10.2f}" for name, cold, again in rows]
    return "\n".join([f"{'stage':<24}{'first ms':>10}{'warm ms':>10}", *lines])
