"""The `fastsketch` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from fastsketch import __version__
from fastsketch.errors import InkError, MissingExtraError

COMMANDS = {
    "interpret": "turn ink files into netlists, diagrams, pictures or JSON",
    "simulate": "simulate a drawn circuit with ngspice",
    "draw": "open the pen app in a browser",
    "teach": "teach new symbols from a few examples",
}
BAD_INPUT = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InkError(f"{message} (see `{self.prog} --help`)")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # The matrices are small: more threads only slow the start and fight with a batch's processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = _Parser(prog="fastsketch", description="Turn pen strokes into working circuits and flowcharts.")
    parser.add_argument("--version", action="version", version=f"fastsketch {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(
                name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
            )
            if arguments[:1] == [name]:  # Only the chosen command pays for its imports.
                module = import_module(f"{__name__}.{name}")
                module.add_arguments(command)
                command.set_defaults(run=module.run)
        args, unknown = parser.parse_known_args(arguments or ["--help"])
        if unknown or "run" not in args:
            used = commands.choices.get(arguments[0], parser)
            used.error(f"unrecognized arguments: {' '.join(unknown)}" if unknown else "name a command first")
        status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InkError, MissingExtraError, OSError) as error:
        say(described(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130
    return status


def described(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror.lower()}" if error.filename else error.strerror.lower()
    return str(error)


def one_line(text: str) -> str:
    """Keep file names and labels from breaking a line or steering the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def say(message: str) -> None:
    print(f"fastsketch: {one_line(message)}", file=sys.stderr)
