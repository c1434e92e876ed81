"""The `.fastsketch` file, which docs/embedding.md describes.

A header, a snapshot and any number of later entries, one a line, so that saving a stroke is one append.
"""

import base64
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from fastsketch.diagram import Diagram
from fastsketch.domains.domain import Domain, resolve
from fastsketch.domains.profile import Profile
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Stroke, as_stroke
from fastsketch.live.board import Board
from fastsketch.live.checks import apply_checked, check_history, check_labels, is_sound
from fastsketch.live.log import Log, Step
from fastsketch.live.state import Patch, Settings, State
from fastsketch.parse.page import Parsed, assemble
from fastsketch.parse.stages import Findings

T = TypeVar("T")

VERSION = 1
MAX_BYTES = 256_000_000
_FORMAT = "fastsketch-sketch"


class Header(msgspec.Struct):
    format: str
    version: int


class SavedRegion(msgspec.Struct):
    strokes: tuple[int, ...]
    findings: msgspec.Raw
    """Findings can be worked out again, so they are decoded apart, and a fault in them loses no ink."""


class Snapshot(msgspec.Struct):
    domain: str
    taught: str | None
    learn: bool
    settings: Settings
    state: Patch
    undo: list[Step]
    redo: list[Step]
    regions: list[SavedRegion]
    reading: msgspec.Raw


class Entry(msgspec.Struct, omit_defaults=True):
    operation: Literal["do", "undo", "redo", "configure", "drop"]
    step: Step | None = None
    settings: Settings | None = None
    keep: int = 0
    regions: list[SavedRegion] = []


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"columns": value.shape[1], "data": value.astype("<f8", copy=False).tobytes()}
    return value.item() if isinstance(value, np.generic) else dict(value)


def _stroke(_: type, value: Any) -> Any:
    try:
        return as_stroke(np.frombuffer(base64.b64decode(value["data"]), "<f8").reshape(-1, value["columns"]))
    except (KeyError, OverflowError):
        raise ValueError("a stroke has `columns` and `data`") from None


def _json(value: Any) -> bytes:
    return msgspec.json.encode(value, enc_hook=_plain)


def line(value: Snapshot | Entry) -> bytes:
    content = _json(value)
    return b"%08x %b\n" % (zlib.crc32(content), content)


def _from_line(data: bytes, number: int, kind: type[T]) -> T:
    content = data[9:].removesuffix(b"\r")
    if data[:9] != b"%08x " % zlib.crc32(content):
        raise InkError(f"line {number} does not match its checksum")
    return msgspec.json.decode(content, type=kind, dec_hook=_stroke)


def saved_region(parsed: Parsed) -> SavedRegion:
    return SavedRegion(tuple(parsed.region.strokes), msgspec.Raw(_json(parsed.findings)))


def encode(board: Board, log: Log, read: Diagram | None) -> bytes:
    """Return the whole file. `read` is the diagram with its handwriting read, if that is at hand."""
    domain = board.base
    reading = read and Findings(
        read.symbols, read.connectors, read.wires, read.text, read.leftover, read.doubts
    )
    snapshot = Snapshot(
        domain.name,
        domain.to_bytes().decode() if domain.lessons else None,
        board.learns,
        board.settings,
        board.state.values_for(),
        log.done,
        log.undone,
        [saved_region(parsed) for parsed in sorted(view.parsed for view in board.views().values())],
        msgspec.Raw(_json(reading)),
    )
    data = _json(Header(_FORMAT, VERSION)) + b"\n" + line(snapshot)
    if len(data) > MAX_BYTES:
        raise InkError(f"the sketch takes {len(data):,} bytes; the limit is {MAX_BYTES:,}: drop its history")
    return data


def decode(data: bytes, domain: Domain | str | None, profile: Profile | None) -> tuple[Board, Log, Diagram]:
    if len(data) > MAX_BYTES:
        raise InkError(f"the sketch is larger than the limit of {MAX_BYTES:,} bytes")
    first, _, rest = data.partition(b"\n")
    try:
        header = msgspec.json.decode(first[:200], type=Header)
    except (msgspec.MsgspecError, UnicodeError):
        header = None
    if not header or header.format != _FORMAT:
        raise InkError("this is not a fastsketch sketch")
    if header.version > VERSION:
        raise InkError(
            f"the sketch has format version {header.version}, and this fastsketch reads up to {VERSION}: "
            "update fastsketch to open it"
        )
    # What follows the last line break is an entry whose writer was killed.
    lines = rest.split(b"\n")[:-1]
    with _damage():
        if not lines:
            raise InkError("it is cut short")
        snapshot = _from_line(lines[0], 2, Snapshot)
        entries = [_from_line(entry, number, Entry) for number, entry in enumerate(lines[1:], 3)]
    if domain is None:
        domain = Domain.from_bytes(snapshot.taught.encode()) if snapshot.taught else snapshot.domain
    board, log = Board(resolve(domain), profile, snapshot.learn), Log()
    with _damage():
        _replay(board, log, snapshot, entries)
    check_labels(board.state, log, board.base.name, board.base.kinds)
    return board, log, _as_last_seen(board, snapshot, entries)


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise InkError(f"the sketch is damaged: {error}") from None


def _replay(board: Board, log: Log, snapshot: Snapshot, entries: list[Entry]) -> None:
    state, settings = board.state, snapshot.settings
    log.done, log.undone = snapshot.undo, snapshot.redo
    apply_checked(state, snapshot.state)
    state.settle()
    check_history(state, log, State(board.base))
    for entry in entries:
        if entry.operation == "configure":
            settings = entry.settings or settings
        elif entry.operation == "drop":
            log.drop(entry.keep)
        elif step := entry.step if entry.operation == "do" else log.next(entry.operation):
            apply_checked(state, step.patch)
            log.record(entry.operation, Step(step.action, state.inverse()))
            state.settle()
        else:
            raise InkError(f"there is nothing to {entry.operation}")
    board.configure(settings)


def _as_last_seen(board: Board, snapshot: Snapshot, entries: list[Entry]) -> Diagram:
    regions = [*snapshot.regions, *(region for entry in entries for region in entry.regions)]
    latest = {stroke: region for region in regions for stroke in region.strokes}
    strokes, saved = board.state.page.strokes, {}
    for region in regions:
        if all(id in strokes and latest[id] is region for id in region.strokes):
            ink = {id: strokes[id] for id in region.strokes}
            if findings := _findings(region.findings, ink, board.base):
                saved[region.strokes] = findings
    is_whole = board.restore(saved)
    diagram = board.diagram()
    if not entries and (reading := _findings(snapshot.reading, strokes, board.base)):
        read = assemble(board.domain, board.state.page, [reading], typed=diagram.typed, is_read=True)
        diagram.keep_reading(read)
        return diagram if is_whole else read
    return diagram


def _findings(raw: msgspec.Raw, strokes: Mapping[int, Stroke], domain: Domain) -> Findings | None:
    try:
        findings = msgspec.json.decode(raw, type=Findings)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        return None
    return findings if is_sound(findings, strokes, domain.kinds) else None
