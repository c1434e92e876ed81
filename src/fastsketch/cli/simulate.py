"""`fastsketch simulate`: a drawn circuit's voltages as a table, a plot or CSV."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastsketch.cli.conversion import recognise
from fastsketch.cli.inputs import add_reading_arguments, drawings, path_named
from fastsketch.cli.outputs import Outputs
from fastsketch.cli.profile import Stopwatch
from fastsketch.cli.summary import summary
from fastsketch.domains.circuits.analysis import ANALYSES
from fastsketch.errors import InkError
from fastsketch.simulation import SimulationError, simulate
from fastsketch.simulation.running import DOUBTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=path_named, metavar="FILE", help="an ink file or a saved sketch")
    parser.add_argument(
        "--analysis",
        choices=ANALYSES,
        default="auto",
        help="default: a transient if anything can change with time, or else the operating point",
    )
    parser.add_argument("--stop", metavar="TIME", help="the end of a transient, such as 5ms")
    parser.add_argument(
        "--band", nargs=2, metavar=("LOW", "HIGH"), help="an AC sweep's ends, such as 10 1MHz"
    )
    parser.add_argument("--source", metavar="NAME", help="the source that an AC sweep drives")
    parser.add_argument(
        "-o", "--plot", type=path_named, metavar="PATH", help="save a plot: .png, .svg or .pdf"
    )
    parser.add_argument(
        "--csv",
        type=path_named,
        metavar="PATH",
        help="save all the numbers; - prints them instead of the table",
    )
    add_reading_arguments(parser, "circuits")
    parser.add_argument(
        "--accept-doubts", action="store_true", help="go on despite open pins and doubtful values"
    )
    parser.add_argument("--time-limit", type=float, default=60.0, metavar="SECONDS", help="default: 60")


def run(args: Namespace) -> int:
    outputs = Outputs([args.file, Path(args.domain or args.file)])
    for path in filter(None, (args.plot, args.csv)):
        outputs.check(path)
    pages = drawings(args.file, args)
    if len(pages) > 1:
        raise InkError(f"{args.file}: {len(pages)} pages have ink; choose one with --page")
    try:
        diagram = recognise(pages[0][1], args, Stopwatch(), default="circuits")
        options = {
            key: getattr(args, key) for key in ("stop", "band", "source", "accept_doubts", "time_limit")
        }
        result = simulate(diagram, args.analysis, **options)
    except InkError as error:
        kinds = {problem.kind for problem in error.problems} if isinstance(error, SimulationError) else set()
        advice = (
            " Give values with --set, or go on with --accept-doubts."
            if kinds and kinds <= set(DOUBTS)
            else ""
        )
        raise InkError(f"{args.file}: {error}{advice}") from None
    if args.plot:
        outputs.write(args.plot, result.picture(args.plot.suffix))
    if args.csv == Path("-"):
        print(result.to_csv(), end="")
        return 0
    if args.csv:
        outputs.write(args.csv, result.to_csv())
    # The parts come first, so that a misread value is seen and the nets' names mean something.
    print(summary(diagram, str(args.file), with_problems=False))
    print(result)
    return 0
