"""The one event loop that serves sync and async callers, and the threads that keep it free."""

from __future__ import annotations

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from pagewell.toolkit.threads import in_thread

T = TypeVar("T")

# More than the cores, since a hook may wait for a service.
_EXTRACTION_THREADS = 32


class _Runtime:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.loop: asyncio.AbstractEventLoop | None = None
        self.thread: threading.Thread | None = None
        self.extraction_slots = asyncio.Semaphore(_EXTRACTION_THREADS)


_runtime = _Runtime()
_inherited: list[_Runtime] = []


def _start_afresh() -> None:
    global _runtime
    # Kept alive: closing the parent's loop here would unregister sockets that it still polls.
    _inherited.append(_runtime)
    _runtime = _Runtime()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def submit(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Start a coroutine on Pagewell's loop. Cancelling the future cancels it."""
    with _runtime.lock:
        if _runtime.loop is None:
            _runtime.loop = loop = asyncio.new_event_loop()
            _runtime.thread = threading.Thread(
                target=loop.run_forever, name="pagewell", daemon=True
            )
            _runtime.thread.start()
    return asyncio.run_coroutine_threadsafe(coroutine, _runtime.loop)


def run_sync(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on Pagewell's loop, and wait for it. An interrupt cancels it."""
    if threading.current_thread() is _runtime.thread:
        coroutine.close()
        raise RuntimeError("a blocking call from an async hook would deadlock; await the async one")
    future = submit(coroutine)
    try:
        return future.result()
    finally:
        future.cancel()


async def in_extraction_thread(function: Callable[[], T]) -> T:
    """Like `in_thread`, for work that holds a page in memory, so that only so many run at once."""
    async with _runtime.extraction_slots:
        return await in_thread(function)
