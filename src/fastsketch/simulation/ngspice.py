"""Running ngspice on a netlist and reading its answer. Its exit status alone proves nothing."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Problem
from fastsketch.errors import InkError

_TROUBLE = re.compile(r"(?im)^.*(singular matrix|error|too small|aborted|no convergence|fatal).*$")


class SimulationError(InkError):
    """The circuit has no result that can be trusted. `problems` point at the ink, where that is known."""

    def __init__(self, message: str, problems: Iterable[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)


def run(netlist: str, time_limit: float) -> dict[str, NDArray[Any]]:
    """Return the vectors of the netlist's one analysis, by ngspice's names for them."""
    program = shutil.which("ngspice")
    if program is None:
        raise SimulationError(
            "simulating needs ngspice: run `sudo apt install ngspice` or `brew install ngspice`, "
            "or get it from https://ngspice.sourceforge.io"
        )
    with TemporaryDirectory(prefix="fastsketch-") as folder:
        source, raw = Path(folder, "in.cir"), Path(folder, "out.raw")
        source.write_text(netlist, encoding="utf-8")
        try:
            done = subprocess.run(
                [program, "-b", "-n", "-r", raw.name, source.name],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                timeout=time_limit,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise SimulationError(f"ngspice did not finish within the limit of {time_limit:g} s") from None
        trouble = _TROUBLE.search(done.stderr)
        if trouble or done.returncode or not raw.exists():
            cause = " ".join(trouble[0].split()) if trouble else f"exit status {done.returncode}"
            raise SimulationError(f"ngspice could not solve the circuit: {cause}")
        return _vectors(raw.read_bytes())


def _vectors(raw: bytes) -> dict[str, NDArray[Any]]:
    head, found, data = raw.partition(b"\nBinary:\n")
    header = head.decode("utf-8", "replace")
    names = re.findall(r"(?m)^\t[0-9]+\t(\S+)", header)
    points = re.search(r"No\. Points: *([1-9][0-9]*)", header)
    number = np.dtype(np.complex128 if "Flags: complex" in header else np.float64)
    if not found or not points or len(data) != int(points[1]) * len(names) * number.itemsize:
        raise SimulationError("ngspice left no whole binary result")
    table = np.frombuffer(data, number).reshape(-1, len(names)).T.copy()
    if names[0] == "frequency":
        table[0].imag = 0  # ngspice leaves garbage there.
    if not np.isfinite(table).all():
        raise SimulationError("ngspice could not solve the circuit: its result is not finite")
    return dict(zip(names, table, strict=True))
