"""Interpreting many drawings on any `concurrent.futures` executor, with the results streamed in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from numpy.typing import ArrayLike

from fastsketch import api
from fastsketch.diagram import Diagram
from fastsketch.domains.domain import Domain, resolve
from fastsketch.errors import InkError
from fastsketch.files import StrPath
from fastsketch.formats import read_ink
from fastsketch.ink.strokes import Ink, as_ink

Source = StrPath | Iterable[ArrayLike]
Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Outcome(NamedTuple):
    """One page's diagram, or why a source has none."""

    position: int
    """Of the source among those given, from 0."""
    path: str | None
    """None if the source was strokes."""
    page: int | None
    """From 1; None for an error."""
    diagram: Diagram | None
    error: Exception | None = None


def interpret_many(
    sources: Iterable[Source],
    domain: Domain | str | None = None,
    *,
    executor: Executor | None = None,
    window: int = 64,
) -> Iterator[Outcome]:
    """Interpret and read each page of each source, and yield the outcomes in the order of the sources.

    Parameters
    ----------
    sources
        Paths of ink files, or pages of strokes. It is consumed as the results are, so it may be endless.
    domain
        By default each drawing decides between circuits and flowcharts.
    executor
        Where the work runs: threads, processes or a Dask client's `get_executor()`. By default, here.
    window
        The most sources that are in hand at once. Keep it above the number of workers.
    """
    if isinstance(sources, str | os.PathLike):
        raise InkError("sources is a collection of paths or drawings, not one path")
    if window < 1:
        raise InkError(f"window must be at least 1, not {window}")
    known = None if domain is None else resolve(domain)
    work = partial(_interpret_source, known)
    return _outcomes(streamed(work, sources, executor, window), known)


def _outcomes(
    answers: Iterator[tuple[Source, list[tuple[int, str, Diagram]] | Exception]], known: Domain | None
) -> Iterator[Outcome]:
    for position, (source, answer) in enumerate(answers):
        path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
        if isinstance(answer, Exception):
            yield Outcome(position, path, None, None, answer)
        else:
            for page, name, diagram in answer:
                yield Outcome(position, path, page, replace(diagram, domain=known or resolve(name)))


def _interpret_source(domain: Domain | None, source: Source) -> list[tuple[int, str, Diagram]] | InkError:
    try:
        pages = inked_pages(source) if isinstance(source, str | os.PathLike) else [(1, as_ink(source))]
    except InkError as error:
        return error  # An ordinary outcome, which a cluster would log as a crash if it were raised.
    diagrams = [(page, api.interpret(ink, domain or api.guess_domain(ink)).read()) for page, ink in pages]
    # The caller has the domain already, so it is not sent back with every page.
    return [(page, d.domain.name, replace(d, domain=None)) for page, d in diagrams]  # type: ignore[arg-type]


def inked_pages(path: StrPath, numbers: Sequence[int] | None = None) -> list[tuple[int, Ink]]:
    """Return the pages of a file that have ink on them, with their numbers."""
    pages = read_ink(path, numbers)
    inked = [(n, ink) for n, ink in zip(numbers or range(1, len(pages) + 1), pages, strict=True) if ink]
    # Programs write the plain ink file, and for them an empty drawing is an ordinary one.
    if not inked and not os.fspath(path).lower().endswith(".json"):
        raise InkError(f"{path}: there is no pen ink {'on the chosen pages' if numbers else 'in it'}")
    return inked or [(1, pages[0])]


def streamed(
    work: Callable[[Item], Answer], items: Iterable[Item], executor: Executor | None, window: int
) -> Iterator[tuple[Item, Answer | Exception]]:
    """Yield each item with its answer or its exception. Closing the stream cancels what is waiting."""
    waiting: deque[tuple[Item, Future[Answer]]] = deque()
    try:
        for item in items:
            waiting.append((item, _started(work, item, executor)))
            while waiting and (len(waiting) >= window or waiting[0][1].done()):
                yield _finished(*waiting.popleft())
        while waiting:
            yield _finished(*waiting.popleft())
    finally:
        for _, future in waiting:
            future.cancel()


def _started(work: Callable[[Item], Answer], item: Item, executor: Executor | None) -> Future[Answer]:
    future: Future[Answer] = Future()
    try:
        if executor is not None:
            return executor.submit(work, item)
        future.set_result(work(item))
    except Exception as error:
        if executor is not None and not isinstance(error, BrokenExecutor):
            raise
        future.set_exception(error)
    return future


def _finished(item: Item, future: Future[Answer]) -> tuple[Item, Answer | Exception]:
    try:
        return item, future.result()
    except Exception as error:
        return item, error
