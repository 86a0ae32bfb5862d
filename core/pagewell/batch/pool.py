"""Extraction on every core, where a page that hangs or crashes its process costs only itself."""

from __future__ import annotations

import contextlib
import functools
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from pagewell import DeadlineError, PluginError
from pagewell.batch.worker import Worker, WorkerDied

_STARTUP_SECONDS = 60.0
_IDLE_SECONDS = 30.0
_LONGEST_TIME_LIMIT = 86_400.0


class Task(Future[Any]):
    def __init__(self, function: Callable[[], Any]) -> None:
        super().__init__()
        self.pickled = pickle.dumps(function)
        self.queued_at = time.monotonic()
        self.started_at: float | None = None

    @property
    def seconds_queued(self) -> float:
        return (self.started_at or time.monotonic()) - self.queued_at


class Pool:
    """Processes start as the work needs them, and end when idle. A thread attends to each."""

    def __init__(self, size: int, preload: object, time_limit: float) -> None:
        self.size = size
        self._preload = pickle.dumps(functools.partial(bool, preload))
        self._time_limit = min(time_limit, _LONGEST_TIME_LIMIT)
        self._state = threading.Condition()
        self._queue: deque[Task] = deque()
        self._workers: set[Worker] = set()
        self._attendants = self._idle = 0
        self._closed = False

    @property
    def backlog(self) -> int:
        return len(self._queue)

    def submit(self, function: Callable[[], Any]) -> Task:
        task = Task(function)
        with self._state:
            if self._closed:
                raise RuntimeError("the batch has ended")
            self._queue.append(task)
            self._state.notify()
            if len(self._queue) > self._idle and self._attendants < self.size:
                self._attendants += 1
                threading.Thread(target=self._attend, name="pagewell-pool", daemon=True).start()
        return task

    def close(self) -> None:
        with self._state:
            self._closed = True
            abandoned, workers = list(self._queue), list(self._workers)
            self._queue.clear()
            self._state.notify_all()
        for task in abandoned:
            task.cancel()
        for worker in workers:
            worker.kill()

    def _attend(self) -> None:
        worker = None
        # Started before a task is taken, so that a running process can take that task meanwhile.
        # If this fails, the next try reports why.
        with contextlib.suppress(Exception):
            worker = self._start_worker()
        while task := self._next_task():
            if task.set_running_or_notify_cancel():
                worker = self._run(task, worker)
        if worker:
            self._discard(worker)

    def _next_task(self) -> Task | None:
        with self._state:
            self._idle += 1
            self._state.wait_for(lambda: self._queue or self._closed, _IDLE_SECONDS)
            self._idle -= 1
            if self._queue:
                return self._queue.popleft()
            self._attendants -= 1
            return None

    def _run(self, task: Task, worker: Worker | None, *, retry: bool = True) -> Worker | None:
        """Settle the task, and return the process if it still lives."""
        try:
            worker = worker or self._start_worker()
            task.started_at = time.monotonic()
            task.set_result(worker.call(task.pickled, self._time_limit))
        except WorkerDied as death:
            if worker:
                self._discard(worker)
            if task.started_at and time.monotonic() - task.started_at >= self._time_limit:
                message = f"extraction took over {self._time_limit:g} s; a longer timeout may help"
                task.set_exception(DeadlineError(message))
            elif retry:  # something other than this page may have killed it
                return self._run(task, None, retry=False)
            else:
                task.set_exception(PluginError(f"the page crashed the extractor twice ({death})"))
            return None
        except Exception as error:
            task.set_exception(error)
        return worker

    def _start_worker(self) -> Worker:
        with self._state:
            if self._closed:
                raise RuntimeError("the batch has ended")
            self._workers.add(worker := Worker())
        try:
            worker.call(self._preload, _STARTUP_SECONDS)
        except Exception:
            self._discard(worker)
            raise
        return worker

    def _discard(self, worker: Worker) -> None:
        worker.close()
        with self._state:
            self._workers.discard(worker)
