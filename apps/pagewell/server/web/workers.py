"""The processes that extract the server's pages."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from concurrent.futures import Executor

from pagewell import Fetch, FetchError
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
    warm_up = functools.partial(_warm_up, fetcher)
    with ProcessPool(size, timeout, preload=warm_up, spare=_SPARE_PROCESSES) as pool:
        pool.submit(bool).result()  # the first page should not wait for a process to start
        yield pool


def _warm_up(fetcher: Fetch) -> None:
    """Load the model and what else the first page needs. No stranger's hook is shown that page."""
    if all(info.distribution == "pagewell" for info in fetcher.plugins):
        with contextlib.suppress(FetchError):
            fetcher.extract_content("<title>Ready</title><h1>Ready</h1><p>This worker is ready.")
