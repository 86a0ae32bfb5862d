"""Does a batch's jobs on this machine."""

from __future__ import annotations

import asyncio
import functools
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from typing import Any

from pagewell import (
    BlockedUrlError,
    ConfigError,
    DeadlineError,
    Fetch,
    FetchResult,
    HttpStatusError,
    ListUrl,
    NetworkError,
    RobotsError,
    TlsError,
    UnknownHostError,
    download,
)
from pagewell.batch.hosts import Outcome
from pagewell.batch.options import Settings, can_obey_robots
from pagewell.batch.rows import failure_row, postponed
from pagewell.batch.scheduler import OnPause
from pagewell.batch.sources import SavedPage, list_limits, read_downloaded_list
from pagewell.toolkit.processes import ProcessPool, Task
from pagewell.toolkit.threads import in_thread

log = logging.getLogger("pagewell.batch")

# Time in the pool's queue counts against a page's timeout, so downloads wait while it is long.
_BACKLOG_PER_PROCESS = 4
_UNFAIR_SHARE = 0.25
_FORBIDDEN, _TOO_MANY_REQUESTS = 403, 429
_LIST_KEYWORDS = ("proxy", "headers", "robots", "extra", "on_pause")
_PASSING_STATUSES = {408, 500, *range(502, 600)}


class _TimedExecutor(Executor):
    """One page's way into the pool, which knows how long that page was kept waiting."""

    def __init__(self, pool: ProcessPool) -> None:
        self._pool = pool
        self.tasks: list[Task] = []

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self.tasks.append(self._pool.submit(fn, *args, **kwargs))
        return self.tasks[-1]


class LocalRunner:
    def __init__(self, fetcher: Fetch, settings: Settings, cores: int) -> None:
        self._fetcher, self._settings = fetcher, settings
        self._size = cores if settings.processes is None else settings.processes
        self._pool: ProcessPool | None = None
        self._keywords: dict[str, Any] = {"robots": can_obey_robots(fetcher), **settings.call}
        self._keywords["extra"] = _identified(fetcher, settings.call.get("extra") or {})

    async def start(self) -> None:
        """Start the first process. If the plugins cannot be loaded there, threads will extract."""
        try:
            if self._size:
                self._pool = ProcessPool(self._size, self._settings.timeout, preload=self._fetcher)
                await asyncio.wrap_future(self._pool.submit(bool))
        except Exception as error:
            await self.close()
            log.warning(
                "extracting on one core, since another process could not load this Fetch (%s). "
                "Define plugins in an importable module, or pass processes=0",
                error,
            )

    async def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def has_room(self, under_way: int) -> bool:
        crowded = self._pool and self._pool.backlog >= _BACKLOG_PER_PROCESS * self._size
        return under_way < self._settings.concurrency and not crowded

    async def fetch(self, url: str, on_pause: OnPause, keywords: Mapping[str, Any]) -> Outcome:
        settings = self._settings
        executor = _TimedExecutor(self._pool) if self._pool else None
        keywords = {**self._keywords, **keywords, "on_pause": on_pause}
        if keywords["extra"] is not (own := self._keywords["extra"]) and isinstance(own, Mapping):
            keywords["extra"] = {**own, **keywords["extra"]}
        try:
            if isinstance(url, ListUrl):
                return Outcome(await self._read_list(url, keywords))
            fetch = self._fetcher.afetch_content
            result = await fetch(url, settings.timeout, executor=executor, **keywords)
        except ConfigError:
            raise  # it would be every URL's row
        except Exception as error:
            queued = sum(task.seconds_queued for task in executor.tasks) if executor else 0
            if isinstance(error, DeadlineError) and queued > settings.timeout * _UNFAIR_SHARE:
                return Outcome(failure_row(url, error), "ours")
            return _failure(url, error)
        finally:
            if executor:
                executor.tasks.clear()  # they hold the page, and the call's objects may linger
        return Outcome(result)

    async def _read_list(self, url: ListUrl, keywords: Mapping[str, Any]) -> FetchResult:
        own = {name: keywords[name] for name in _LIST_KEYWORDS if name in keywords}
        own["max_bytes"] = list_limits(self._fetcher).max_body_bytes
        page = await download(self._fetcher, url, self._settings.timeout, **own)
        result = await in_thread(functools.partial(read_downloaded_list, self._fetcher, page))
        return {**result, "url": url}

    async def extract(self, page: SavedPage, body: bytes) -> Outcome:
        extract = self._fetcher.extract_content
        work = functools.partial(extract, body, page.base_url, **self._settings.content)
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._pool, work)
        except ConfigError:
            raise
        except Exception as error:
            return Outcome(failure_row(page.url, error))
        result["url"] = page.url
        return Outcome(result)


def _identified(fetcher: Fetch, extra: Any) -> Any:
    """Add the option that keeps one User-Agent, with Pagewell's name in it."""
    active = {plugin.name for plugin in fetcher.plugins if plugin.state == "active"}
    name = next((name for name in ("http", "cdp") if name in active), None)
    if not (name and isinstance(extra, Mapping) and isinstance(extra.get(name, {}), Mapping)):
        return extra  # the call will name the fault
    return {**extra, name: {"identify": True, **extra.get(name, {})}}


def _failure(url: str, error: Exception) -> Outcome:
    """Tell a failure that may pass from an answer."""
    row = failure_row(url, error)
    steps = getattr(error, "attempts", [])
    if isinstance(error, UnknownHostError):
        return Outcome(row, "either", contacted=any(step.get("hosts") for step in steps))
    silent = isinstance(error, NetworkError | DeadlineError) and not isinstance(error, TlsError)
    robots_failed = isinstance(error, RobotsError) and row["status_code"]
    if robots_failed or (silent and any(step["hook"] == "check_url" for step in steps)):
        return Outcome(postponed(row), "site")
    if isinstance(error, HttpStatusError) and not error.bot_check:
        is_told_to_wait = error.status_code == _FORBIDDEN and error.retry_after
        if error.status_code == _TOO_MANY_REQUESTS or is_told_to_wait:
            return Outcome(row, "site")
        if error.status_code in _PASSING_STATUSES:
            return Outcome(row, "site" if error.retry_after else "either")
    if silent and not any(step["hook"] == "fetch" and step["outcome"] == "ok" for step in steps):
        return Outcome(row, "either")
    refused = isinstance(error, BlockedUrlError) and not any(step.get("hosts") for step in steps)
    return Outcome(row, contacted=not refused)
