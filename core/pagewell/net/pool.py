"""Connections that wait for another request. One pool serves every `Fetch` of a process."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
from collections.abc import Callable, Hashable

import httpx
from cachetools import TTLCache

from pagewell.net.transport import GuardedTransport

IDLE_SECONDS = 15.0
MAX_IDLE = 64
#: A kept connection that is silent for this long may have been dropped on the way.
PATIENCE_SECONDS = 1.0
_SLOW_SITES, _SLOW_FOR_SECONDS = 1024, 60.0


class Pool:
    """Each transport has one connection, and is either here or in the hands of one request."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._idle: dict[GuardedTransport, tuple[Hashable, asyncio.TimerHandle]] = {}
        self._closing: set[asyncio.Task[None]] = set()
        #: A slow site's silence tells nothing, so each of its requests gets a new connection.
        self._slow: TTLCache[Hashable, bool] = TTLCache(_SLOW_SITES, _SLOW_FOR_SECONDS)

    async def send(
        self,
        request: httpx.Request,
        key: Hashable,
        connect: Callable[[], GuardedTransport],
        stack: contextlib.AsyncExitStack,
    ) -> httpx.Response:
        """Ask on a kept connection, and on a new one too if that fails or stays silent.

        The first answer counts. The connections return to the pool when `stack` closes.
        """
        tries: list[asyncio.Task[httpx.Response]] = []

        def ask(transport: GuardedTransport) -> None:
            stack.push_async_callback(self._release, key, transport)
            tries.append(self._loop.create_task(transport.handle_async_request(request)))

        try:
            # Only a GET is safe to repeat.
            if request.method == "GET" and (kept := await self._take_quiet(key)):
                ask(kept)
                await asyncio.wait(tries, timeout=PATIENCE_SECONDS)
                if tries[0].done() and not tries[0].exception():
                    return tries[0].result()
            ask(connect())
            waiting = set(tries)
            while waiting:
                done, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
                if answered := [each for each in tries if each in done and not each.exception()]:
                    return answered[0].result()
            return tries[-1].result()
        finally:
            for each in tries:
                each.cancel()
            await asyncio.gather(*tries, return_exceptions=True)

    async def _release(self, key: Hashable, transport: GuardedTransport) -> None:
        if transport.seconds_to_answer > PATIENCE_SECONDS:
            self._slow[key] = True
        if transport.is_reusable and key not in self._slow:
            self._keep(key, transport)
        else:
            await transport.aclose()

    async def _take_quiet(self, key: Hashable) -> GuardedTransport | None:
        while key not in self._slow and (transport := self._take(key)):
            async with contextlib.AsyncExitStack() as unless_quiet:
                unless_quiet.push_async_callback(transport.aclose)
                if await transport.is_quiet():
                    unless_quiet.pop_all()
                    return transport
        return None

    def _take(self, key: Hashable) -> GuardedTransport | None:
        for transport, (its_key, timer) in reversed(self._idle.items()):
            if its_key == key:
                timer.cancel()
                del self._idle[transport]
                return transport
        return None

    def _keep(self, key: Hashable, transport: GuardedTransport) -> None:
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
