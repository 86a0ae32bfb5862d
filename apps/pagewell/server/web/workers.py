"""The processes that extract the server's pages."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor

from pagewell import Fetch
from pagewell.toolkit.processes import ProcessPool, usable_cores

# Each takes a page of under half the size of those at work, so a few cover the range of sizes.
_SPARE_PROCESSES = 4


@contextlib.contextmanager
def workers_for(fetcher: Fetch, processes: int | None, timeout: float) -> Iterator[Executor | None]:
    """Give the executor for `fetch_content`. With 0 processes it is None, and threads extract."""
    if processes == 0:
        yield None
        return
    size = processes or usable_cores()
    with ProcessPool(size, timeout, preload=fetcher, spare=_SPARE_PROCESSES) as pool:
        pool.submit(bool).result()  # the first page should not wait for a process to start
        yield pool
