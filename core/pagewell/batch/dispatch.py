"""Moves jobs from a lazy source, through their hosts' queues and a runner, to the consumer."""

from __future__ import annotations

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine
from typing import Any

from pagewell import InvalidUrlError
from pagewell.batch.hosts import Hosts, Turn
from pagewell.batch.jobs import Job, Outcome, Runner, SavedPage
from pagewell.batch.options import Settings
from pagewell.batch.rows import Row, failure_row

# While every host in sight is busy, a lazy source is searched for others: so far, and so fast.
_LOOKAHEAD = 10_000
_BITE = 100
_SECONDS_BETWEEN_BITES = 0.1


class Dispatcher:
    """A row counts as under way until it is consumed, so a slow consumer slows the batch."""

    def __init__(self, runner: Runner, settings: Settings, *, in_memory: bool) -> None:
        self._runner, self._settings, self._in_memory = runner, settings, in_memory
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._hosts = Hosts(settings, self._changed.set)
        self._tasks: set[asyncio.Task[None]] = set()
        self._running = 0
        self._finished: deque[Row] = deque()
        self._source_ended = self._closed = False
        self._source_error: Exception | None = None
        self._fatal_error: BaseException | None = None

    async def rows(self, source: AsyncIterable[Job]) -> AsyncGenerator[Row, None]:
        self._spawn(self._read(source))
        self._spawn(self._start_jobs())
        try:
            while True:
                await self._until(lambda: self._finished or self._fatal_error or self._is_done())
                if not self._finished:
                    break
                self._changed.set()
                yield self._finished.popleft()
            if error := self._fatal_error or self._source_error:
                raise error
        finally:
            self._closed = True
            tasks = list(self._tasks)
            for task in tasks:
                task.cancel()
            self._hosts.close()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _is_done(self) -> bool:
        return self._source_ended and not self._running and not self._hosts.waiting

    def _has_room(self) -> bool:
        under_way = self._running + len(self._finished)
        return not self._fatal_error and (not under_way or self._runner.has_room(under_way))

    def _wants_more(self) -> bool:
        if self._hosts.waiting < self._settings.concurrency:
            return True
        starved = self._has_room() and not self._hosts.any_ready
        return starved and (self._in_memory or self._hosts.waiting < _LOOKAHEAD)

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            self._fatal_error = task.exception() or self._fatal_error
        self._changed.set()

    async def _read(self, source: AsyncIterable[Job]) -> None:
        next_rest = _BITE
        try:
            async for job in source:
                self._hosts.add(job)
                # Only a growing backlog slows the reading, so a quick batch is never held back.
                if self._hosts.waiting >= next_rest:
                    await asyncio.sleep(0 if self._in_memory else _SECONDS_BETWEEN_BITES)
                    next_rest = self._hosts.waiting + _BITE
                await self._until(self._wants_more)
        except Exception as error:
            self._source_error = error  # raised once the URLs that it did give have their rows
        self._source_ended = True

    async def _start_jobs(self) -> None:
        while True:
            await self._until(lambda: self._hosts.any_ready and self._has_room())
            self._running += 1
            self._spawn(self._run(self._hosts.take()))
            self._changed.set()

    async def _run(self, turn: Turn) -> None:
        outcome = await self._attempt(turn)
        self._running -= 1
        if self._hosts.finish(turn, outcome):
            self._finished.append(outcome.row)

    async def _attempt(self, turn: Turn) -> Outcome:
        job: object = turn.job
        if isinstance(job, SavedPage):
            try:
                body = await asyncio.to_thread(job.path.read_bytes)
            except OSError as error:
                return Outcome(failure_row(job.url, error))
            return await self._runner.extract(job.url, body, job.base_url)
        if not isinstance(job, str):
            fault = InvalidUrlError(f"a URL must be text, not {type(job).__name__}")
            return Outcome(failure_row(str(job), fault))
        if turn.host.pace.closed:
            return turn.host.pace.refusal(job)
        return await self._runner.fetch(job, self._on_pause)

    def _on_pause(self, url: str, seconds: float) -> None:
        def pause() -> None:
            if not self._closed:
                self._hosts.pause(url, seconds)

        with contextlib.suppress(RuntimeError):  # the batch and its loop have ended
            self._loop.call_soon_threadsafe(pause)
