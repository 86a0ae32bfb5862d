"""Runs functions in child processes, where a hang or a crash costs only that call.

Not `multiprocessing`: its workers import the caller's main module again, outlive a parent that is
killed, and cannot be started from a daemon process such as a Dask worker.
"""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import IO, TYPE_CHECKING, Any, TypeVar

from pagewell.errors import DeadlineError, LimitError, PluginError
from pagewell.toolkit.threads import Job

if TYPE_CHECKING:
    from pagewell.config import Limits

T = TypeVar("T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m._serve()"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_STARTUP_SECONDS = 60.0
_IDLE_SECONDS = 30.0
_LONGEST_SECONDS = 86_400.0
_POLL_SECONDS = 0.05

#: Children that wait for another file, by their parent, which a fork changes, and their memory.
_spare: dict[tuple[int, int], list[ChildProcess]] = {}


def read_in_child(function: Callable[[], T], limits: Limits) -> T:
    """Return what a function that reads a stranger's file returns, or raise what it raises.

    It runs in a child process, so it and its result must pickle. The child is killed if the call
    is abandoned. Raises `LimitError` past `max_file_memory_bytes` or `max_file_seconds`.
    """
    memory, seconds = limits.max_file_memory_bytes, limits.max_file_seconds
    spare = _spare.setdefault((os.getpid(), memory), [])
    try:
        child = spare.pop()
    except IndexError:
        child = ChildProcess(memory, nice=10)
    try:
        return child.call(function, seconds)
    except DeadlineError:
        raise LimitError(
            f"the file takes over {seconds:g} s to read; raise max_file_seconds under [limits]"
        ) from None
    except (MemoryError, _Crash):  # native code aborts when it is refused memory
        raise LimitError(
            f"the file crashed its reader, or needs over {memory:,} bytes of memory; "
            "raise max_file_memory_bytes under [limits]"
        ) from None
    finally:
        spare.append(child)


class ChildProcess:
    """Takes one call at a time. Starts when needed, and ends when idle, closed or orphaned.

    Args:
        memory: The bytes that the process may allocate. Only Linux enforces this.
        preload: An object to unpickle at each start, so that its imports cost no call's time.
        nice: How far to lower its priority, on Linux.
    """

    def __init__(self, memory: int | None = None, preload: object = None, nice: int = 0) -> None:
        self._setup = pickle.dumps(functools.partial(_set_up, memory, nice, preload))
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = False

    def start(self) -> None:
        with self._lock:
            if self._closed:
                raise RuntimeError("the child process is closed")
            if self._process and self._process.poll() is None:
                return
            if getattr(sys, "frozen", False) or not sys.executable:
                raise OSError("this program has no Python interpreter to start")
            self._kill()
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**_ONE_THREAD, **os.environ},
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        try:
            self._exchange(self._setup, _STARTUP_SECONDS)
        except BaseException:
            self._kill()  # it has no memory cap yet
            raise

    def call(
        self, function: Callable[[], T], seconds: float, wanted: Callable[[], bool] = lambda: True
    ) -> T:
        """Return what the function returns, or raise what it raises. Both are pickled.

        Raises `DeadlineError` if it was killed, after `seconds` or once it was no longer `wanted`,
        and `PluginError` if it crashed.
        """
        self.start()
        result: T = self._exchange(pickle.dumps(function), min(seconds, _LONGEST_SECONDS), wanted)
        return result

    def close(self) -> None:
        """Kill the process, even during another thread's call."""
        with self._lock:
            self._closed = True
            self._kill()

    def _exchange(
        self, function: bytes, seconds: float, wanted: Callable[[], bool] = lambda: True
    ) -> Any:
        process, started = self._process, time.monotonic()
        assert process and process.stdin and process.stdout
        try:
            pickle.dump((function, max(seconds, 0.001)), process.stdin)
            process.stdin.flush()
            answer = _receive(process.stdout, wanted)
        except BaseException as error:  # even after Ctrl-C, no late answer may meet the next call
            self._kill()
            if isinstance(error, DeadlineError) or not isinstance(error, Exception):
                raise
            if time.monotonic() - started >= seconds:
                message = f"the work took over {seconds:g} s; a longer timeout may help"
                raise DeadlineError(message) from None
            raise _Crash(f"the work crashed its process (exit code {process.returncode})") from None
        returned, value = pickle.loads(answer)
        if not returned:
            raise value
        return value

    def _kill(self) -> None:
        if self._process:
            with contextlib.suppress(OSError), self._process:  # waits, and closes the pipes
                self._process.kill()


def _receive(pipe: IO[bytes], wanted: Callable[[], bool]) -> bytes:
    """Another thread reads, since one that is blocked on a pipe cannot be stopped."""
    arrived: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()
    Job(functools.partial(pickle.load, pipe)).future.add_done_callback(arrived.put)
    while wanted():
        with contextlib.suppress(queue.Empty):
            return arrived.get(timeout=_POLL_SECONDS).result()
    raise DeadlineError("the work was cancelled")


class _Crash(PluginError):
    pass


class Task(Future[Any]):
    def __init__(self) -> None:
        super().__init__()
        self.queued_at = time.monotonic()
        self.started_at: float | None = None
        self.wanted = True

    def cancel(self) -> bool:
        """If the task is running, it fails soon after, and its process is killed."""
        self.wanted = False
        return super().cancel()

    @property
    def seconds_queued(self) -> float:
        return (self.started_at or time.monotonic()) - self.queued_at


class ProcessPool(Executor):
    """Up to `size` of `ChildProcess`, with `seconds` for each call. A crashed call is run again."""

    def __init__(
        self, size: int, seconds: float, memory: int | None = None, preload: object = None
    ) -> None:
        self._seconds = seconds
        self._children = [ChildProcess(memory, preload) for _ in range(size)]
        self._idle = list(self._children)  # a stack, so that light work keeps to few processes
        self._queue: queue.SimpleQueue[tuple[Task, Callable[[], Any]] | None] = queue.SimpleQueue()
        for _ in range(size):
            threading.Thread(target=self._work, name="pagewell-pool", daemon=True).start()

    @property
    def backlog(self) -> int:
        return self._queue.qsize()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Task:
        if not self._children:
            raise RuntimeError("the pool is shut down")
        self._queue.put((task := Task(), functools.partial(fn, *args, **kwargs)))
        return task

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kill the processes at once. Unfinished calls fail."""
        children, self._children = self._children, []
        for child in children:
            child.close()
            self._queue.put(None)

    def _work(self) -> None:
        while entry := self._queue.get():
            task, function = entry
            if task.set_running_or_notify_cancel():
                try:
                    task.set_result(self._call(task, function))
                except Exception as error:
                    task.set_exception(error)
            del entry, task, function  # they may be large, and the next may be long in coming

    def _call(self, task: Task, function: Callable[[], Any]) -> Any:
        child = self._idle.pop()
        try:
            with contextlib.suppress(_Crash):  # something other than this call may have killed it
                child.start()
                task.started_at = time.monotonic()
                return child.call(function, self._seconds, lambda: task.wanted)
            return child.call(function, self._seconds, lambda: task.wanted)
        finally:
            self._idle.append(child)


def _set_up(memory: int | None, nice: int, preloaded: object) -> None:
    if sys.platform == "linux":
        import resource

        os.nice(nice)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if memory:
            with contextlib.suppress(ValueError):  # the host has set a lower cap
                resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def _serve() -> None:
    """The child's main loop."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)  # print() must not reach the pipe
    inbox: queue.SimpleQueue[tuple[bytes, float]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)  # the parent has gone

    threading.Thread(target=listen, daemon=True).start()
    modules = 0
    try:
        while True:
            function, seconds = inbox.get(timeout=_IDLE_SECONDS)
            # This watchdog needs no GIL, so it also ends work that is stuck in C.
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                answer = pickle.dumps((True, pickle.loads(function)()))
            except Exception as error:
                answer = pickle.dumps((False, error))
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers)
            answers.flush()
            # A few small cycles can hold whole trees, which the collector is in no hurry to free.
            gc.collect()
            if modules != (modules := len(sys.modules)):
                gc.freeze()  # what was imported stays, so later collections can skip it
    finally:
        os._exit(1)
