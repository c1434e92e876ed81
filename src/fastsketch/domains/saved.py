"""The JSON envelope that saved profiles and taught domains share; docs/teaching.md describes it."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from fastsketch.errors import InkError
from fastsketch.files import StrPath
from fastsketch.ink.strokes import Stroke

T = TypeVar("T")
Json = dict[str, Any]

VERSION = 1
MAX_BYTES = 64_000_000


def encode(kind: str, body: Mapping[str, Any]) -> bytes:
    content = {"format": f"fastsketch-{kind}", "version": VERSION, **body}
    data = json.dumps(content, separators=(",", ":"), allow_nan=False).encode()
    if len(data) > MAX_BYTES:
        raise InkError(f"the {kind} takes {len(data):,} bytes; the limit is {MAX_BYTES:,}")
    return data


def decode(kind: str, data: bytes, build: Callable[[Json], T]) -> T:
    """Check the envelope and hand its content to `build`, whose failures count as damage."""
    if len(data) > MAX_BYTES:
        raise InkError(f"the {kind} is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InkError(f"this is not a fastsketch {kind}, or it is damaged: {error}") from None
    if not isinstance(content, dict) or content.get("format") != f"fastsketch-{kind}":
        raise InkError(f"this is not a fastsketch {kind}")
    try:
        if content["version"] <= VERSION:
            return build(content)
    except KeyError as error:
        raise InkError(f"the {kind} is damaged: it lacks {error}") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InkError(f"the {kind} is damaged: {error}") from None
    raise InkError(
        f"the {kind} has format version {content['version']}, and this fastsketch reads up to "
        f"{VERSION}: update fastsketch to open it"
    )


def read(path: StrPath, from_bytes: Callable[[bytes], T]) -> T:
    try:
        with Path(path).open("rb") as file:
            return from_bytes(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InkError(f"{path}: {error.strerror}") from None
    except InkError as error:
        raise InkError(f"{path}: {error}") from None


def listed(strokes: Iterable[Stroke]) -> list[list[list[float]]]:
    return [stroke.tolist() for stroke in strokes]
