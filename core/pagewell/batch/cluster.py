"""Does a batch's jobs on a Dask cluster: a task for each page, a worker for each host."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import hashlib
import logging
import uuid
from collections.abc import Callable
from typing import Any

import cloudpickle
import distributed

from pagewell import ConfigError, Fetch, NetworkError, redact
from pagewell.batch import station
from pagewell.batch.jobs import OnPause, Outcome
from pagewell.batch.options import Settings
from pagewell.batch.rows import failure_row, site_of

log = logging.getLogger("pagewell.batch")

_CONNECT_SECONDS = 10.0
_ROLL_CALL_SECONDS = 0.5
_WORKERS_TRIED = 4


class ClusterRunner:
    def __init__(self, fetcher: Fetch, settings: Settings) -> None:
        self._settings = settings
        self._name = f"the Dask scheduler at {redact(str(settings.scheduler))}"
        try:
            self._plan = station.Plan(uuid.uuid4().hex, cloudpickle.dumps(fetcher), settings)
        except Exception as error:
            raise ConfigError(f"a plugin cannot be sent to the cluster: {error}") from None
        self._client: Any = None
        self._workers: list[str] = []
        self._roll_calls: asyncio.Task[None] | None = None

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
        self._roll_calls = asyncio.create_task(self._call_the_roll())

    async def close(self) -> None:
        if self._roll_calls:
            self._roll_calls.cancel()
        if self._client is None:
            return
        # What this misses ends by itself when it has been idle for a while.
        with contextlib.suppress(Exception):
            async with asyncio.timeout(2):
                await self._client.run(station.close, self._plan.batch_id, on_error="ignore")
        await self._client.close()

    def has_room(self, under_way: int) -> bool:
        return under_way < self._settings.concurrency * len(self._workers)

    async def fetch(self, url: str, on_pause: OnPause) -> Outcome:
        task = functools.partial(station.fetch, self._plan, url)
        report = await self._run(task, url, group=site_of(url) or "")
        for paused_url, seconds in report.pauses:
            on_pause(paused_url, seconds)
        await asyncio.sleep(0)  # the pauses take effect before the host's next turn is given
        return report.outcome

    async def extract(self, url: str, body: bytes, base_url: str | None) -> Outcome:
        task = functools.partial(station.extract, self._plan, url, body, base_url)
        return (await self._run(task, url, group=url)).outcome

    async def _call_the_roll(self) -> None:
        """Keep the list of workers current. Ends when the scheduler is lost."""
        with contextlib.suppress(Exception):
            while self._client.status == "running":
                self._workers = list(await self._client.nthreads())
                await asyncio.sleep(_ROLL_CALL_SECONDS)

    def _require_scheduler(self) -> None:
        if self._client.status != "running" or (self._roll_calls and self._roll_calls.done()):
            raise NetworkError(f"lost {self._name}")

    async def _run(self, task: Callable[[], Any], url: str, group: str) -> station.Report:
        for _ in range(_WORKERS_TRIED):
            if report := await self._run_on(await self._worker_for(group), task):
                return report
        error = NetworkError(f"{_WORKERS_TRIED} Dask workers in turn were lost while on this page")
        return station.Report(Outcome(failure_row(url, error)))

    async def _worker_for(self, group: str) -> str:
        """Rendezvous hashing: when a worker leaves, only its own hosts move."""
        self._require_scheduler()
        while not self._workers:
            await asyncio.sleep(_ROLL_CALL_SECONDS)
            self._require_scheduler()
        return max(self._workers, key=lambda w: hashlib.sha256(f"{w} {group}".encode()).digest())

    async def _run_on(self, worker: str, task: Callable[[], Any]) -> station.Report | None:
        """Return None if the worker is lost. Left to Dask, its hosts would scatter."""
        future = self._client.submit(task, key=f"pagewell-{uuid.uuid4().hex}", workers=[worker])
        result: asyncio.Future[station.Report] = asyncio.ensure_future(future.result())
        try:
            while not result.done() and worker in self._workers:
                await asyncio.wait([result], timeout=_ROLL_CALL_SECONDS)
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
