"""Where the server listens, the names that it answers to, and the address that it gives out."""

import ipaddress
import json
import os
import secrets
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import ifaddr
from filelock import FileLock, Timeout

from fastsketch.errors import InkError

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
USUAL_PORT = 8642
"""A browser keeps unsent strokes by port, so the port stays the same if it can."""


class Address(NamedTuple):
    names: Sequence[str]
    """The host names that are answered. The first is for this machine's browser."""
    port: int
    token: str

    def url(self, name: str | None = None) -> str:
        return f"http://{self._authority(name or self.names[0])}/{self.token}/"

    @property
    def hosts(self) -> set[str]:
        """What a request's `Host` header may be."""
        return {self._authority(name).lower() for name in self.names}

    @property
    def shared_urls(self) -> list[str]:
        """The addresses for other devices, the likeliest first."""
        return [self.url(name) for name in self.names if not _is_loopback(name)]

    def _authority(self, name: str) -> str:
        return (f"[{name}]" if ":" in name else name) + ("" if self.port == 80 else f":{self.port}")


def _is_loopback(name: str) -> bool:
    return name in ("localhost", "::1") or name.startswith("127.")


def own_addresses() -> list[str]:
    """Ask the system for this machine's IPv4 addresses. Nothing is sent."""
    return [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]


def names_for(host: str, own: Sequence[str]) -> list[str]:
    """Return the names that lead to a server bound to `host`, on a machine with the addresses `own`."""
    if host != EVERYWHERE:
        return [host, "localhost"] if host in (LOOPBACK, "::1") else [host]
    usable = [ip for ip in map(ipaddress.ip_address, own) if not ip.is_loopback and not ip.is_link_local]
    # Home networks mostly use 192.168, and containers' bridges 172.
    usable.sort(
        key=lambda ip: (not ip.is_private, not str(ip).startswith("192."), str(ip).startswith("172."))
    )
    return [LOOPBACK, "localhost", *map(str, usable)]


@contextmanager
def listening(host: str, port: int | None, folder: Path) -> Iterator[tuple[socket.socket, Address]]:
    """Bind a socket. A server that was killed comes back at its old address, so open pages find it again."""
    host = EVERYWHERE if host == "::" else host
    names = names_for(host, own_addresses() if host == EVERYWHERE else [])
    with _note_file(folder) as note:
        left = _left_behind(note, host)
        with _bound(host, port, left.get("port", USUAL_PORT)) as listener:
            port = listener.getsockname()[1]
            token = left["token"] if left.get("port") == port else secrets.token_urlsafe(18)
            if note:
                with open(note, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                    json.dump({"host": host, "port": port, "token": token}, file)
            yield listener, Address(names, port, token)


@contextmanager
def _note_file(folder: Path) -> Iterator[Path | None]:
    """Yield the file that holds the address while a server runs, or None if another server has it."""
    lock = FileLock(folder / "address.lock")
    with suppress(Timeout):
        lock.acquire(blocking=False)
    note = folder / "address.json" if lock.is_locked else None
    try:
        yield note
    finally:
        if note:
            note.unlink(missing_ok=True)
        lock.release()


def _left_behind(note: Path | None, host: str) -> dict:
    with suppress(OSError, ValueError):
        if note and (left := json.loads(note.read_bytes()))["host"] == host:
            return left
    return {}


def _bound(host: str, port: int | None, usual: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, usual), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise InkError(f"cannot listen on {host}, port {port or usual}: {cause}") from None
