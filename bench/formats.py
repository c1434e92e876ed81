"""Time the readers and the writers on small and large input: `python -m bench.formats`."""

import time
from collections.abc import Callable
from functools import partial

from bench.ink_files import FILES, scribbles
from bench.made_flowchart import flowchart
from fastsketch.formats import read_ink_bytes, writers_for


def milliseconds(work: Callable[[], object]) -> str:
    """Return the best of three runs, or of one if it is slow."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.3:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    best = 1000 * min(times)
    return f"{best:.1f}" if best < 10 else f"{best:,.0f}"


def table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] + ["---:"] * (len(header) - 1), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def main() -> None:
    pages = [scribbles(100), scribbles(1_000), scribbles(10_000), scribbles(1, 100_000)]
    table(
        ["Reading, ms", "100 strokes of 50 points", "1,000", "10,000", "1 stroke of 100,000 points"],
        [
            [f"`{name}`", *(milliseconds(partial(read_ink_bytes, make(page), name)) for page in pages)]
            for name, make in FILES.items()
        ],
    )
    diagrams = [flowchart(copies) for copies in (1, 10, 100)]
    rows = [["tidy layout alone", *(milliseconds(diagram.tidy) for diagram in diagrams)]]
    for name in writers_for("flowcharts"):
        rows.append([f"`{name}`", *(milliseconds(partial(diagram.export, name)) for diagram in diagrams)])
    rows.append(
        ["`svg`, tidy view", *(milliseconds(partial(d.export, "svg", view="tidy")) for d in diagrams)]
    )
    table(["Writing, ms", "7 shapes and 7 arrows", "70", "700"], rows)


if __name__ == "__main__":
    main()
