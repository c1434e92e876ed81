"""Finding the files that ship with the package, and writing those of users."""

import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path

StrPath = str | os.PathLike[str]


def shipped(package: str, name: str) -> Path:
    """Return the path of a package's data file. `importlib.resources` is too slow to import."""
    return Path(import_module(package).__path__[0], name)


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Write so that a crash leaves the old file or the new one, never half of either."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if os.path.lexists(target):
                # A rename ignores the old file's permissions, so ask for them first.
                target.open("ab").close()
                partial.chmod(target.stat().st_mode)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()
