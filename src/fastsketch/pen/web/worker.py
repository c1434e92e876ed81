"""A process for slow jobs. A thread would not do: it would hold the GIL while a stroke waits."""

import asyncio
import copyreg
import io
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from fastsketch.domains.domain import Domain
from fastsketch.errors import InkError

T = TypeVar("T")

TIME_LIMIT = 120.0
"""Seconds for one job, after which the process is replaced."""
_SIZE_BYTES = 8


class Worker:
    """Runs module-level functions, one at a time. The process ends when this one does, however that is."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def run(self, job: Callable[..., T], *arguments: Any) -> T:
        # A caller that goes away must not leave its answer in the pipe for the next one.
        failed, answer = await asyncio.shield(self._exchange(job, arguments))
        if failed:
            raise InkError(answer)
        return answer

    async def _exchange(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[bool, Any]:
        async with self._turn:
            if self._process is None or self._process.returncode is not None:
                pipe = asyncio.subprocess.PIPE
                start = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import main; main()"
                self._process = await asyncio.create_subprocess_exec(
                    sys.executable, "-c", start, *sys.path, stdin=pipe, stdout=pipe, start_new_session=True
                )
            requests, answers = self._process.stdin, self._process.stdout
            assert requests and answers
            requests.write(_packed((job, arguments)))
            try:
                async with asyncio.timeout(TIME_LIMIT):
                    size = int.from_bytes(await answers.readexactly(_SIZE_BYTES))
                    return pickle.loads(await answers.readexactly(size))
            except (TimeoutError, asyncio.IncompleteReadError):
                await self.stop()
                return True, "that took too long, or too much memory, and was stopped"

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process and process.returncode is None:
            with suppress(ProcessLookupError):
                if sys.platform == "win32":
                    process.kill()
                else:  # With any simulator that it has started.
                    os.killpg(process.pid, signal.SIGKILL)
            await process.wait()


def _packed(value: Any) -> bytes:
    pickler = pickle.Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {**copyreg.dispatch_table, Domain: _as_shipped}
    pickler.dump(value)
    return stream.tell().to_bytes(_SIZE_BYTES) + stream.getvalue()


def _as_shipped(domain: Domain) -> Any:
    """No job finds symbols, so what a domain has learnt of the user's hand can stay behind."""
    return (domain.unadapted or domain).__reduce_ex__(pickle.HIGHEST_PROTOCOL)


def main() -> None:
    """Answer the parent's requests until its pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while size := int.from_bytes(requests.read(_SIZE_BYTES)):
        try:
            job, arguments = pickle.loads(requests.read(size))
            answer = _packed((False, job(*arguments)))
        except Exception as error:
            if not isinstance(error, InkError | ImportError):
                traceback.print_exc()
            answer = _packed((True, str(error) or type(error).__name__))
        try:
            answers.write(answer)
            answers.flush()
        except BrokenPipeError:
            return
