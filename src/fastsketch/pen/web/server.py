"""Putting the server together and running it."""

import asyncio
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from fastsketch.domains.domain import Domain, resolve
from fastsketch.errors import InkError
from fastsketch.files import StrPath
from fastsketch.formats.limits import MAX_FILE_BYTES
from fastsketch.pen.web import guards
from fastsketch.pen.web.address import LOOPBACK, Address, listening
from fastsketch.pen.web.client import sentence
from fastsketch.pen.web.library import Library
from fastsketch.pen.web.opening import open_first
from fastsketch.pen.web.room import Room
from fastsketch.pen.web.routes import ROOM, close_sockets, routes

STATIC = Path(__file__).with_name("static")


def serve(
    file: StrPath | None = None,
    *,
    domain: Domain | str | None = None,
    page: int | None = None,
    host: str = LOOPBACK,
    port: int | None = None,
    data: StrPath | None = None,
    site: StrPath | None = None,
    on_ready: Callable[[Address], None] = lambda address: print(address.url(), flush=True),
) -> None:
    """Run the app until it is interrupted.

    Parameters
    ----------
    file, page
        A `.fastsketch` file to work on in place, or an ink file to start from. By default, the last sketch.
    port
        0 takes any free one.
    data
        The folder in which work is kept. By default, the user's data folder.
    site
        A folder with an `index.html` of your own, served in place of the app's page.
    """
    library = Library(None if data is None else Path(data))
    document = open_first(
        library, None if file is None else Path(file), resolve(domain) if domain else None, page
    )

    async def run() -> None:
        room, stopped = Room(library, document), asyncio.Event()
        with suppress(NotImplementedError, RuntimeError):  # Windows, or not the main thread.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
        try:
            with listening(host, port, library.folder) as (listener, address):
                async with running(room, listener, address, None if site is None else Path(site)):
                    on_ready(address)
                    await stopped.wait()
        finally:
            await room.close()

    with suppress(KeyboardInterrupt):
        asyncio.run(run())


@asynccontextmanager
async def running(
    room: Room, listener: socket.socket, address: Address, site: Path | None = None
) -> AsyncIterator[None]:
    # No access log: each line would hold the token.
    runner = web.AppRunner(_application(room, address, site), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()


def _application(room: Room, address: Address, site: Path | None) -> web.Application:
    throttle = guards.Throttle()

    @web.middleware
    async def politely(request: web.Request, handler: Handler) -> web.StreamResponse:
        await throttle.admit()
        try:
            return await handler(request)
        except InkError as error:
            raise web.HTTPBadRequest(text=sentence(error)) from None

    async def index(request: web.Request) -> web.StreamResponse:
        return web.FileResponse((site or STATIC) / "index.html")

    async def add_slash(request: web.Request) -> web.StreamResponse:
        raise web.HTTPFound(f"/{address.token}/")

    inner = web.Application(middlewares=[politely])
    inner[ROOM] = room
    inner.add_routes([web.get("/", index), web.get("", add_slash), web.static("/static", STATIC), *routes])
    if site:
        inner.add_routes([web.static("/", site)])
    inner.on_shutdown.append(close_sockets)
    app = web.Application(
        middlewares=[guards.gate(address.token, address.hosts)], client_max_size=MAX_FILE_BYTES
    )
    app.on_response_prepare.append(guards.add_headers)
    app.add_subapp(f"/{address.token}", inner)
    return app
