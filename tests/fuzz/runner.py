"""Run fuzz cases in this process, with whichever build it imports: `python -m tests.fuzz.runner`."""

import argparse
import faulthandler
import signal
import sys
import time
import traceback
from pathlib import Path

from tests.fuzz.cases import CASES, run

HANG_SECONDS = 120
"""Of CPU time, so that a busy machine is no finding."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--progress", type=Path, help="a file that names the running case, should it crash")
    options = parser.parse_args()
    faulthandler.register(signal.SIGPROF, chain=True)  # shows where it hung, even in C, and ends the process
    faults = set()
    for name in options.case:
        seeds = range(options.seed, options.seed + max(round(options.runs * CASES[name][1]), 1))
        start = time.process_time()
        for seed in seeds:
            if options.progress:
                options.progress.write_text(f"--case {name} --seed {seed} --runs 0")
            signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
            try:
                run(name, seed)
            except Exception as error:
                where = traceback.extract_tb(error.__traceback__)[-1]
                if (where.filename, where.lineno) not in faults:
                    faults.add((where.filename, where.lineno))
                    print(
                        f"--case {name} --seed {seed}: {error!r} at {where.filename}:{where.lineno}",
                        flush=True,
                    )
        print(f"{name}: {len(seeds):,} runs in {time.process_time() - start:.1f} s", flush=True)
    loaded = sorted(
        name.rpartition(".")[2] for name in sys.modules if name.startswith("fastsketch.kernels._")
    )
    print(f"{len(faults)} findings. Compiled modules reached: {' '.join(loaded)}")
    if options.progress:
        options.progress.unlink()
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
