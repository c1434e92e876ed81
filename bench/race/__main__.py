"""Race fastsketch's kernels against their peers, and against your own."""

import argparse
import os
import platform
import runpy
import sys
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when the peers load

import numpy as np

from bench.race import ink, report
from bench.race.events import EVENTS
from bench.race.peers import Entry
from bench.race.timing import run_heat
from fastsketch import kernels


def entries_in(path: Path) -> dict[str, Entry]:
    """A file enters each event for which it has a function, with `prepare_<kernel>` if it has that too."""
    names = runpy.run_path(str(path))
    entries = {kernel: Entry(path.stem, names[kernel]) for kernel in EVENTS if kernel in names}
    for kernel, entry in entries.items():
        entries[kernel] = entry._replace(prepare=names.get(f"prepare_{kernel}", entry.prepare))
    return entries


def parse_arguments(argv: list[str] | None) -> tuple[argparse.Namespace, dict[str, dict[str, Entry]]]:
    parser = argparse.ArgumentParser(prog="python -m bench.race", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=EVENTS, metavar="KERNEL", help=", ".join(EVENTS))
    parser.add_argument("--enter", nargs="+", type=Path, default=[], metavar="FILE", help="your own kernels")
    parser.add_argument("--real", action="store_true", help="use the corpus's circuits, not generated ink")
    parser.add_argument("--seconds", type=float, default=0.3, help="timing for each row (default 0.3)")
    parser.add_argument("--plot", type=Path, default=Path("build/race.png"), help="default build/race.png")
    options = parser.parse_args(argv)
    guests = {}
    for path in options.enter:
        if not path.is_file():
            parser.error(f"{path} is not a file")
        if path.stem in (*guests, "fastsketch", "pykdtree"):
            parser.error(f"there is already an entry named {path.stem}; rename {path}")
        guests[path.stem] = entries_in(path)
        if not guests[path.stem]:
            parser.error(f"{path} defines none of {', '.join(EVENTS)}")
    return options, guests


def main(argv: list[str] | None = None) -> int:
    """Return 1 if any entry gave a wrong answer."""
    options, guests = parse_arguments(argv)
    drawings = ink.real_drawings() if options.real else ink.generated_drawings()
    entered = [kernel for kernel in EVENTS if any(kernel in entries for entries in guests.values())]
    heats = []
    for kernel in dict.fromkeys(options.only or entered or EVENTS):
        event = EVENTS[kernel]
        entries = event.entries() + [own[kernel] for own in guests.values() if kernel in own]
        for size, count in event.counts.items():
            heats.append(
                run_heat(event, size, entries, list(event.inputs(drawings, size, count)), options.seconds)
            )
    print(report.table(heats, list(guests)))
    level = kernels.fit_line.__module__.rpartition("_")[2]
    print(
        f"\n{'Real' if options.real else 'Generated'} ink, one thread, {platform.machine()} ({level}),"
        f" Python {platform.python_version()}, NumPy {np.__version__}. Plot: {options.plot}"
    )
    report.plot(heats, options.plot)
    return int(any(None in heat.microseconds.values() for heat in heats))


if __name__ == "__main__":
    sys.exit(main())
