"""Does a batch's jobs on this machine."""

from __future__ import annotations

import asyncio
import functools
import logging
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from pagewell import (
    BlockedUrlError,
    ConfigError,
    DeadlineError,
    Fetch,
    FetchError,
    HttpStatusError,
    UnknownHostError,
)
from pagewell.batch.jobs import OnPause, Outcome
from pagewell.batch.options import Settings
from pagewell.batch.pool import Pool, Task
from pagewell.batch.rows import failure_row

log = logging.getLogger("pagewell.batch")

# Time in the pool's queue counts against a page's timeout, so downloads wait while it is long.
_BACKLOG_PER_PROCESS = 4
_UNFAIR_SHARE_OF_TIME = 0.25
_TOO_MANY_REQUESTS = 429
_UNSTATED_PAUSE = 2.0


class _Submissions(Executor):
    """One call's way into the pool, which knows how long that call was kept waiting."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.tasks: list[Task] = []

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self.tasks.append(self._pool.submit(functools.partial(fn, *args, **kwargs)))
        return self.tasks[-1]


class LocalRunner:
    def __init__(self, fetcher: Fetch, settings: Settings) -> None:
        self._fetcher, self._settings = fetcher, settings
        self._pool: Pool | None = None

    async def start(self, cores: int) -> None:
        """Start the first process. If the plugins cannot be loaded there, threads will extract."""
        size = cores if self._settings.processes is None else self._settings.processes
        if not size:
            return
        try:
            self._pool = Pool(size, self._fetcher, self._settings.timeout)
            await asyncio.wrap_future(self._pool.submit(bool))
        except Exception as error:
            self.close()
            self._pool = None
            log.warning(
                "extracting on one core, since another process could not load this Fetch (%s). "
                "Define plugins in an importable module, or pass processes=0",
                error,
            )

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def has_room(self, under_way: int) -> bool:
        crowded = self._pool and self._pool.backlog >= _BACKLOG_PER_PROCESS * self._pool.size
        return under_way < self._settings.concurrency and not crowded

    async def fetch(self, url: str, on_pause: OnPause) -> Outcome:
        settings = self._settings
        submissions = _Submissions(self._pool) if self._pool else None
        try:
            result = await self._fetcher.afetch_content(
                url,
                settings.timeout,
                settings.proxy,
                headers=settings.headers,
                robots=settings.robots,
                executor=submissions,
                on_pause=on_pause,
                **settings.content,
            )
        except ConfigError:
            raise  # it would be every URL's row
        except HttpStatusError as error:
            if error.status_code == _TOO_MANY_REQUESTS and error.retry_after is None:
                on_pause(url, _UNSTATED_PAUSE)
            return Outcome(failure_row(url, error), try_again=bool(error.retry_after))
        except DeadlineError as error:
            queued = sum(task.seconds_queued for task in submissions.tasks) if submissions else 0
            crowded_out = queued > settings.timeout * _UNFAIR_SHARE_OF_TIME
            return Outcome(failure_row(url, error), try_again=crowded_out)
        except (BlockedUrlError, UnknownHostError) as error:
            return Outcome(failure_row(url, error), contacted=_reached_a_host(error))
        except Exception as error:
            return Outcome(failure_row(url, error))
        finally:
            if submissions:
                submissions.tasks.clear()  # they hold the page, and the call's objects may linger
        return Outcome(result)

    async def extract(self, url: str, body: bytes, base_url: str | None) -> Outcome:
        extract = self._fetcher.extract_content
        work = functools.partial(extract, body, base_url, **self._settings.content)
        try:
            if self._pool:
                result = await asyncio.wrap_future(self._pool.submit(work))
            else:
                result = await asyncio.to_thread(work)
        except ConfigError:
            raise
        except Exception as error:
            return Outcome(failure_row(url, error))
        result["url"] = url
        return Outcome(result)


def _reached_a_host(error: FetchError) -> bool:
    return any(attempt.get("hosts") for attempt in error.attempts)
