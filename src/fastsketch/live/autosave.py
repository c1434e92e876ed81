"""Keeping a file up to date with every action, at the cost of one short append each."""

from pathlib import Path

from fastsketch.files import StrPath, write_atomically
from fastsketch.live import file
from fastsketch.live.board import Board
from fastsketch.live.log import Log
from fastsketch.parse.page import Parsed

_LEAST_TAIL = 4_000_000
"""The file is written afresh once its entries take more bytes than this and than its snapshot."""


class Autosave:
    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).resolve()
        self._limit = 0
        self._seen: tuple[int, int] | None = None
        self._written: dict[int, Parsed] = {}

    def write(self, data: bytes, board: Board) -> None:
        write_atomically(self.path, data)
        self._seen, self._written = self._status(), _regions(board)
        self._limit = min(len(data) + max(len(data), _LEAST_TAIL), (len(data) + file.MAX_BYTES) // 2)

    def prepare(self, board: Board, log: Log) -> None:
        """Before an action, make sure that the file is as this sketch left it, and has room."""
        if not self._seen or self._seen != self._status() or self._seen[1] > self._limit:
            self.write(file.encode(board, log, None), board)

    def append(self, entry: file.Entry, board: Board) -> None:
        regions = _regions(board)
        entry.regions = [
            file.saved_region(new) for key, new in regions.items() if self._written.get(key) is not new
        ]
        data = file.line(entry)
        assert self._seen
        (identity, size), self._seen = self._seen, None
        with self.path.open("ab") as stream:
            stream.write(data)
        self._seen, self._written = (identity, size + len(data)), regions

    def _status(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_size


def _regions(board: Board) -> dict[int, Parsed]:
    return {key: view.parsed for key, view in board.views().items()}
