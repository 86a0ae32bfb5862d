"""The local browser's only way out: a proxy, one for each render, that applies the address policy.

Request interception misses WebSockets and some workers, and leaves look-ups to the browser.
A proxy sees every connection, and connects to the address that it checked.
"""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator
from urllib.parse import SplitResult, urlsplit

from pagewell import FetchError, NetworkError, Request
from pagewell_plugins.cdp.upstream import (
    Stream,
    basic_credentials,
    connected,
    read_head,
    write_head,
)

_CHALLENGE = [
    "HTTP/1.1 407 Proxy Authentication Required",
    'Proxy-Authenticate: Basic realm="pagewell"',
    "Content-Length: 0",
    "Connection: close",
]
_HOP_HEADERS = ("connection", "keep-alive", "proxy-connection", "proxy-authorization")
_BROKEN_STREAM = (OSError, ValueError, EOFError, asyncio.LimitOverrunError)
_CHUNK = 64 * 1024


class FilteringProxy:
    def __init__(self, request: Request) -> None:
        self._request = request
        # Other users of the machine can reach the port, and must not borrow the caller's proxy.
        self._user = f"pagewell:{secrets.token_hex(16)}"
        self._clients: set[asyncio.Task[None]] = set()
        self._is_open = True
        #: Why a host could not be reached. The browser learns only that it could not.
        self.failures: dict[str, FetchError] = {}

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        """Yield the proxy's URL, with its credentials."""
        server = await asyncio.start_server(self._accept, "127.0.0.1", 0, start_serving=False)
        try:
            await server.start_serving()
            yield f"http://{self._user}@127.0.0.1:{server.sockets[0].getsockname()[1]}"
        finally:
            self._is_open = False
            server.close()
            for client in self._clients:
                client.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if not self._is_open:
            writer.close()
            return
        client = asyncio.create_task(self._serve((reader, writer)))
        self._clients.add(client)
        client.add_done_callback(self._clients.discard)
        client.add_done_callback(lambda _: writer.close())

    async def _serve(self, browser: Stream) -> None:
        with contextlib.suppress(*_BROKEN_STREAM):
            first_line, *headers = await read_head(browser[0])
            if not self._is_authorized(headers):
                write_head(browser[1], _CHALLENGE)
                return
            method, target, _ = first_line.split(" ")
            url = urlsplit(f"https://{target}" if method == "CONNECT" else target)
            try:
                await self._relay(browser, method, url, headers)
            except FetchError as error:
                self.failures[url.hostname or ""] = error

    def _is_authorized(self, headers: list[str]) -> bool:
        expected = f"Proxy-Authorization: {basic_credentials(urlsplit(f'//{self._user}@'))}"
        return any(secrets.compare_digest(line.encode(), expected.encode()) for line in headers)

    async def _relay(
        self, browser: Stream, method: str, url: SplitResult, headers: list[str]
    ) -> None:
        chosen = self._request.proxy_for(f"{url.scheme}://{url.netloc}/")
        proxy = urlsplit(chosen) if chosen else None
        tunnel = method == "CONNECT"
        host, port = url.hostname or "", url.port or 80
        async with connected(self._request, host, port, proxy, tunnel=tunnel) as site:
            if tunnel:
                write_head(browser[1], ["HTTP/1.1 200 Connected"])
            else:
                write_head(site[1], _forwarded(method, url, headers, proxy))
            sending = asyncio.create_task(_copy(browser[0], site[1]))
            # When the browser hangs up, so do we.
            sending.add_done_callback(lambda _: site[1].transport.abort())
            try:
                if not tunnel:
                    await _relay_reply_head(site[0], browser[1])
                await _copy(site[0], browser[1])
            finally:
                sending.cancel()


def _forwarded(
    method: str, url: SplitResult, headers: list[str], proxy: SplitResult | None
) -> list[str]:
    if not proxy or proxy.scheme.startswith("socks"):
        path = url._replace(scheme="", netloc="", path="").geturl()
        return [f"{method} {url.path}{path} HTTP/1.1", *_closing(headers)]
    credentials = basic_credentials(proxy)
    authorization = [f"Proxy-Authorization: {credentials}"] if credentials else []
    return [f"{method} {url.geturl()} HTTP/1.1", *_closing(headers), *authorization]


async def _relay_reply_head(site: asyncio.StreamReader, browser: asyncio.StreamWriter) -> None:
    status = "1"
    while status.startswith("1"):  # interim replies, such as early hints, are dropped
        first_line, *headers = await read_head(site)
        status = first_line.partition(" ")[2].strip()
    if status.startswith("407"):
        # The browser would take this for our challenge, and forget the credentials that it has.
        raise NetworkError("HTTP 407: the proxy needs a user name and password in its URL")
    write_head(browser, [first_line, *_closing(headers)])


def _closing(headers: list[str]) -> list[str]:
    """One request for each connection, or the browser would send another host's along it."""
    kept = [line for line in headers if line.partition(":")[0].strip().lower() not in _HOP_HEADERS]
    return ["Connection: close", *kept]


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError):
        while chunk := await reader.read(_CHUNK):
            writer.write(chunk)
            await writer.drain()
