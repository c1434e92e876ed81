"""A process for slow jobs. A thread would not do: it would hold the GIL while a stroke waits."""

import asyncio
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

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
                    sys.executable, "-c", start, *sys.path, stdin=pipe, stdout=pipe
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
            process.kill()
            await process.wait()


def _packed(value: Any) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(_SIZE_BYTES) + data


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
