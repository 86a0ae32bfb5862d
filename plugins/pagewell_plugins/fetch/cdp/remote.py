"""Finds a running browser's debugger from any form of its address, and opens a WebSocket to it."""

from __future__ import annotations

import asyncio
import logging
import socket
from urllib.parse import SplitResult, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode

from pagewell import LimitError, NetworkError, PluginError, Remedy, Request
from pagewell_plugins.fetch.cdp.protocol import Disconnected, message_limit

# The library logs the handshake's URL and every message, with their tokens and cookies.
_SILENT = logging.Logger("silent", level=logging.CRITICAL + 1)
_AS_HTTP = {"ws": "http", "wss": "https"}
_AS_WEBSOCKET = {"http": "ws", "https": "wss"}
_HOST_REFUSED = 500


class _Rejected(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class WebSocketChannel:
    def __init__(self, websocket: ClientConnection, max_body_bytes: int) -> None:
        self._websocket, self._max_body_bytes = websocket, max_body_bytes

    async def send(self, message: str) -> None:
        try:
            await self._websocket.send(message)
        except ConnectionClosed:
            raise Disconnected("the browser closed the connection") from None

    async def receive(self) -> bytes:
        try:
            return await self._websocket.recv(decode=False)
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                raise LimitError.body_over(self._max_body_bytes) from None
            raise Disconnected("the browser closed the connection") from None

    async def close(self) -> None:
        await self._websocket.close()


async def open_channel(endpoint: str, request: Request) -> WebSocketChannel:
    url = urlsplit(endpoint)
    # The rest of the address may be secret, and the library's messages may quote it.
    where = f"the browser at {url.netloc.rpartition('@')[2]}"
    try:
        return WebSocketChannel(await _open(url, request), request.limits.max_body_bytes)
    except _Rejected as rejected:
        remedy = Remedy("check the endpoint's path and token", "config")
        raise PluginError(f"{where} answered {rejected.status}", remedy) from None
    except (NetworkError, OSError) as error:
        raise PluginError(f"{where} is out of reach: {error}") from None
    except (WebSocketException, ValueError, LookupError, TypeError):
        raise PluginError(f"{where} does not speak the DevTools protocol") from None


async def _open(url: SplitResult, request: Request) -> ClientConnection:
    try:
        return await _open_debugger(url, request)
    except _Rejected as rejected:
        if rejected.status != _HOST_REFUSED or url.scheme not in ("ws", "http"):
            raise
    # Chromium accepts only an address or localhost in the Host header, so not a container's name.
    return await _open_debugger(await _by_address(url), request)


async def _open_debugger(url: SplitResult, request: Request) -> ClientConnection:
    if url.scheme in _AS_HTTP:
        # Hosted browsers take a bare address. Chromium itself wants its debugger's path.
        try:
            return await _handshake(url, request)
        except _Rejected as rejected:
            if rejected.status != 404 or url.path.strip("/"):
                raise
    return await _handshake(await _discover(url, request), request)


async def _discover(url: SplitResult, request: Request) -> SplitResult:
    scheme = _AS_HTTP.get(url.scheme, url.scheme)
    path = url.path.rstrip("/").removesuffix("/json/version") + "/json/version"
    reply = await request.call_service("GET", url._replace(scheme=scheme, path=path).geturl())
    if reply.status_code != 200:
        raise _Rejected(reply.status_code)
    debugger = urlsplit(reply.json()["webSocketDebuggerUrl"])
    # The host stays ours: behind a port mapping, the browser does not know its outer address.
    query = debugger.query or url.query
    return url._replace(scheme=_AS_WEBSOCKET[scheme], path=debugger.path, query=query)


async def _handshake(url: SplitResult, request: Request) -> ClientConnection:
    try:
        return await connect(
            url._replace(fragment="").geturl(),
            ssl=request.ssl_context() if url.scheme == "wss" else None,
            proxy=await _proxy_to(url, request),
            max_size=message_limit(request.limits),
            compression=None,
            open_timeout=None,
            ping_interval=None,
            close_timeout=1,
            logger=_SILENT,
        )
    except InvalidStatus as error:
        raise _Rejected(error.response.status_code) from None


async def _proxy_to(url: SplitResult, request: Request) -> str | None:
    proxy = request.proxy_for(url._replace(scheme=_AS_HTTP[url.scheme]).geturl())
    if proxy and proxy.startswith("http") and await request.is_public(url.hostname or ""):
        return proxy
    return None


async def _by_address(url: SplitResult) -> SplitResult:
    loop = asyncio.get_running_loop()
    answers = await loop.getaddrinfo(url.hostname, None, type=socket.SOCK_STREAM)
    # IPv4 first, which is where Chromium listens.
    family, *_, (address, *_) = min(answers, key=lambda answer: answer[0] != socket.AF_INET)
    host = address if family == socket.AF_INET else f"[{address}]"
    user, at, _ = url.netloc.rpartition("@")
    return url._replace(netloc=f"{user}{at}{host}:{url.port or 80}")
