"""Where results go. No result replaces an input, other ink, or another result of the same run."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from fastsketch.errors import InkError
from fastsketch.files import write_atomically
from fastsketch.formats import read_ink
from fastsketch.formats.reading import SKETCH_SUFFIX

_SIGNATURE = re.compile(rb'[">]fastsketch["<]|\A\{\s*"version": 1,\s*"domain"')
_HEAD_BYTES = 1024


class Outputs:
    def __init__(self, inputs: Iterable[Path]) -> None:
        self._inputs = {_identity(path) for path in inputs} - {None}
        self._written: set[str] = set()

    def check(self, path: Path) -> None:
        if _identity(path) in self._inputs:
            raise InkError(f"{path} is an input, so it is not overwritten; choose another output")
        if _holds_ink(path):
            raise InkError(f"{path} holds pen ink, so it is not overwritten; choose another output")

    def write(self, path: Path, content: str | bytes) -> Path:
        """Write to `path`, or to a numbered name beside it if this run has used that one."""
        wanted, numbers = path, count(2)
        while (key := str(path).casefold()) in self._written:
            path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
        self.check(path)
        self._written.add(key)
        try:
            if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
                path.write_bytes(content.encode() if isinstance(content, str) else content)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
        except (FileExistsError, NotADirectoryError):
            raise InkError(f"cannot write {path}: {path.parent} is not a folder") from None
        except OSError as error:
            raise InkError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
        return path


def is_result(path: Path) -> bool:
    """Tell whether fastsketch wrote a file. Some of its results can be read as ink."""
    with suppress(OSError), path.open("rb") as file:
        return bool(_SIGNATURE.search(file.read(_HEAD_BYTES)))
    return False


def _holds_ink(path: Path) -> bool:
    with suppress(InkError, OSError):
        if path.is_file() and path.stat().st_size:
            return path.suffix.lower() == SKETCH_SUFFIX or (not is_result(path) and any(read_ink(path)))
    return False


def _identity(path: Path) -> tuple[int, int] | None:
    """What stays the same through links and through differences of case."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
