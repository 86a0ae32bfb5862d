"""The ways to start a batch: with an event loop, or without."""

from __future__ import annotations

import asyncio
import contextlib
import queue
import sys
import threading
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Coroutine,
    Generator,
    Iterable,
    Iterator,
)
from concurrent.futures import Future
from typing import Any, TypeVar, Unpack

from pagewell import ConfigError, Fetch, ask_plugins
from pagewell.batch.local import LocalRunner
from pagewell.batch.options import BatchOptions, OneSite, Settings
from pagewell.batch.rows import Row
from pagewell.batch.scheduler import Keywords, Runner, Scheduler
from pagewell.batch.sources import Job
from pagewell.toolkit.processes import usable_cores

_IN_MEMORY = (list, tuple, set, frozenset)
_END = object()

T = TypeVar("T")


def fetch_many(
    fetcher: Fetch, urls: Iterable[Job], **options: Unpack[BatchOptions]
) -> Generator[Row, None, None]:
    """Yield a row for each item of `urls`, in the order they finish.

    A failure is a row too. Only a wrong option, or the loss of the cluster, is raised.
    """
    return _rows_from_thread(fetcher, urls, _checked(urls, options))


def afetch_many(
    fetcher: Fetch, urls: Iterable[Job] | AsyncIterable[Job], **options: Unpack[BatchOptions]
) -> AsyncGenerator[Row, None]:
    """Yield rows as `fetch_many` does, for asyncio. A source that may block should be async."""
    return rows_of(fetcher, urls, _checked(urls, options))


def _checked(urls: object, options: BatchOptions) -> Settings:
    if isinstance(urls, str | bytes) or not isinstance(urls, Iterable | AsyncIterable):
        raise ConfigError(f"urls must be a list or other iterable, not {type(urls).__name__}")
    guard = OneSite(settings := Settings.of(options))
    for url in urls if isinstance(urls, _IN_MEMORY) else ():
        guard.check(url)
    return settings


async def rows_of(
    fetcher: Fetch,
    urls: Iterable[Job] | AsyncIterable[Job],
    settings: Settings,
    keywords: Keywords = lambda url: {},
) -> AsyncGenerator[Row, None]:
    source = urls if isinstance(urls, AsyncIterable) else _as_async(urls)
    runner = _runner(fetcher, settings)
    rows = Scheduler(runner, settings, keywords).rows(source, isinstance(urls, _IN_MEMORY))
    try:
        await runner.start()
        async with contextlib.aclosing(rows):
            async for row in rows:
                yield row
    finally:
        await runner.close()


async def _as_async(urls: Iterable[Job]) -> AsyncIterator[Job]:
    for url in urls:
        yield url


def _runner(fetcher: Fetch, settings: Settings) -> Runner:
    runner: Runner | None = ask_plugins(fetcher, "make_runner", fetcher=fetcher, settings=settings)
    if runner is None and settings.scheduler is not None:
        raise ConfigError("no enabled plugin takes the option 'scheduler'; see `pagewell plugins`")
    return runner or LocalRunner(fetcher, settings, usable_cores())


def _rows_from_thread(
    fetcher: Fetch, urls: Iterable[Job], settings: Settings
) -> Generator[Row, None, None]:
    """Run the batch in its own thread, but read `urls` in the caller's, as a cursor must be."""
    # The batch hands over a row, or None to ask for a job, and waits for the reply.
    inbox: queue.SimpleQueue[tuple[Row | None, Future[Any]] | None] = queue.SimpleQueue()

    async def hand_over(row: Row | None) -> Any:
        inbox.put((row, reply := Future[Any]()))
        return await asyncio.wrap_future(reply)

    async def ask_for_jobs() -> AsyncIterator[Job]:
        while (job := await hand_over(None)) is not _END:
            yield job

    async def forward_rows() -> None:
        source = urls if isinstance(urls, _IN_MEMORY) else ask_for_jobs()
        async with contextlib.aclosing(rows_of(fetcher, source, settings)) as rows:
            async for row in rows:
                await hand_over(row)

    jobs = iter(urls)
    with running_in_thread(forward_rows()) as done:
        done.add_done_callback(lambda _: inbox.put(None))
        while message := inbox.get():
            row, reply = message
            if reply.set_running_or_notify_cancel():
                try:
                    reply.set_result(None if row else next(jobs, _END))
                except Exception as error:
                    reply.set_exception(error)
            if row:
                yield row
        done.result()


@contextlib.contextmanager
def running_in_thread(work: Coroutine[Any, Any, T]) -> Iterator[Future[T]]:
    """Run a coroutine on a loop of its own, since the caller may have one. Leaving cancels it."""

    def run() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
            done.set_result(task.result())
        except BaseException as error:
            done.set_exception(error)

    loop, done = asyncio.new_event_loop(), Future[T]()
    task = loop.create_task(work)
    (thread := threading.Thread(target=run, name="pagewell-batch", daemon=True)).start()
    try:
        yield done
    finally:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(task.cancel)
        # A garbage collector may bring us here in any thread, even one that the batch needs.
        if not sys.is_finalizing() and thread is not threading.current_thread():
            thread.join(timeout=10)
