"""The jobs that wait, in a queue for each host, and whose turn it is."""

from __future__ import annotations

import asyncio
from collections import OrderedDict, deque
from collections.abc import Callable

import attrs

from pagewell.batch.jobs import Job, Outcome
from pagewell.batch.options import Settings
from pagewell.batch.pace import Pace
from pagewell.batch.rows import site_of


@attrs.define(eq=False)
class Host:
    #: None for the jobs that concern no site: files, and text that is not a URL.
    name: str | None
    pace: Pace
    #: Each job, and whether it has been tried before.
    waiting: deque[tuple[Job, bool]] = attrs.Factory(deque)
    active: int = 0
    #: A host gets one request at a time until it has answered one without asking for a pause.
    trusted: bool = False
    pauses: int = 0
    timer: asyncio.TimerHandle | None = None


@attrs.frozen
class Turn:
    host: Host
    job: Job
    repeated: bool
    pauses_before: int


class Hosts:
    """Hosts take turns. One that has nothing to wait for is forgotten, to bound memory."""

    def __init__(self, settings: Settings, on_ready: Callable[[], None]) -> None:
        self._settings = settings
        self._on_ready = on_ready
        self._hosts: dict[str | None, Host] = {}
        self._ready: OrderedDict[Host, None] = OrderedDict()
        self.waiting = 0

    @property
    def any_ready(self) -> bool:
        return bool(self._ready)

    def add(self, job: Job) -> None:
        host = self._host(site_of(job) if isinstance(job, str) else None)
        host.waiting.append((job, False))
        self.waiting += 1
        self._review(host)

    def take(self) -> Turn:
        host, _ = self._ready.popitem(last=False)
        job, repeated = host.waiting.popleft()
        self.waiting -= 1
        host.active += 1
        if host.name:
            host.pace.start_spacing()
        self._review(host)
        return Turn(host, job, repeated, host.pauses)

    def finish(self, turn: Turn, outcome: Outcome) -> bool:
        """Free the turn's place. Return whether its row stands; if not, the job waits again."""
        host = turn.host
        host.active -= 1
        if outcome.contacted and host.name:
            if not host.trusted:
                # Reading robots.txt or a retry may have put the request long after the start.
                host.pace.start_spacing()
            host.trusted = host.pauses == turn.pauses_before
        elif not host.active:
            host.pace.waive_spacing()
        again = outcome.try_again and not turn.repeated and not host.pace.closed
        if again:
            host.waiting.appendleft((turn.job, True))
            self.waiting += 1
        self._review(host)
        return not again

    def pause(self, url: str, seconds: float) -> None:
        if name := site_of(url):
            host = self._host(name)
            host.pace.pause(seconds)
            host.pauses += 1
            host.trusted = False
            self._review(host)

    def close(self) -> None:
        for host in self._hosts.values():
            if host.timer:
                host.timer.cancel()

    def _host(self, name: str | None) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, Pace(self._settings))
        return self._hosts[name]

    def _review(self, host: Host) -> None:
        if host.timer:
            host.timer.cancel()
            host.timer = None
        wait = host.pace.wait
        places = self._settings.per_host if host.trusted else 1
        has_place = host.name is None or host.active < places
        if host.waiting and has_place and (wait <= 0 or host.pace.closed):
            self._ready[host] = None
            self._on_ready()
            return
        self._ready.pop(host, None)
        if wait > 0:
            host.timer = asyncio.get_running_loop().call_later(wait, self._review, host)
        elif not host.waiting and not host.active:
            del self._hosts[host.name]
