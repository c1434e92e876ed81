"""The errors that fastsketch raises on purpose."""

from importlib import import_module
from types import ModuleType


class InkError(ValueError):
    """Bad input. The message names the stroke, file or value, and the cause."""


class MissingExtraError(ImportError):
    """A feature needs an optional package. The message has the install command."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {module}: run `pip install '.[{extra}]'` in the fastsketch folder"
        ) from error
