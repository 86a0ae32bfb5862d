"""Connections that wait for another request. One pool serves every `Fetch` of a process."""

from __future__ import annotations

import asyncio
import contextvars
import functools
from collections.abc import Hashable

from pagewell.net.transport import GuardedTransport

IDLE_SECONDS = 15.0
MAX_IDLE = 64


class Pool:
    """Each transport has one connection, and is either here or in the hands of one request."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._idle: dict[GuardedTransport, tuple[Hashable, asyncio.TimerHandle]] = {}
        self._closing: set[asyncio.Task[None]] = set()

    def take(self, key: Hashable) -> GuardedTransport | None:
        for transport, (its_key, timer) in reversed(self._idle.items()):
            if its_key == key:
                timer.cancel()
                del self._idle[transport]
                return transport
        return None

    def keep(self, key: Hashable, transport: GuardedTransport) -> None:
        # An empty context, or the timer would keep the call's plugins alive.
        empty = contextvars.Context()
        timer = self._loop.call_later(IDLE_SECONDS, self._close, transport, context=empty)
        self._idle[transport] = key, timer
        if len(self._idle) > MAX_IDLE:
            self._close(next(iter(self._idle)))

    def _close(self, transport: GuardedTransport) -> None:
        self._idle.pop(transport)[1].cancel()
        self._closing.add(task := self._loop.create_task(transport.aclose()))
        task.add_done_callback(self._closing.discard)


#: A forked child has a loop of its own, so it neither uses nor closes its parent's connections.
pool_of = functools.cache(Pool)
