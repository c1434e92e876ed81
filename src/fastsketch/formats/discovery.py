"""Finding the format files, so that adding one needs no other change."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


@cache
def names_in(folder: str) -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in (Path(__file__).parent / folder).glob("[!_]*.py")))


def load(folder: str, name: str) -> Any:
    """Return the `READER` of a file in `readers`, or the `WRITER` of one in `writers`."""
    return getattr(import_module(f"{__package__}.{folder}.{name}"), folder[:-1].upper())


def name_for_suffix(folder: str, suffix: str) -> str | None:
    # A format's name mostly starts like its suffix. Trying those first spares loading the others.
    likely_first = sorted(names_in(folder), key=lambda name: name[:2] != suffix[1:3])
    return next((name for name in likely_first if suffix in load(folder, name).suffixes), None)
