"""One connected page: what it is sent, and the slow answers that are worked out for it."""

import asyncio
from collections.abc import Awaitable, Callable

from aiohttp import WSMsgType, web

from fastsketch.pen.web.protocol import Watch, encode

MOST_UNSENT = 2_000
"""Messages. A page that falls further behind is dropped, and catches up when it reconnects."""


class Client:
    def __init__(self, socket: web.WebSocketResponse, drop: Callable[[], None]) -> None:
        self.socket, self.watch = socket, Watch()
        self._drop = drop
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue(MOST_UNSENT)
        self._outdated: list[asyncio.Event] = []
        self._tasks = [asyncio.create_task(self._deliver())]

    def send(self, message: bytes) -> None:
        """Queue a message. It never waits, so a stalled page holds up no other."""
        try:
            self._unsent.put_nowait(message)
        except asyncio.QueueFull:
            self._drop()

    def complain(self, error: Exception | str) -> None:
        self.send(encode({"type": "error", "error": sentence(error)}))

    def keep_current(self, work: Callable[[Watch], Awaitable[bytes | None]], pause: float) -> None:
        """After each change and a pause, send what `work` gives, unless another change has overtaken it."""
        self._outdated.append(outdated := asyncio.Event())

        async def repeat() -> None:
            while await outdated.wait():
                while outdated.is_set():
                    outdated.clear()
                    await asyncio.sleep(pause)
                try:
                    if (message := await work(self.watch)) and not outdated.is_set():
                        self.send(message)
                except Exception as error:  # The next change gets a new try.
                    self.complain(error)

        self._tasks.append(asyncio.create_task(repeat()))

    def outdate(self) -> None:
        for event in self._outdated:
            event.set()

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _deliver(self) -> None:
        try:
            while True:
                await self.socket.send_frame(await self._unsent.get(), WSMsgType.TEXT)
        except ConnectionError:
            self._drop()


def sentence(error: Exception | str) -> str:
    """Errors are worded to follow a prefix; on the page they stand alone."""
    text = str(error)
    is_word = text.partition(" ")[0].isalpha() and not text.startswith("ngspice")
    return (text[:1].upper() + text[1:] if is_word else text).rstrip(".") + "."
