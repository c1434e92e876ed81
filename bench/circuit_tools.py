"""Time what follows a circuit's recognition: python -m bench.circuit_tools"""

import resource
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fastsketch import simulate
from fastsketch.diagram import Diagram
from tests.circuits.drawn import amplifiers

COPIES = (1, 12, 125)
STEPS: dict[str, Callable[[Diagram], object]] = {
    "name and check": lambda read: replace(read, is_read=False).read(),
    "tidy layout": Diagram.tidy,
    "SPICE": partial(Diagram.export, format="spice"),
    "CircuiTikZ": partial(Diagram.export, format="circuitikz"),
    "KiCad": partial(Diagram.export, format="kicad"),
    "operating point": simulate,
    "transient, 1,000 steps": partial(simulate, stop=1e-3),
}


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_ms(step: Callable[[Diagram], object], diagram: Diagram) -> float:
    times = []
    for _ in range(3 if len(diagram.symbols) > 100 else 7):
        start = cpu_seconds()
        step(diagram)
        times.append(cpu_seconds() - start)
    return 1e3 * min(times)


def main() -> None:
    pages = [amplifiers(copies).read() for copies in COPIES]
    print("| Step, ms | " + " | ".join(f"{len(page.symbols):,} symbols" for page in pages) + " |")
    print("|---|" + "--:|" * len(pages))
    for name, step in STEPS.items():
        print(f"| {name} | " + " | ".join(f"{best_ms(step, page):.1f}" for page in pages) + " |")


if __name__ == "__main__":
    main()
