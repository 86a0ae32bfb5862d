"""Runs blocking work in threads, which stop at a checkpoint once nobody waits for them."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_abandoned: contextvars.ContextVar[threading.Event] = contextvars.ContextVar("abandoned")


class _Abandoned(BaseException):
    """Not an `Exception`, so that no hook takes it for a failure to recover from."""


def checkpoint() -> None:
    """End this thread's work if its call has timed out or been cancelled."""
    if (abandoned := _abandoned.get(None)) and abandoned.is_set():
        raise _Abandoned


def start_thread(function: Callable[[], T]) -> Future[T]:
    """Call a function in a daemon thread, which holds up neither other calls nor the exit."""
    future, context = Future[T](), contextvars.copy_context()

    def work() -> None:
        if future.set_running_or_notify_cancel():
            with contextlib.suppress(RuntimeError):  # the waiting loop may have closed
                try:
                    future.set_result(context.run(function))
                except BaseException as error:
                    future.set_exception(error)

    threading.Thread(target=work, name="pagewell-work", daemon=True).start()
    return future


async def in_thread(function: Callable[[], T]) -> T:
    """Return what a blocking function returns. If cancelled, it ends at its next `checkpoint`."""
    abandoned = threading.Event()

    def work() -> T:
        _abandoned.set(abandoned)
        return function()

    try:
        return await asyncio.wrap_future(start_thread(work))
    except asyncio.CancelledError:
        abandoned.set()
        raise
