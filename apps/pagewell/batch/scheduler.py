"""Decides which job runs when: a queue for each host, politeness, and a bound on what is held."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections import OrderedDict, deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine, Mapping
from typing import Any, Protocol, TypeAlias

from pagewell import InvalidUrlError
from pagewell.batch.hosts import Host, Outcome, Turn
from pagewell.batch.options import OneSite, Settings
from pagewell.batch.rows import Row, failure_row, site_of
from pagewell.batch.sources import Job, SavedPage, url_of

# While every host in sight is busy, a lazy source is searched for others: so far, and so fast.
_LOOKAHEAD = 10_000
_READ_AT_ONCE = 100
_SECONDS_BETWEEN_READS = 0.1

#: Told a URL, and the seconds for which its site asks to be left alone. Any thread may call it.
OnPause: TypeAlias = Callable[[str, float], None]
#: Gives a URL's own keywords for `fetch_content`, when its turn comes.
Keywords: TypeAlias = Callable[[str], Mapping[str, Any]]


class Runner(Protocol):
    """Does jobs. It raises only what must end the batch; any other failure is a row."""

    async def start(self) -> None: ...

    async def close(self) -> None: ...

    def has_room(self, under_way: int) -> bool: ...

    async def fetch(self, url: str, on_pause: OnPause, keywords: Mapping[str, Any]) -> Outcome: ...

    async def extract(self, page: SavedPage, body: bytes) -> Outcome: ...


class Scheduler:
    """A row counts as under way until it is consumed, so a slow consumer slows the batch."""

    def __init__(self, runner: Runner, settings: Settings, keywords: Keywords) -> None:
        self._runner, self._settings, self._keywords = runner, settings, keywords
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._hosts: dict[str | None, Host] = {}
        self._ready: OrderedDict[Host, None] = OrderedDict()
        self._waiting = self._running = 0
        self._finished: deque[Row] = deque()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._error: BaseException | None = None

    def add(self, job: Job) -> None:
        """Queue a job. This may be called until the last row has been consumed."""
        host = self._host(site_of(job) if isinstance(job, str) else None)
        host.waiting.append(Turn(job))
        self._waiting += 1
        self._review(host)

    async def rows(self, source: AsyncIterable[Job], in_memory: bool) -> AsyncGenerator[Row, None]:
        def is_done() -> bool:
            return reading.done() and not self._running and not self._waiting

        reading = self._spawn(self._read(source, in_memory))
        self._spawn(self._start_jobs())
        try:
            while True:
                await self._until(lambda: self._finished or self._error or is_done())
                if not self._finished:
                    break
                self._changed.set()
                yield self._finished.popleft()
            if error := self._error or reading.result():
                raise error
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            for host in self._hosts.values():
                if host.timer:
                    host.timer.cancel()

    async def _read(self, source: AsyncIterable[Job], in_memory: bool) -> Exception | None:
        """Queue the source's jobs. Return its error, to be raised once those have rows."""

        def wants_more() -> bool:
            starved = self._has_room() and not self._ready
            within_reach = in_memory or self._waiting < _LOOKAHEAD
            return self._waiting < self._settings.concurrency or (starved and within_reach)

        next_rest, guard = _READ_AT_ONCE, OneSite(self._settings)
        try:
            async for job in source:
                guard.check(job)
                self.add(job)
                # Only a growing backlog slows the reading, so a quick batch is never held back.
                if self._waiting >= next_rest:
                    await asyncio.sleep(0 if in_memory else _SECONDS_BETWEEN_READS)
                    next_rest = self._waiting + _READ_AT_ONCE
                await self._until(wants_more)
        except Exception as error:
            return error
        return None

    async def _start_jobs(self) -> None:
        while True:
            await self._until(lambda: self._ready and self._has_room())
            host, _ = self._ready.popitem(last=False)
            self._waiting -= 1
            self._running += 1
            self._spawn(self._run(host, host.start()))
            self._review(host)

    async def _run(self, host: Host, turn: Turn) -> None:
        rest = None
        if host.closed:
            host.active -= 1
            turn.row = host.refusal(turn, url_of(turn.job))
        else:
            rest = host.finish(turn, await self._attempt(turn.job))
        self._running -= 1
        if rest is None:
            self._finished.append(turn.row)
        else:
            self._waiting += 1
            host.resting += 1
            self._review(host)
            await asyncio.sleep(rest)
            host.resting -= 1
            host.waiting.append(turn)
        self._review(host)

    async def _attempt(self, job: object) -> Outcome:
        if isinstance(job, SavedPage):
            try:
                body = await asyncio.to_thread(job.path.read_bytes)
            except OSError as error:
                return Outcome(failure_row(job.url, error))
            return await self._runner.extract(job, body)
        if not isinstance(job, str):
            fault = InvalidUrlError(f"a URL must be text, not {type(job).__name__}")
            return Outcome(failure_row(str(job), fault))
        return await self._runner.fetch(job, self._pause, self._keywords(job))

    def _pause(self, url: str, seconds: float) -> None:
        def pause() -> None:
            if self._tasks and (name := site_of(url)):
                host = self._host(name)
                host.limit.pause(seconds)
                host.trusted = False
                self._review(host)

        with contextlib.suppress(RuntimeError):  # the batch and its loop have ended
            self._loop.call_soon_threadsafe(pause)

    def _host(self, name: str | None) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, self._settings)
        return self._hosts[name]

    def _review(self, host: Host) -> None:
        """Mark a host as ready, or set a timer for when it may be, or forget it to bound memory."""
        self._changed.set()
        if host.timer:
            host.timer.cancel()
        wait = host.closed_until - time.monotonic() if host.closed else host.limit.wait
        places = self._settings.per_host if host.trusted else 1
        has_place = host.name is None or host.active < places
        if host.waiting and has_place and (wait <= 0 or host.closed):
            self._ready[host] = None
            return
        self._ready.pop(host, None)
        if wait > 0:
            host.timer = self._loop.call_later(wait, self._review, host)
        elif not (host.waiting or host.active or host.resting):
            del self._hosts[host.name]

    def _has_room(self) -> bool:
        under_way = self._running + len(self._finished)
        return not self._error and (not under_way or self._runner.has_room(under_way))

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        def on_done(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled():
                self._error = task.exception() or self._error
            self._changed.set()

        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(on_done)
        return task
