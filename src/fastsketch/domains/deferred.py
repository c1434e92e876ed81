"""Functions that are imported on first call, so that a first stroke loads only what it needs."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def deferred(module: str, name: str) -> Callable[..., Any]:
    return lambda *arguments, **options: getattr(import_module(module), name)(*arguments, **options)
