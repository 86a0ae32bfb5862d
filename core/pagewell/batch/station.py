"""A batch's presence on one Dask worker: its `Fetch`, its processes and its hosts' pace."""

from __future__ import annotations

import asyncio
import pickle
import threading
import time

import attrs
from cachetools import LRUCache
from distributed import get_worker, secede

from pagewell.batch.jobs import Outcome
from pagewell.batch.local import LocalRunner
from pagewell.batch.options import Settings
from pagewell.batch.pace import Pace
from pagewell.batch.rows import site_of

_HOSTS_REMEMBERED = 10_000
# Bounds what clients that were killed leave behind.
_BATCHES_REMEMBERED = 32


@attrs.frozen(repr=False)
class Plan:
    """Sent with every task, so that a worker which joins late needs no setting up."""

    batch_id: str
    pickled_fetcher: bytes
    settings: Settings


@attrs.frozen
class Report:
    outcome: Outcome
    #: Each URL whose site asked for a pause, and the seconds of it that remain.
    pauses: list[tuple[str, float]] = attrs.Factory(list)


class _Station:
    def __init__(self, plan: Plan) -> None:
        self._settings = plan.settings
        self._paces: LRUCache[str | None, Pace] = LRUCache(_HOSTS_REMEMBERED)
        self._lock = threading.Lock()
        self.runner = LocalRunner(pickle.loads(plan.pickled_fetcher), plan.settings)
        asyncio.run(self.runner.start(cores=get_worker().state.nthreads))

    def fetch(self, url: str) -> Report:
        paused_until: dict[str, float] = {}

        def on_pause(paused_url: str, seconds: float) -> None:
            paused_until[paused_url] = time.monotonic() + seconds
            with self._lock:
                self._pace(paused_url).pause(seconds)

        outcome = self._wait_for_turn(url) or asyncio.run(self.runner.fetch(url, on_pause))
        if not outcome.contacted:
            with self._lock:
                self._pace(url).waive_spacing()
        now = time.monotonic()
        return Report(outcome, [(paused, until - now) for paused, until in paused_until.items()])

    def _wait_for_turn(self, url: str) -> Outcome | None:
        """The client spaces its tasks, but they bunch on the way, and it hears of pauses late."""
        while site_of(url):
            with self._lock:
                pace = self._pace(url)
                if pace.closed:
                    return pace.refusal(url)
                if (wait := pace.wait) <= 0:
                    pace.start_spacing()
                    break
            time.sleep(wait)
        return None

    def _pace(self, url: str) -> Pace:
        return self._paces.setdefault(site_of(url), Pace(self._settings))


_stations: LRUCache[str, _Station] = LRUCache(_BATCHES_REMEMBERED)
_stations_lock = threading.Lock()


def _station(plan: Plan) -> _Station:
    # The task mostly waits, so it gives its place in the worker's thread pool to the next.
    secede()  # type: ignore[no-untyped-call]
    with _stations_lock:
        if plan.batch_id not in _stations:
            _stations[plan.batch_id] = _Station(plan)
        return _stations[plan.batch_id]


def fetch(plan: Plan, url: str) -> Report:
    return _station(plan).fetch(url)


def extract(plan: Plan, url: str, body: bytes, base_url: str | None) -> Report:
    return Report(asyncio.run(_station(plan).runner.extract(url, body, base_url)))


def close(batch_id: str) -> None:
    if station := _stations.pop(batch_id, None):
        station.runner.close()
