"""The open sketch and the pages that show it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fastsketch.diagram import Diagram
from fastsketch.errors import InkError
from fastsketch.live.sketch import Sketch
from fastsketch.pen.backend import Outcome
from fastsketch.pen.scene import Scene
from fastsketch.pen.web import greeting, protocol
from fastsketch.pen.web.actions import Actions
from fastsketch.pen.web.client import Client, sentence
from fastsketch.pen.web.details import details
from fastsketch.pen.web.library import Document, Library
from fastsketch.pen.web.protocol import Edit, Watch, encode
from fastsketch.pen.web.readouts import readouts
from fastsketch.pen.web.worker import Worker

# Seconds without a change, before slow work starts.
READING_PAUSE = 0.03
SIMULATION_PAUSE = 0.25

_log = logging.getLogger(__name__)


class Room:
    def __init__(self, library: Library, document: Document) -> None:
        self.library, self.document = library, document
        self.clients: set[Client] = set()
        self.reader, self.simulator = Worker(), Worker()
        self.turn = asyncio.Lock()
        """Held while the sketch changes or is replaced."""
        self._actions = Actions()
        self._scene = Scene()

    async def join(self, client: Client) -> None:
        async with self.turn:
            client.send(self._hello())
            self.clients.add(client)
        client.keep_current(self._details, READING_PAUSE)
        client.keep_current(self._simulation, SIMULATION_PAUSE)

    def leave(self, client: Client) -> None:
        self.clients.discard(client)
        client.stop()

    async def receive(self, client: Client, data: str | bytes) -> None:
        try:
            message = protocol.read_message(data)
        except protocol.UNREADABLE as error:
            return client.complain(f"the server could not read a message: {error}")
        if isinstance(message, Watch):
            client.watch = message
            return client.outdate()
        async with self.turn:
            # An edit of another sketch stays with its page, which sends it again when that one is open.
            if message.sketch == self.document.id:
                self._edit(client, message)

    async def open(self, make: Callable[[], Document]) -> None:
        """Put another sketch in place of the open one, which stays in the library."""
        async with self.turn:
            before, self.document = self.document, await asyncio.to_thread(make)
            self._greet_all()
        await self.read_aside(before.sketch)
        await asyncio.to_thread(before.close)
        self.document.path.touch()  # The next start opens the sketch that changed last.

    async def alter(self, change: Callable[[], object]) -> None:
        """Make a slow change to the open sketch, such as another domain."""
        async with self.turn:
            await asyncio.to_thread(change)
            self._greet_all()

    async def close(self) -> None:
        try:
            await self.read_aside(self.document.sketch)
            # A page may still hold strokes for it.
            self.document.close(keep_blank=True)
        finally:
            await self.reader.stop()
            await self.simulator.stop()

    async def read_aside(self, sketch: Sketch) -> None:
        """Saving a whole sketch reads its handwriting, so have the worker do that first."""
        if (diagram := sketch.diagram).text:
            with suppress(InkError):
                diagram.keep_reading(await self.reader.run(Diagram.read, diagram))

    def _edit(self, client: Client, edit: Edit) -> None:
        done: dict[str, Any] = {"id": edit.id}
        outcome, document = Outcome(), self.document
        try:
            if not document.has_had(edit.id):
                outcome = self._actions.perform(protocol.read_action(edit.action), document.sketch)
        except (InkError, *protocol.UNREADABLE) as error:
            done["error"] = sentence(error)
        except Exception as error:
            # It goes unconfirmed, so the page keeps the stroke and offers it again.
            _log.exception("an edit failed")
            return client.complain(f"that change is not saved yet: {error}")
        else:
            document.record(edit.id)
        action = outcome.changes.action
        done |= {"action": action, "chosen": outcome.changes.tapped, "selected": outcome.selected}
        figures, gone = self._scene.update(document.sketch.diagram)
        changed = action not in ("", "tap")
        update = {
            "type": "update",
            "changed": changed,
            "items": [figure._asdict() for figure in figures],
            "gone": gone,
        }
        update |= greeting.describe_state(document.sketch)
        client.send(encode(update | {"done": done}))
        if changed:
            for other in self.clients - {client}:
                other.send(encode(update))
            for each in self.clients:
                each.outdate()
        if action in ("relabel", "strike", "undo", "redo"):
            self.library.save_profile()

    def _greet_all(self) -> None:
        self._scene = Scene()
        hello = self._hello()
        for client in self.clients:
            client.send(hello)
            client.outdate()

    def _hello(self) -> bytes:
        sketch = self.document.sketch
        self._scene.update(sketch.diagram)
        hello = {
            "type": "hello",
            "sketch": self.document.id,
            "title": self.document.title,
            "domains": list(dict.fromkeys([*self.library.domain_names(), sketch.domain.name])),
            "naturalScale": greeting.natural_scale(self._scene),
            "items": [figure._asdict() for figure in self._scene.figures.values()],
        }
        return encode(hello | greeting.describe_domain(sketch.domain) | greeting.describe_state(sketch))

    async def _details(self, watch: Watch) -> bytes:
        sketch, fitted = self.document.sketch, None
        if watch.view == "fitted":
            fitted = [line for lines in (await asyncio.to_thread(sketch.segments)).values() for line in lines]
        return await self.reader.run(details, sketch.diagram, watch, fitted)

    async def _simulation(self, watch: Watch) -> bytes | None:
        if not watch.analysis:
            return None
        return await self.simulator.run(readouts, self.document.sketch.diagram, watch)
