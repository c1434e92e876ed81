"""The server's requests. Slow ones run in a worker or a thread, never on the event loop."""

import asyncio
from functools import partial
from inspect import signature
from pathlib import PurePath

from aiohttp import WSCloseCode, WSMsgType, web

from fastsketch import formats
from fastsketch.errors import InkError
from fastsketch.pen.web import greeting, opening, protocol
from fastsketch.pen.web.client import Client
from fastsketch.pen.web.details import about_item
from fastsketch.pen.web.guards import Throttle
from fastsketch.pen.web.room import Room
from fastsketch.pen.web.teaching import taught

MAX_CLIENTS = 16
MOST_LISTED = 200
ROOM = web.AppKey("room", Room)

routes = web.RouteTableDef()


def _json(value: object) -> web.Response:
    return web.Response(body=protocol.encode(value), content_type="application/json")


def _download(content: str | bytes) -> web.Response:
    """Whatever the format, the browser must not show it as a page of this origin."""
    body = content.encode() if isinstance(content, str) else content
    return web.Response(
        body=body, content_type="application/octet-stream", headers={"Content-Disposition": "attachment"}
    )


@routes.get("/socket")
async def socket(request: web.Request) -> web.WebSocketResponse:
    room, transport = request.app[ROOM], request.transport
    if len(room.clients) >= MAX_CLIENTS or not transport:
        raise web.HTTPServiceUnavailable(text=f"At most {MAX_CLIENTS} pages can be open at once.")
    link = web.WebSocketResponse(heartbeat=20, max_msg_size=protocol.MAX_MESSAGE_BYTES, compress=False)
    await link.prepare(request)
    client, throttle = Client(link, transport.abort), Throttle()
    try:
        await room.join(client)
        async for message in link:
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                await throttle.admit(len(message.data))
                await room.receive(client, message.data)
                await asyncio.sleep(0)  # Messages that are already here must not starve other pages.
    finally:
        room.leave(client)
    return link


async def close_sockets(app: web.Application) -> None:
    await asyncio.gather(*(client.socket.close(code=WSCloseCode.GOING_AWAY) for client in app[ROOM].clients))


@routes.get("/stencil")
async def stencil(request: web.Request) -> web.Response:
    return _json(await asyncio.to_thread(greeting.stencil_of, request.app[ROOM].document.sketch.domain))


@routes.get("/example")
async def example(request: web.Request) -> web.Response:
    if not (ink := greeting.example_of(request.app[ROOM].document.sketch.domain)):
        raise InkError("this kind of diagram has no example")
    return _json(formats.read_ink_bytes(ink, "example.json")[0])


@routes.get("/item")
async def item(request: web.Request) -> web.Response:
    room, id = request.app[ROOM], request.query.get("id", "")
    about = await room.reader.run(about_item, room.document.sketch.diagram, id)
    async with room.turn:
        return _json(about | {"ranking": room.document.sketch.alternatives(id) if about["label"] else []})


@routes.get("/export/{format}")
async def export(request: web.Request) -> web.Response:
    room, format = request.app[ROOM], request.match_info["format"]
    diagram = room.document.sketch.diagram
    if not (writer := formats.writers_for(diagram.domain).get(format)):
        raise InkError(f"{diagram.domain.name} cannot be exported in that format")
    view = "tidy" if request.query.get("view") == "tidy" else "ink"
    wishes = {"view": view, "style": "iec" if request.query.get("style") == "iec" else "us"}
    options = {name: wish for name, wish in wishes.items() if name in signature(writer.write).parameters}
    return _download(await room.reader.run(partial(formats.export, diagram, format, **options)))


@routes.get("/save")
async def save(request: web.Request) -> web.Response:
    room = request.app[ROOM]
    await room.read_aside(sketch := room.document.sketch)
    return _download(await asyncio.to_thread(sketch.to_bytes))


@routes.get("/sketches")
async def sketches(request: web.Request) -> web.Response:
    room = request.app[ROOM]
    listing = await asyncio.to_thread(room.library.listing)
    return _json([entry for entry in listing if entry["id"] != room.document.id][:MOST_LISTED])


@routes.post("/new")
async def new(request: web.Request) -> web.Response:
    room = request.app[ROOM]
    await room.open(partial(room.library.new, room.document.sketch.domain))
    return _json({})


@routes.post("/open")
async def open_earlier(request: web.Request) -> web.Response:
    room = request.app[ROOM]
    await room.open(partial(room.library.open, request.query.get("id", "")))
    return _json({})


@routes.post("/upload")
async def upload(request: web.Request) -> web.Response:
    """Open the file in the body. Its name gives only a format and a title."""
    room, page = request.app[ROOM], request.query.get("page", "")
    name = PurePath(request.query.get("name", "")[-200:]).name
    if page and not (page.isascii() and page.isdecimal() and len(page) < 9):
        raise InkError("a page is a number from 1")
    data = await request.read()
    if opening.is_sketch(name):
        await room.open(partial(opening.open_saved, room.library, data, name))
        return _json({})
    pages = await asyncio.to_thread(opening.inked_pages, data, name, int(page) if page else None)
    if len(pages) > 1:
        return _json({"pages": list(pages)})
    await room.open(partial(opening.open_ink, room.library, pages.popitem()[1], name))
    return _json({})


@routes.post("/domain")
async def switch_domain(request: web.Request) -> web.Response:
    room, name = request.app[ROOM], request.query.get("name", "")
    await room.alter(lambda: room.document.sketch.switch_domain(room.library.domain(name)))
    return _json({})


@routes.post("/teach")
async def teach(request: web.Request) -> web.Response:
    room = request.app[ROOM]
    try:
        lesson = protocol.read_lesson(await request.clone(client_max_size=protocol.MAX_MESSAGE_BYTES).read())
    except protocol.UNREADABLE as error:
        raise InkError(f"the server could not read the examples: {error}") from None

    def learn() -> None:
        domain = taught(room.document.sketch.domain, lesson, room.library)
        room.document.sketch.switch_domain(domain)
        room.library.keep_domain(domain)

    await room.alter(learn)
    return _json({})


@routes.delete("/profile")
async def reset_profile(request: web.Request) -> web.Response:
    library = request.app[ROOM].library
    library.profile.reset()
    library.save_profile()
    return _json({})
