"""Serves an asynchronous batch to a caller that has no event loop, or cannot use its own."""

from __future__ import annotations

import asyncio
import contextlib
import queue
import sys
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Generator, Iterable
from typing import Any

from pagewell.batch.jobs import Job
from pagewell.batch.rows import Row

_ROWS_HANDED_OVER = 16
_END = object()


class Bridge:
    """The batch runs in a thread of its own. The source is read in the caller's thread alone,
    as a database cursor must be.
    """

    def __init__(self) -> None:
        self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._replies: asyncio.Queue[Any] = asyncio.Queue()
        self._room = asyncio.Semaphore(_ROWS_HANDED_OVER)

    async def relay(self, source: Iterable[Job]) -> AsyncIterator[Job]:
        """`source`, as the batch's thread may read it."""
        jobs = None

        def read() -> Any:
            nonlocal jobs
            try:
                jobs = iter(source) if jobs is None else jobs
                return next(jobs, _END), None
            except Exception as error:
                return None, error

        while True:
            self._inbox.put(("read", read))
            job, error = await self._replies.get()
            if error:
                raise error
            if job is _END:
                return
            yield job

    def drive(self, rows: AsyncGenerator[Row, None]) -> Generator[Row, None, None]:
        loop = asyncio.new_event_loop()
        task = loop.create_task(self._forward(rows))

        def tell(function: Callable[..., object], *arguments: object) -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(function, *arguments)

        thread = threading.Thread(
            target=self._run, args=(loop, task), name="pagewell-batch", daemon=True
        )
        thread.start()
        try:
            while (message := self._inbox.get())[0] != "end":
                kind, value = message
                if kind == "read":
                    tell(self._replies.put_nowait, value())
                else:
                    tell(self._room.release)
                    yield value
            task.result()
        finally:
            tell(task.cancel)
            # A garbage collector may bring us here in any thread, even one that the batch needs.
            if not sys.is_finalizing() and thread is not threading.current_thread():
                thread.join(timeout=10)

    async def _forward(self, rows: AsyncGenerator[Row, None]) -> None:
        async with contextlib.aclosing(rows):
            async for row in rows:
                await self._room.acquire()
                self._inbox.put(("row", row))

    def _run(self, loop: asyncio.AbstractEventLoop, task: asyncio.Task[None]) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            self._inbox.put(("end", None))
