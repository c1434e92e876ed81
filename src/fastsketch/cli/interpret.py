"""`fastsketch interpret`: files, folders and pages in; a summary or any export format out."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from fastsketch.batch import streamed
from fastsketch.cli import BAD_INPUT, described, say
from fastsketch.cli.conversion import JSON_LINES, Result, Task, convert
from fastsketch.cli.inputs import add_reading_arguments, domain_named, drawings, files_in, path_named
from fastsketch.cli.outputs import Outputs
from fastsketch.cli.profile import Stopwatch, table
from fastsketch.errors import InkError
from fastsketch.formats import format_of
from fastsketch.formats.discovery import load, names_in
from fastsketch.formats.writing import format_named

_FEWEST_FOR_A_POOL = 8


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=path_named, metavar="FILE", help="ink files, or folders of them"
    )
    parser.add_argument(
        "--to",
        choices=sorted(names_in("writers")),
        type=lambda text: format_named(text) or text,
        metavar="FORMAT",
        help="%(choices)s (default: by the output's suffix, or else a summary)",
    )
    parser.add_argument("-o", "--output", metavar="PATH", help="a file, or a folder for several inputs")
    add_reading_arguments(parser, "the drawing decides")
    parser.add_argument("--view", choices=("ink", "tidy"), help="what an SVG shows")
    parser.add_argument("--style", choices=("us", "iec"), help="the circuit symbols of a tidy drawing")
    parser.add_argument("--analysis", choices=("auto", "op", "transient", "ac"), help="what a netlist runs")
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="processes (default: one for each core)")
    parser.add_argument("--profile", action="store_true", help="show the time that each stage takes")


def run(args: Namespace) -> int:
    output = None if args.output in (None, "-") else Path(args.output)
    if args.output == "":
        raise InkError("the path after -o is empty")
    is_batch = len(args.files) > 1 or args.files[0].is_dir()
    is_folder = output is not None and (is_batch or output.is_dir() or args.output.endswith(("/", os.sep)))
    _check_options(args, output, is_folder)
    files = list(dict(files_in(args.files, output)).items())
    outputs = Outputs([*(path for path, _ in files), Path(args.domain or files[0][0])])
    if output and not is_folder:
        outputs.check(output)
    tasks = _whole_files(files) if is_batch else _pages_of(*files[0], args)
    is_many = is_batch or len(tasks) > 1
    if is_many and args.to and not output:
        if args.to != "json":
            advice = (
                "name a folder with -o" if is_batch else "choose one with --pages, or name a file with -o"
            )
            raise InkError(f"there are several drawings: {advice}")
        args.to = JSON_LINES
    if args.profile:
        _profile(args, _whole_files(files))
    failures, domains = [], Counter[str]()
    for task, result in _results(args, tasks):
        try:
            if result.failure:
                raise InkError(result.failure)
            if output is None:
                _print(result.content)
            else:
                path = outputs.write(_path_for(task, result, args.to, output, is_folder), result.content)
        except InkError as error:
            failures.append(str(error))
            continue
        domains[result.domain] += 1
        if not is_many and (remark := _remark(result, args)):
            say(f"{result.title}: {remark}")
        elif is_many and output and not is_folder:
            say(f"{result.title}: read as {result.domain}; wrote {path}")
    for failure in failures:
        say(failure)
    if is_many:
        done = ", ".join(f"{number} read as {name}" for name, number in domains.most_common()) or "none read"
        say(f"{done}; {len(failures)} failed" if failures else done)
    return BAD_INPUT if failures else 0


def _check_options(args: Namespace, output: Path | None, is_folder: bool) -> None:
    if args.jobs is not None and args.jobs < 1:
        raise InkError("--jobs is at least 1")
    if output and is_folder and not output.is_dir() and (output.exists() or format_of(output)):
        raise InkError(f"{output}: several inputs need a folder for their results, not a file")
    if output and not args.to:
        args.to = "json" if is_folder else format_of(output)
        if not args.to:
            suffixes = " ".join(load("writers", name).suffixes[0] for name in names_in("writers"))
            raise InkError(f"{output}: its suffix names no format; use one of {suffixes}, or --to")
    if not args.to and (args.view or args.style or args.analysis):
        raise InkError("--view, --style and --analysis are options of a format; choose one with --to or -o")
    if args.domain:
        domain = domain_named(args.domain, args.method)
        if args.to and not load("writers", args.to).accepts(domain):
            raise InkError(f"{args.to} cannot hold {domain.name}")


def _whole_files(files: list[tuple[Path, Path]]) -> list[Task]:
    """Files that differ only in their suffix keep it in the names of their results."""
    stems = Counter(place.with_suffix("") for _, place in files)
    return [
        Task(path, place if stems[place.with_suffix("")] > 1 else place.with_suffix(""))
        for path, place in files
    ]


def _pages_of(path: Path, place: Path, args: Namespace) -> list[Task]:
    pages = drawings(path, args)
    return [Task(path, place.with_suffix(""), page, len(pages) > 1) for page in pages]


def _results(args: Namespace, tasks: list[Task]) -> Iterator[tuple[Task, Result]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    jobs = min(args.jobs or (cores if len(tasks) >= _FEWEST_FOR_A_POOL else 1), len(tasks))
    with ExitStack() as stack:
        pool = None
        if jobs > 1:
            from concurrent.futures import ProcessPoolExecutor

            pool = ProcessPoolExecutor(jobs)
            stack.callback(pool.shutdown, cancel_futures=True)
        answers: Iterable[tuple[Task, list[Result] | Exception]]
        answers = streamed(partial(convert, args), tasks, pool, window=8 * jobs)
        if len(tasks) > 1 and sys.stderr.isatty() and (args.output or not sys.stdout.isatty()):
            from tqdm import tqdm

            answers = tqdm(
                answers, total=len(tasks), unit=" pages" if tasks[0].page else " files", leave=False
            )
        for task, answer in answers:
            if isinstance(answer, InkError | OSError):
                answer = [Result(str(task.path), None, failure=described(answer))]
            elif isinstance(answer, Exception):
                if len(tasks) == 1:
                    raise answer
                answer = [Result(str(task.path), None, failure=f"{task.path}: internal error: {answer!r}")]
            yield from ((task, result) for result in answer)


def _profile(args: Namespace, tasks: list[Task]) -> None:
    watches = Stopwatch(), Stopwatch()
    for watch in watches:
        # Failures are reported by the run proper.
        list(streamed(partial(convert, args, watch=watch), tasks, None, window=1))
    print(table(*watches), file=sys.stderr)


def _path_for(task: Task, result: Result, format: str, output: Path, is_folder: bool) -> Path:
    page = f".page{result.page}" if result.page else ""
    if is_folder:
        return output / f"{task.place}{page}{load('writers', format).suffixes[0]}"
    return output.with_stem(f"{output.stem}{page}")


def _print(content: str | bytes) -> None:
    if isinstance(content, str):
        sys.stdout.write(content if content.endswith("\n") else f"{content}\n")
    elif sys.stdout.isatty():
        raise InkError("this format is not text; name a file for it with -o")
    else:
        sys.stdout.buffer.write(content)


def _remark(result: Result, args: Namespace) -> str:
    if result.is_empty:
        return "there is no pen ink in it"
    remarks = [f"read as {result.domain}"] if args.to and not args.domain else []
    if result.problems and args.to not in (None, "json", "spice"):
        remarks.append(f"{result.problems} problem(s), which are listed if you leave out --to and -o")
    return "; ".join(remarks)
