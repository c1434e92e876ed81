"""Pick the build of a `csrc/simd` module that suits this processor."""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from fastsketch.kernels._cpu import supported_levels


def levels(name: str) -> list[str]:
    """Return the instruction sets at which `name` was built and can run, slowest first."""
    return [level for level in supported_levels() if find_spec(f"fastsketch.kernels._{name}_{level}")]


def load(name: str, level: str | None = None) -> ModuleType:
    """Import `csrc/simd/<name>.pyx` at `level`, else at `FASTSKETCH_SIMD`, else at the fastest."""
    usable = levels(name)
    level = level or os.environ.get("FASTSKETCH_SIMD") or usable[-1]
    if level not in usable:
        raise ImportError(f"FASTSKETCH_SIMD={level} does not run here; choose from {', '.join(usable)}")
    return import_module(f"fastsketch.kernels._{name}_{level}")
