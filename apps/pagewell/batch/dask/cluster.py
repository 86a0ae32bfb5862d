"""Does a batch's jobs on a Dask cluster: a task for each page, a worker for each host."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import hashlib
import logging
import pickle
import threading
import time
import uuid
from collections.abc import Mapping
from typing import Any

import attrs
import cloudpickle
import distributed
from cachetools import LRUCache

from pagewell import ConfigError, Fetch, NetworkError, redact
from pagewell.batch import (
    LocalRunner,
    OnPause,
    Outcome,
    RateLimit,
    SavedPage,
    Settings,
    failure_row,
    site_of,
)

log = logging.getLogger("pagewell.batch")

_CONNECT_SECONDS = 10.0
_POLL_SECONDS = 0.5
_WORKERS_TRIED = 4
_HOSTS_REMEMBERED = 10_000
# Bounds what clients that were killed leave behind on a worker.
_BATCHES_REMEMBERED = 32

#: An outcome, and the seconds that remain of each pause that a URL's site asked for.
_Report = tuple[Outcome, dict[str, float]]
#: A URL and its own keywords, or a saved page and its bytes.
_Job = tuple[Any, Any]


@attrs.frozen(repr=False)
class _Batch:
    """Sent with every task, so that a worker which joins late needs no setting up."""

    id: str
    pickled_fetcher: bytes
    settings: Settings


class ClusterRunner:
    def __init__(self, fetcher: Fetch, settings: Settings) -> None:
        self._settings = settings
        self._name = f"the Dask scheduler at {redact(str(settings.scheduler))}"
        try:
            self._batch = _Batch(uuid.uuid4().hex, cloudpickle.dumps(fetcher), settings)
        except Exception as error:
            raise ConfigError(f"a plugin cannot be sent to the cluster: {error}") from None
        self._client: Any = None
        self._workers: list[str] = []
        self._polling: asyncio.Task[None] | None = None

    async def start(self) -> None:
        connect: Any = distributed.Client
        try:
            self._client = connect(
                self._settings.scheduler,
                asynchronous=True,
                set_as_default=False,
                timeout=_CONNECT_SECONDS,
            )
            await self._client
            self._workers = list(await self._client.nthreads())
        except (OSError, ValueError) as error:
            raise NetworkError(f"cannot reach {self._name}: {error}") from None
        if not self._workers:
            log.warning("waiting for a worker to join %s", self._name)
        self._polling = asyncio.create_task(self._poll_workers())

    async def close(self) -> None:
        if self._polling:
            self._polling.cancel()
        if self._client is None:
            return
        # What this misses ends by itself when it has been idle for a while.
        with contextlib.suppress(Exception):
            async with asyncio.timeout(2):
                await self._client.run(_close_on_worker, self._batch.id, on_error="ignore")
        await self._client.close()

    def has_room(self, under_way: int) -> bool:
        return under_way < self._settings.concurrency * len(self._workers)

    async def fetch(self, url: str, on_pause: OnPause, keywords: Mapping[str, Any]) -> Outcome:
        outcome, pauses = await self._run(url, site_of(url) or "", (url, keywords))
        for paused_url, seconds in pauses.items():
            on_pause(paused_url, seconds)
        await asyncio.sleep(0)  # the pauses take effect before the host's next turn is given
        return outcome

    async def extract(self, page: SavedPage, body: bytes) -> Outcome:
        return (await self._run(page.url, page.url, (page, body)))[0]

    async def _poll_workers(self) -> None:
        """Keep the list of workers current. Ends when the scheduler is lost."""
        with contextlib.suppress(Exception):
            while self._client.status == "running":
                self._workers = list(await self._client.nthreads())
                await asyncio.sleep(_POLL_SECONDS)

    def _require_scheduler(self) -> None:
        if self._client.status != "running" or (self._polling and self._polling.done()):
            raise NetworkError(f"lost {self._name}")

    async def _run(self, url: str, group: str, job: _Job) -> _Report:
        task = functools.partial(_run_on_worker, self._batch, job)
        for _ in range(_WORKERS_TRIED):
            if report := await self._submit(task, await self._worker_for(group)):
                return report
        error = NetworkError(f"{_WORKERS_TRIED} Dask workers in turn were lost while on this page")
        return Outcome(failure_row(url, error)), {}

    async def _worker_for(self, group: str) -> str:
        """Choose a host's worker, so that when one leaves, only its own hosts move."""
        self._require_scheduler()
        while not self._workers:
            await asyncio.sleep(_POLL_SECONDS)
            self._require_scheduler()
        return max(self._workers, key=lambda w: hashlib.sha256(f"{w} {group}".encode()).digest())

    async def _submit(self, task: functools.partial[_Report], worker: str) -> _Report | None:
        """Return None if the worker is lost. Left to Dask, its hosts would scatter."""
        future = self._client.submit(task, key=f"pagewell-{uuid.uuid4().hex}", workers=[worker])
        result: asyncio.Future[_Report] = asyncio.ensure_future(future.result())
        try:
            while not result.done() and worker in self._workers:
                await asyncio.wait([result], timeout=_POLL_SECONDS)
                self._require_scheduler()
            if not result.done() or future.cancelled():
                return None
            return result.result()
        except distributed.KilledWorker:
            return None
        except (ConfigError, NetworkError):
            raise
        except Exception as error:
            raise ConfigError(
                f"the Dask worker {worker} cannot run this batch ({type(error).__name__}: {error})."
                " Install the same Pagewell and plugins there"
            ) from error
        finally:
            result.cancel()
            future.release()


class _WorkerSide:
    """What one Dask worker keeps for a batch: its `Fetch`, its processes and its hosts' limits."""

    def __init__(self, batch: _Batch) -> None:
        self._settings = batch.settings
        self._limits: LRUCache[str | None, RateLimit] = LRUCache(_HOSTS_REMEMBERED)
        cores = distributed.get_worker().state.nthreads
        self.runner = LocalRunner(pickle.loads(batch.pickled_fetcher), batch.settings, cores)
        self._lock = threading.RLock()
        asyncio.run(self.runner.start())

    def fetch(self, url: str, keywords: Mapping[str, Any]) -> _Report:
        paused: dict[str, float] = {}

        def on_pause(paused_url: str, seconds: float) -> None:
            paused[paused_url] = time.monotonic() + seconds
            self._limit(paused_url).pause(seconds)

        self._wait_for_turn(url)
        outcome = asyncio.run(self.runner.fetch(url, on_pause, keywords))
        if not outcome.contacted:
            self._limit(url).delayed_until = 0.0
        return outcome, {key: until - time.monotonic() for key, until in paused.items()}

    def _wait_for_turn(self, url: str) -> None:
        """Wait out the host's delay and pauses here too, since tasks bunch on their way."""
        while site_of(url):
            with self._lock:
                if (wait := (limit := self._limit(url)).wait) <= 0:
                    limit.delay()
                    return
            time.sleep(wait)

    def _limit(self, url: str) -> RateLimit:
        with self._lock:
            return self._limits.setdefault(site_of(url), RateLimit(self._settings))


class _WorkerSides(LRUCache[str, _WorkerSide]):
    def popitem(self) -> tuple[str, _WorkerSide]:
        batch_id, side = super().popitem()
        asyncio.run(side.runner.close())
        return batch_id, side


_sides = _WorkerSides(_BATCHES_REMEMBERED)
_sides_lock = threading.Lock()


def _run_on_worker(batch: _Batch, job: _Job) -> _Report:
    # The task mostly waits, so it gives its place in the worker's thread pool to the next.
    distributed.secede()  # type: ignore[no-untyped-call]
    with _sides_lock:
        side = _sides[batch.id] = _sides.get(batch.id) or _WorkerSide(batch)
    if isinstance(job[0], str):
        return side.fetch(*job)
    return asyncio.run(side.runner.extract(*job)), {}


async def _close_on_worker(batch_id: str) -> None:
    if side := _sides.pop(batch_id, None):
        await side.runner.close()
