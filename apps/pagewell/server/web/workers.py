"""The processes that extract the server's pages."""

from __future__ import annotations

import contextlib
import functools
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import Any

from pagewell import Fetch, FetchError, Page
from pagewell.cli import say
from pagewell.toolkit.media import is_textual
from pagewell.toolkit.processes import ChildProcess, ProcessPool, Task, usable_cores
from pagewell.toolkit.threads import start_thread

# Each takes a page of under half the size of those at work, so a few cover the range of sizes.
_SPARE_PROCESSES = 4
# A task that has run for less time may be about to end, so nothing overtakes it.
_LONG_SECONDS = 0.1
_HEAVY_SECONDS = 3.0
_LARGE_BYTES = 1_000_000


class Workers(ProcessPool):
    """`size` processes, and spare ones in which small pages overtake large ones.

    Files such as PDFs get `size` more. A file's length says nothing of its cost, so it neither
    overtakes nor holds up a page.
    """

    def __init__(self, size: int, seconds: float, preload: object = None) -> None:
        super().__init__(size + _SPARE_PROCESSES, seconds, preload=preload)
        self._size = size
        for child in self.idle:
            child.stays = True
        self._for_files = ProcessPool(size, seconds)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Task:
        types = [each.media_type for each in getattr(fn, "args", ()) if isinstance(each, Page)]
        is_file = any(kind and not is_textual(kind) for kind in types)
        return (self._for_files.submit if is_file else super().submit)(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._for_files.shutdown()
        super().shutdown()

    def has_turn(self, task: Task) -> bool:
        return len(self.running) < self._size or all(_overtakes(task, t) for t in self.running)

    def take_idle(self, task: Task) -> ChildProcess:
        """A large page waits for a process to start, and leaves the last ready one to the small."""
        is_last = sum(child.is_running for child in self.idle) == 1
        return self.idle.pop(0 if is_last and task.size > _LARGE_BYTES else -1)

    def run(self, task: Task, child: ChildProcess) -> Any:
        self._keep_one_ready()
        child.start()
        started, overdue = time.monotonic(), threading.Timer(2 * _LONG_SECONDS, self.start_tasks)
        overdue.start()
        try:
            return super().run(task, child)
        finally:
            overdue.cancel()
            if time.monotonic() - started > _HEAVY_SECONDS:
                child.kill()  # it would keep that page's memory for good
                self._keep_one_ready()

    def _keep_one_ready(self) -> None:
        if (idle := self.idle.copy()) and not any(child.is_running for child in idle):
            start_thread(idle[-1].start)


def _overtakes(task: Task, other: Task) -> bool:
    is_long = other.started_at and time.monotonic() - other.started_at > _LONG_SECONDS
    return bool(is_long) and 2 * task.size < other.size


@contextlib.contextmanager
def workers_for(fetcher: Fetch, processes: int | None, timeout: float) -> Iterator[Executor | None]:
    """Give the executor for `fetch_content`, or None if threads are to extract."""
    if processes != 0:
        warm_up = functools.partial(_warm_up, fetcher)
        with Workers(processes or usable_cores(), timeout, warm_up) as pool:
            # Waiting here also spares the first page the wait for a process to start.
            if not (error := pool.submit(bool).exception()):
                yield pool
                return
        say(f"extracting on one core, since no worker process could start: {error}")
    yield None


def _warm_up(fetcher: Fetch) -> None:
    """Load the model and what else the first page needs. No stranger's hook is shown that page."""
    if all(info.distribution == "pagewell" for info in fetcher.plugins):
        with contextlib.suppress(FetchError):
            fetcher.extract_content("<title>Ready</title><h1>Ready</h1><p>This worker is ready.")
