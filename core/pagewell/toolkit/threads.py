"""Threads that can be stopped, and that give way to each other when they need the processor.

Threads share the GIL evenly, so a few heavy jobs would starve a light one. Here the oldest job runs
freely. Those that run beside it are watched through their own thread's profile function, which
pauses each while a cheaper one is at work. A job that runs alone is never watched.
"""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from types import FrameType
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_SLICE_SECONDS = 0.005
_SECONDS_BETWEEN_STOPS = 0.25
_BYTES_A_SECOND = 20_000_000
#: How long the oldest job has the processor to itself. An ordinary page needs less.
_PATIENCE_SECONDS = 0.05
#: A job that has not worked for this long is blocked, perhaps by a paused one, and delays nobody.
_BLOCKED_SECONDS = 0.25
#: Jobs that cost more run in order of arrival, so that few hold their memory at once.
_HEAVY_SECONDS = 0.5
#: An exception at a random place in these can leave a lock held, or a module half made.
_FRAGILE_MODULES = ("importlib._bootstrap", "logging", "threading")
#: A pause in these holds a lock that others need. Python 3.11 has one in `cached_property`.
_LOCKING_MODULES = (*_FRAGILE_MODULES, "functools")

_sharing: list[SharingJob[Any]] = []  # the oldest first
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_sharing.clear)


class _Stopped(BaseException):
    pass


class Job(Generic[T]):
    """Starts a function in a daemon thread, which holds up neither others nor the exit."""

    def __init__(self, function: Callable[[], T]) -> None:
        self.future: Future[T] = Future()
        self._context = contextvars.copy_context()
        self._thread = threading.Thread(
            target=self._work, args=[function], name="pagewell-work", daemon=True
        )
        self._thread.start()

    async def outcome(self) -> T:
        """Return what the function returns, or raise what it raises. Cancelling stops the job."""
        try:
            return await asyncio.wrap_future(self.future)
        finally:
            self._keep_stopping()

    def _keep_stopping(self) -> None:
        if not self.future.done():
            self.stop()
            asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_STOPS, self._keep_stopping)

    def stop(self) -> None:
        """Raise an exception in the thread, as Ctrl-C would, if it is at a safe place.

        Call this until the future is done. A call into C ends before the exception is raised.
        """
        import ctypes

        if self.future.cancel() or self.future.done():
            return
        thread = self._thread.ident or 0
        if _is_at_work(sys._current_frames().get(thread), outside=_FRAGILE_MODULES):
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Stopped))

    def _work(self, function: Callable[[], T]) -> None:
        if not self.future.set_running_or_notify_cancel():
            return
        with contextlib.suppress(RuntimeError):  # the waiting loop may have closed
            try:
                self.future.set_result(self._call(function))
            except _Stopped:  # not passed on, since its traceback holds all the job's memory
                self.future.set_exception(TimeoutError("the work was stopped"))
            except BaseException as error:
                self.future.set_exception(error)

    def _call(self, function: Callable[[], T]) -> T:
        return self._context.run(function)


def _is_at_work(frame: FrameType | None, outside: tuple[str, ...]) -> bool:
    while frame and not str(frame.f_globals.get("__name__")).startswith(outside):
        if frame.f_code is Job._call.__code__:
            return True
        frame = frame.f_back
    return False


class SharingJob(Job[T]):
    """A job that needs the processor. `size`, the bytes that it reads, hints at how much."""

    def __init__(self, function: Callable[[], T], size: int = 0) -> None:
        self._guess, self._used = size / _BYTES_A_SECOND, 0.0
        self._seen = self._looked = time.monotonic()
        self._free_since: float | None = None
        self._wake: queue.SimpleQueue[None] = queue.SimpleQueue()
        super().__init__(function)

    def _work(self, function: Callable[[], T]) -> None:
        _sharing.append(self)
        try:
            super()._work(function)
        finally:
            _sharing.remove(self)
            for job in _sharing[:1] + sorted(_sharing[1:], key=SharingJob._rank)[:1]:
                job._wake.put(None)

    def _call(self, function: Callable[[], T]) -> T:
        self._hosts_profiler = sys.getprofile()
        try:
            return super()._call(lambda: self._begin(function))
        finally:
            sys.setprofile(self._hosts_profiler)

    def _begin(self, function: Callable[[], T]) -> T:
        if self._give_way():
            sys.setprofile(self._watch)
        return function()

    def _watch(self, frame: FrameType, *_: object) -> None:
        if time.monotonic() - self._looked < _SLICE_SECONDS:
            return
        if (used := time.thread_time()) - self._used > _SLICE_SECONDS / 2:
            self._used = used
            if _is_at_work(frame, outside=_LOCKING_MODULES) and not self._give_way():
                sys.setprofile(self._hosts_profiler)
        self._looked = time.monotonic()

    def _give_way(self) -> bool:
        """Wait for this job's turn, and say whether it must still be watched."""
        while True:
            self._seen = now = time.monotonic()
            oldest, *others = _sharing
            if oldest is self:
                self._free_since = now
                return False
            if now - (oldest._free_since or oldest._seen) >= _PATIENCE_SECONDS:
                at_work = (job for job in others if now - job._seen < _BLOCKED_SECONDS)
                if (first := min(at_work, key=SharingJob._rank)) is self:
                    return True
                first._wake.put(None)
            with contextlib.suppress(queue.Empty):
                self._wake.get(timeout=_PATIENCE_SECONDS)

    def _rank(self) -> int:
        """One more for each doubling of the cost, so that like jobs do not keep changing places."""
        return int(min(max(self._guess, self._used), _HEAVY_SECONDS) / _SLICE_SECONDS).bit_length()
