"""From a diagram to text or a file: picking the writer and checking what it is asked."""

from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

from fastsketch.diagram import Diagram, Rules
from fastsketch.domains.domain import resolve
from fastsketch.errors import InkError
from fastsketch.files import StrPath, write_atomically
from fastsketch.formats.discovery import load, name_for_suffix, names_in


def has_pins(domain: Rules) -> bool:
    return domain.is_wired


def has_connectors(domain: Rules) -> bool:
    return not domain.is_wired


class Writer(NamedTuple):
    title: str
    """The format's name for people."""
    suffixes: tuple[str, ...]
    """In lower case, with the dot. The first is the usual one."""
    write: Callable[..., str | bytes]
    """Takes a diagram that has been read, and the format's options as keywords."""
    accepts: Callable[[Rules], bool] = lambda domain: True
    """Whether the format can hold diagrams of a domain."""


def writers_for(domain: Rules | str) -> dict[str, Writer]:
    """Return the writers that can hold diagrams of `domain`, by the name that `export` takes."""
    rules = resolve(domain) if isinstance(domain, str) else domain
    writers = {name: load("writers", name) for name in names_in("writers")}
    return {name: writer for name, writer in writers.items() if writer.accepts(rules)}


def format_of(path: StrPath) -> str | None:
    """Return the name of the format that the suffix of `path` stands for, if there is one."""
    return name_for_suffix("writers", Path(path).suffix.lower())


def format_named(text: str) -> str | None:
    """Return the name of the format that a name or a suffix stands for, if there is one."""
    name = text.lower().lstrip(".")
    return name if name in names_in("writers") else name_for_suffix("writers", f".{name}")


def export(diagram: Diagram, format: str, **options: Any) -> str | bytes:
    """Write `diagram` in a format, given by its name or its suffix."""
    name = format_named(format)
    writer: Writer | None = load("writers", name) if name else None
    if writer is None or not writer.accepts(diagram.domain):
        cause = f"{name} cannot hold {diagram.domain.name}" if writer else f"there is no format {format!r}"
        raise InkError(f"{cause}; choose from {', '.join(writers_for(diagram.domain))}")
    known = list(signature(writer.write).parameters)[1:] if options else []
    for option in options:
        if option not in known:
            raise InkError(f"{name} has no option {option!r}; it has {', '.join(known) or 'none'}")
    return writer.write(diagram.read(), **options)


def save(diagram: Diagram, path: StrPath, **options: Any) -> None:
    """Write `diagram` to `path`, in the format that its suffix names. No half-written file is left."""
    format = format_of(path)
    if format is None:
        suffixes = " ".join(writer.suffixes[0] for writer in writers_for(diagram.domain).values())
        raise InkError(f"{path}: no format has the suffix {Path(path).suffix!r}; choose from {suffixes}")
    write_atomically(path, export(diagram, format, **options))
