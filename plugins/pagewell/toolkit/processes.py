"""Runs functions in child processes, where a hang or a crash costs only that call.

Not `multiprocessing`: its workers import the caller's main module again, outlive a parent that is
killed, and cannot be started from a daemon process such as a Dask worker.
"""

from __future__ import annotations

import contextlib
import functools
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from typing import IO, TYPE_CHECKING, Any, TypeVar

from pagewell import DeadlineError, LimitError, PluginError, Remedy
from pagewell.toolkit import child_loop
from pagewell.toolkit.threads import checkpoint, start_thread

if TYPE_CHECKING:
    from pagewell.config import Limits

T = TypeVar("T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; import {child_loop.__name__} as m; m.serve()"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_STARTUP_SECONDS = 60.0
_LONGEST_SECONDS = 86_400.0
_POLL_SECONDS = 0.05
# A file's reader that waits instead of working is ended after so many times its limit.
_WAITING_FACTOR = 10 if child_loop.COUNTS_CPU else 1

#: The idle readers of files, by their parent, which a fork changes, and by their memory.
_readers: dict[tuple[int, int], queue.LifoQueue[ChildProcess]] = {}


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def read_in_child(function: Callable[[], T], limits: Limits) -> T:
    """Return what a function that reads a stranger's file returns, or raise what it raises.

    It waits for one of a pool of child processes, so it and its result must pickle. Raises
    `LimitError` past `max_file_memory_bytes`, or after `max_file_seconds` of the child's own work.
    """
    memory, seconds = limits.max_file_memory_bytes, limits.max_file_seconds
    unstarted: queue.LifoQueue[ChildProcess] = queue.LifoQueue()
    for _ in range(usable_cores()):
        unstarted.put(ChildProcess(memory, nice=10))
    idle, child = _readers.setdefault((os.getpid(), memory), unstarted), None
    while child is None:
        checkpoint()
        with contextlib.suppress(queue.Empty):
            child = idle.get(timeout=_POLL_SECONDS)
    try:
        return child.call(function, seconds * _WAITING_FACTOR, cpu_seconds=seconds)
    except DeadlineError:
        cause = f"the file takes over {seconds:g} s to read"
        raise LimitError.past("max_file_seconds", cause) from None
    except (MemoryError, _Crash):  # native code aborts when it is refused memory
        cause = f"the file crashed its reader, or needs over {memory:,} bytes of memory"
        raise LimitError.past("max_file_memory_bytes", cause) from None
    finally:
        idle.put(child)


class ChildProcess:
    """Takes one call at a time. Starts when needed, and ends when idle, closed or orphaned.

    Args:
        memory: The bytes that the process may allocate. Only Linux enforces this.
        preload: Unpickled at each start, and called if it can be, so that no call waits for that.
        nice: How far to lower its priority, on Linux.
    """

    def __init__(self, memory: int | None = None, preload: object = None, nice: int = 0) -> None:
        self._setup = pickle.dumps(functools.partial(child_loop.set_up, memory, nice, preload))
        #: Set this, and the process does not end when idle.
        self.stays = False
        self._process: subprocess.Popen[bytes] | None = None
        self._starting, self._lock = threading.Lock(), threading.Lock()
        self._closed = False

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        with self._starting:
            with self._lock:
                if self._closed:
                    raise RuntimeError("the child process is closed")
                if self.is_running:
                    return
                if getattr(sys, "frozen", False) or not sys.executable:
                    raise OSError("this program has no Python interpreter to start")
                self.kill()
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**_ONE_THREAD, **os.environ},
                    start_new_session=True,  # Ctrl-C is for the parent to handle
                )
            try:
                self._exchange(child_loop.Order(self._setup, _STARTUP_SECONDS, 0, self.stays))
            except BaseException:
                self.kill()  # it has no memory cap yet
                raise

    def call(
        self,
        function: Callable[[], T],
        seconds: float,
        wanted: Callable[[], bool] = lambda: True,
        cpu_seconds: float = 0,
    ) -> T:
        """Return what the function returns, or raise what it raises. Both are pickled.

        Raises `DeadlineError` if it was killed for its time or because it was no longer `wanted`,
        and `PluginError` if it crashed.
        """
        self.start()
        limits = max(min(seconds, _LONGEST_SECONDS), 0.001), min(cpu_seconds, _LONGEST_SECONDS)
        order = child_loop.Order(child_loop.pickled(function), *limits, self.stays)
        result: T = self._exchange(order, wanted)
        return result

    def close(self) -> None:
        """Kill the process, even during another thread's call."""
        with self._lock:
            self._closed = True
            self.kill()

    def _exchange(self, order: child_loop.Order, wanted: Callable[[], bool] = lambda: True) -> Any:
        process, started = self._process, time.monotonic()
        assert process and process.stdin and process.stdout
        try:
            pickle.dump(order, process.stdin)
            process.stdin.flush()
            answer = _receive(process.stdout, wanted)
        except BaseException as error:  # even after Ctrl-C, no late answer may meet the next call
            self.kill()
            if isinstance(error, DeadlineError) or not isinstance(error, Exception):
                raise
            used_its_cpu = child_loop.COUNTS_CPU and process.returncode == -signal.SIGPROF
            if used_its_cpu or time.monotonic() - started >= order.seconds:
                cause = f"the work took over {order.seconds:g} s"
                raise DeadlineError(cause, Remedy("a longer timeout may help", "timeout")) from None
            raise _Crash(f"the work crashed its process (exit code {process.returncode})") from None
        returned, value = pickle.loads(answer)
        if not returned:
            raise value
        return value

    def kill(self) -> None:
        """End the process. The next call starts another."""
        if self._process:
            with contextlib.suppress(OSError), self._process:  # waits, and closes the pipes
                self._process.kill()


def _receive(pipe: IO[bytes], wanted: Callable[[], bool]) -> bytes:
    """Read the answer in another thread, so that this one can give up on it."""
    answer: Future[bytes] = start_thread(functools.partial(pickle.load, pipe))
    while wanted():
        checkpoint()
        if wait([answer], _POLL_SECONDS).done:
            return answer.result()
    raise DeadlineError("the work was cancelled")


class _Crash(PluginError):
    pass


class Task(Future[Any]):
    def __init__(self, function: Callable[[], Any]) -> None:
        super().__init__()
        self.pickled = pickle.dumps(function)
        self.size = len(self.pickled)
        self.queued_at = time.monotonic()
        self.started_at: float | None = None
        self.wanted = True

    def cancel(self) -> bool:
        """Cancel the task. If it is running, its process is killed and it fails."""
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
        self.idle = list(self._children)
        self.running: list[Task] = []
        self._waiting: list[Task] = []
        self._lock = threading.RLock()

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Task:
        if not self._children:
            raise RuntimeError("the pool is shut down")
        self._waiting.append(task := Task(functools.partial(fn, *args, **kwargs)))
        self.start_tasks()
        return task

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kill the processes at once. Unfinished calls fail."""
        children, self._children = self._children, []
        for child in children:
            child.close()

    def start_tasks(self) -> None:
        """Give the idle processes to the waiting tasks whose turn it is."""
        with self._lock:
            while self.idle and (task := next(filter(self.has_turn, self._waiting), None)):
                self._waiting.remove(task)
                if task.set_running_or_notify_cancel():
                    self.idle.sort(key=lambda child: child.is_running)  # so that few are started
                    self.running.append(task)
                    start_thread(functools.partial(self._finish, task, self.take_idle(task)))

    def take_idle(self, task: Task) -> ChildProcess:
        return self.idle.pop()

    def has_turn(self, task: Task) -> bool:
        return True

    def run(self, task: Task, child: ChildProcess) -> Any:
        function, task.pickled = functools.partial(child_loop.run, task.pickled), b""
        with contextlib.suppress(_Crash):  # something other than this call may have killed it
            child.start()
            task.started_at = time.monotonic()
            return child.call(function, self._seconds, lambda: task.wanted)
        return child.call(function, self._seconds, lambda: task.wanted)

    def _finish(self, task: Task, child: ChildProcess) -> None:
        try:
            report = functools.partial(task.set_result, self.run(task, child))
        except Exception as error:
            report = functools.partial(task.set_exception, error)
        with self._lock:
            self.running.remove(task)
            self.idle.append(child)
        self.start_tasks()
        report()
