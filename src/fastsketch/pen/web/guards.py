"""Who may talk to the server, and how fast."""

import asyncio
import hmac
import time
from collections.abc import Collection

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
MESSAGES_A_SECOND = 200
BYTES_A_MESSAGE = 20_000
"""A longer message counts as several."""


def gate(token: str, hosts: Collection[str]) -> Middleware:
    """Admit only requests whose path starts with `token`, to one of `hosts`, from the app's own origin.

    The check of the host stops a site that points its own name at this machine.
    """

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        if host not in hosts:
            raise web.HTTPForbidden(text="This server does not answer to that host name.")
        if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
            raise web.HTTPForbidden(text="This server does not answer pages from other sites.")
        given = request.rel_url.raw_path.removeprefix("/").partition("/")[0]
        if not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
            raise web.HTTPForbidden(text="Open the whole address that `fastsketch draw` printed last.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


class Throttle:
    """Slows a sender down to the rate limit. Nothing is dropped, so a backlog of strokes still arrives."""

    def __init__(self) -> None:
        self._free_at = 0.0

    def delay(self, size: int, now: float) -> float:
        """Count a message, and return the seconds that it must wait. One second's worth may come at once."""
        self._free_at = max(self._free_at, now - 1) + max(1, size / BYTES_A_MESSAGE) / MESSAGES_A_SECOND
        return max(0.0, self._free_at - now)

    async def admit(self, size: int = 0) -> None:
        if delay := self.delay(size, time.monotonic()):
            await asyncio.sleep(delay)
