"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import os
from pathlib import Path

StrPath = str | os.PathLike[str]


def write_atomically(path: StrPath, content: str | bytes) -> None:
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
