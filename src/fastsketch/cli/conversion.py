"""One file or page, from ink to the content that `interpret` was asked for. It may run in a worker."""

import json
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from fastsketch import api
from fastsketch.cli.inputs import domain_named, drawings
from fastsketch.cli.profile import Stopwatch
from fastsketch.cli.summary import summary
from fastsketch.diagram import Diagram
from fastsketch.errors import InkError
from fastsketch.formats.discovery import load
from fastsketch.ink.strokes import Ink

JSON_LINES = "json-lines"
"""Stands in for `json` when several results share standard output."""


class Task(NamedTuple):
    path: Path
    place: Path
    """Where its results go inside an output folder, apart from their suffix."""
    page: tuple[int, Ink | Diagram] | None = None
    """One page that has been read already; None for the whole file."""
    is_one_of_several: bool = False


class Result(NamedTuple):
    title: str
    page: int | None
    """None if it is the file's only drawing."""
    content: str | bytes = ""
    domain: str = ""
    is_empty: bool = False
    problems: int = 0
    failure: str | None = None


def convert(args: Namespace, task: Task, watch: Stopwatch | None = None) -> list[Result]:
    watch = watch or Stopwatch()
    with watch.stage("read the file"):
        pages = [task.page] if task.page else drawings(task.path, args)
    results = []
    for number, drawing in pages:
        page = number if task.is_one_of_several or len(pages) > 1 else None
        title = f"{task.path}, page {page}" if page else str(task.path)
        try:
            diagram = recognise(drawing, args, watch)
            with watch.stage("export"):
                content = _content(diagram, args, title, {"file": str(task.path), "page": number})
        except InkError as error:
            results.append(Result(title, page, failure=f"{title}: {error}"))
        else:
            name, problems = diagram.domain.name, len(diagram.problems)
            results.append(Result(title, page, content, name, not diagram.strokes, problems))
    return results


def recognise(
    drawing: Ink | Diagram, args: Namespace, watch: Stopwatch, default: str | None = None
) -> Diagram:
    """Return the diagram, read and with the values of `--set`."""
    if not isinstance(drawing, Diagram):
        with watch.stage("choose the domain"):
            domain = domain_named(args.domain or default or api.guess_domain(drawing), args.method)
        with watch.stage("split into regions"):
            drawing = api.interpret(drawing, watch.watching(domain))
    with watch.stage("read text, name, check"):
        return drawing.with_values(**dict(args.set)) if args.set else drawing.read()


def _content(diagram: Diagram, args: Namespace, title: str, source: dict[str, object]) -> str | bytes:
    if args.to is None:
        return summary(diagram, title)
    if args.to == JSON_LINES:
        return json.dumps(source | diagram.to_dict()) + "\n"
    if not args.domain and not load("writers", args.to).accepts(diagram.domain):
        raise InkError(f"this was read as {diagram.domain.name}, which {args.to} cannot hold; see --domain")
    options = {key: value for key in ("view", "style", "analysis") if (value := getattr(args, key))}
    return diagram.export(args.to, **options)
