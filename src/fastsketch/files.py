"""Finding the files that ship with the package, and writing those of users."""

import os
from importlib import import_module
from pathlib import Path

StrPath = str | os.PathLike[str]


def shipped(package: str, name: str) -> Path:
    """Return the path of a package's data file. `importlib.resources` is too slow to import."""
    return Path(import_module(package).__path__[0], name)


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Write so that a crash leaves the old file or the new one, never half of either."""
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
