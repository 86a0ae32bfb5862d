"""Runs the application under uvicorn, which by itself keeps a silent connection for ever."""

from __future__ import annotations

import asyncio
import contextlib
import socket
import sys
from collections.abc import Callable
from typing import Any

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from pagewell.server.web.load import SECONDS_TO_FINISH

_SILENT_SECONDS = 10
_MOST_FILES = 16_384
# asyncio accepts this many connections before it tells of any, so they must fit in the files left.
_ACCEPTED_AT_ONCE = 64
_WAITING_TO_BE_ACCEPTED = 2048
# The system would take megabytes of a reply at once, and a slow reader would then seem silent.
_SEND_BUFFER_BYTES = 64 * 1024

#: Both ends of a connection.
_Ends = tuple[Any, Any]


class _Connections:
    """Drops a connection that has no request under way: soon, or at once if there are too many."""

    def __init__(self, most_silent: int) -> None:
        self._most_silent = most_silent
        self._transports: dict[_Ends, asyncio.Transport] = {}
        self._latest: dict[_Ends, Scope] = {}
        #: The timer of each silent connection, the oldest first.
        self._timers: dict[_Ends, asyncio.TimerHandle] = {}

    def add(self, transport: asyncio.Transport) -> _Ends:
        ends = _ends(*(transport.get_extra_info(name) for name in ("peername", "sockname")))
        self._transports[ends] = transport
        self._note_silent(ends)
        if len(self._timers) > self._most_silent:
            self.drop(next(iter(self._timers)))
        return ends

    def drop(self, ends: _Ends) -> None:
        self._note_busy(ends)
        if transport := self._transports.pop(ends, None):
            transport.abort()

    def watching(self, app: ASGIApp) -> ASGIApp:
        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            self._note_busy(ends := _ends(scope.get("client"), scope.get("server")))
            self._latest[ends] = scope
            try:
                await app(scope, receive, send)
            finally:
                # The connection's next request can start as soon as this one's reply is written.
                if self._latest.get(ends) is scope:
                    del self._latest[ends]
                    self._note_silent(ends)

        return watched

    def _note_busy(self, ends: _Ends) -> None:
        if timer := self._timers.pop(ends, None):
            timer.cancel()

    def _note_silent(self, ends: _Ends) -> None:
        self._note_busy(ends)
        if transport := self._transports.get(ends):
            later, unsent = asyncio.get_running_loop().call_later, transport.get_write_buffer_size()
            self._timers[ends] = later(_SILENT_SECONDS, self._expire, ends, unsent)

    def _expire(self, ends: _Ends, unsent: int) -> None:
        is_still_reading = 0 < self._transports[ends].get_write_buffer_size() < unsent
        (self._note_silent if is_still_reading else self.drop)(ends)


def _ends(client: Any, server: Any) -> _Ends:
    return tuple(client or ())[:2], tuple(server or ())[:2]


def run(app: ASGIApp, listener: socket.socket, on_shutdown: Callable[[], None]) -> None:
    # Threads cut long results into parts. By default each holds the event loop up for 5 ms a turn.
    sys.setswitchinterval(0.0005)
    connections = _Connections(most_silent=_raise_file_limit() // 4)

    class Protocol(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._ends = connections.add(transport)
            with contextlib.suppress(OSError):  # the client may have gone already
                connection = transport.get_extra_info("socket")
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)

        def connection_lost(self, exc: Exception | None) -> None:
            connections.drop(self._ends)
            super().connection_lost(exc)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            listener.listen(_WAITING_TO_BE_ACCEPTED)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            on_shutdown()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        connections.watching(app),
        http=Protocol,
        backlog=_ACCEPTED_AT_ONCE,
        log_level="warning",
        access_log=False,  # URLs may hold secrets
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=SECONDS_TO_FINISH + 2,
    )
    Server(config).run([listener])


def _raise_file_limit() -> int:
    """Let this process open as many files as the system allows, and return how many that is."""
    if sys.platform == "win32":
        return 512  # what select() can watch
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _MOST_FILES)), hard))
    return min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], _MOST_FILES)
