"""The local browser's only way out: a proxy, one for each render, that applies the address policy.

Request interception misses WebSockets and some workers, and leaves look-ups to the browser.
A proxy sees every connection, and connects to the address that it checked.
"""

from __future__ import annotations

import asyncio
import contextlib
import ipaddress
import secrets
from collections.abc import AsyncIterator
from typing import TypeAlias
from urllib.parse import SplitResult, unquote_to_bytes, urlsplit

from pagewell import FetchError, NetworkError, Request
from pagewell.toolkit.urls import basic_auth

_CHALLENGE = [
    "HTTP/1.1 407 Proxy Authentication Required",
    'Proxy-Authenticate: Basic realm="pagewell"',
    "Content-Length: 0",
    "Connection: close",
]
_HOP_HEADERS = ("connection", "keep-alive", "proxy-connection", "proxy-authorization")
_BROKEN_STREAM = (OSError, ValueError, EOFError, asyncio.LimitOverrunError)
_CHUNK = 64 * 1024

Stream: TypeAlias = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
_SECONDS_BEFORE_NEXT_ADDRESS = 2.0
_LONGEST_HEAD = 256 * 1024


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
            first_line, *headers = await _read_head(browser[0])
            if not self._is_authorized(headers):
                _write_head(browser[1], _CHALLENGE)
                return
            method, target, _ = first_line.split(" ")
            url = urlsplit(f"https://{target}" if method == "CONNECT" else target)
            try:
                await self._relay(browser, method, url, headers)
            except FetchError as error:
                self.failures[url.hostname or ""] = error

    def _is_authorized(self, headers: list[str]) -> bool:
        expected = _proxy_login(f"//{self._user}@")[0]
        return any(secrets.compare_digest(line.encode(), expected.encode()) for line in headers)

    async def _relay(
        self, browser: Stream, method: str, url: SplitResult, headers: list[str]
    ) -> None:
        chosen = self._request.proxy_for(f"{url.scheme}://{url.netloc}/")
        proxy = urlsplit(chosen) if chosen else None
        tunnel = method == "CONNECT"
        host, port = url.hostname or "", url.port or 80
        async with _connected(self._request, host, port, proxy, tunnel=tunnel) as site:
            if tunnel:
                _write_head(browser[1], ["HTTP/1.1 200 Connected"])
            else:
                _write_head(site[1], _request_head(method, url, headers, proxy))
            sending = asyncio.create_task(_copy(browser[0], site[1]))
            # When the browser hangs up, so do we.
            sending.add_done_callback(lambda _: site[1].transport.abort())
            try:
                if not tunnel:
                    await _relay_reply_head(site[0], browser[1])
                await _copy(site[0], browser[1])
            finally:
                sending.cancel()


def _request_head(
    method: str, url: SplitResult, headers: list[str], proxy: SplitResult | None
) -> list[str]:
    if not proxy or proxy.scheme.startswith("socks"):
        path = url._replace(scheme="", netloc="", path="").geturl()
        return [f"{method} {url.path}{path} HTTP/1.1", *_with_connection_close(headers)]
    authorization = _proxy_login(proxy.geturl())
    return [f"{method} {url.geturl()} HTTP/1.1", *_with_connection_close(headers), *authorization]


async def _relay_reply_head(site: asyncio.StreamReader, browser: asyncio.StreamWriter) -> None:
    status = "1"
    while status.startswith("1"):  # interim replies, such as early hints, are dropped
        first_line, *headers = await _read_head(site)
        status = first_line.partition(" ")[2].strip()
    if status.startswith("407"):
        # The browser would take this for our challenge, and forget the credentials that it has.
        raise NetworkError("HTTP 407: the proxy needs a user name and password in its URL")
    _write_head(browser, [first_line, *_with_connection_close(headers)])


def _with_connection_close(headers: list[str]) -> list[str]:
    """Ask for the connection to close, or the browser would send other hosts' requests on it."""
    kept = [line for line in headers if line.partition(":")[0].strip().lower() not in _HOP_HEADERS]
    return ["Connection: close", *kept]


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError):
        while chunk := await reader.read(_CHUNK):
            writer.write(chunk)
            await writer.drain()


async def _read_head(reader: asyncio.StreamReader) -> list[str]:
    """Return the first line and the header lines of an HTTP message."""
    lines, size = [], 0
    while line := (await reader.readuntil()).rstrip(b"\r\n"):
        lines.append(line.decode("latin-1"))
        if (size := size + len(line)) > _LONGEST_HEAD:
            raise ValueError("the headers are too long")
    return lines or [""]


def _write_head(writer: asyncio.StreamWriter, lines: list[str]) -> None:
    writer.write("\r\n".join([*lines, "", ""]).encode("latin-1"))


@contextlib.asynccontextmanager
async def _connected(
    request: Request, host: str, port: int, proxy: SplitResult | None, *, tunnel: bool
) -> AsyncIterator[Stream]:
    """Yield a stream to the host. Without `tunnel`, an HTTP proxy's own stream is yielded."""
    try:
        if proxy:
            await request.vet(host)
            stream = await _connect_to_proxy(proxy, request)
        else:
            stream = await _connect_to_any(await request.resolve(host), port)
    except OSError as error:
        cause = "connection refused" if isinstance(error, ConnectionRefusedError) else error
        raise NetworkError(f"cannot connect to {'the proxy' if proxy else host}: {cause}") from None
    request.note_host(host)
    try:
        if proxy and proxy.scheme.startswith("socks"):
            await _socks_connect(stream, proxy, host, port)
        elif proxy and tunnel:
            await _http_connect(stream, proxy, host, port)
        yield stream
    finally:
        stream[1].transport.abort()


async def _connect_to_any(addresses: list[str], port: int) -> Stream:
    """Connect to the very addresses that were checked, so that no second look-up can differ."""
    *others, last = sorted(addresses, key=lambda address: ":" in address)
    for address in others:
        with contextlib.suppress(OSError):
            async with asyncio.timeout(_SECONDS_BEFORE_NEXT_ADDRESS):
                return await asyncio.open_connection(address, port)
    return await asyncio.open_connection(last, port)


async def _connect_to_proxy(proxy: SplitResult, request: Request) -> Stream:
    context = request.ssl_context() if proxy.scheme == "https" else None
    port = proxy.port or _PROXY_PORTS[proxy.scheme]
    return await asyncio.open_connection(proxy.hostname, port, ssl=context)


async def _http_connect(stream: Stream, proxy: SplitResult, host: str, port: int) -> None:
    authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    head = [f"CONNECT {authority} HTTP/1.1", f"Host: {authority}"]
    head += _proxy_login(proxy.geturl())
    _write_head(stream[1], head)
    status = (await _read_head(stream[0]))[0].partition(" ")[2]
    if not status.startswith("2"):
        raise NetworkError(f"the proxy refused to connect to {host}: {status[:100]}")


async def _socks_connect(stream: Stream, proxy: SplitResult, host: str, port: int) -> None:
    """Make the SOCKS handshake. python-socks fails on non-ASCII or empty passwords."""
    reader, writer = stream
    user, password = unquote_to_bytes(proxy.username or ""), unquote_to_bytes(proxy.password or "")

    async def exchange(*fields: bytes) -> int:
        """Send one message of RFC 1928 or 1929, and return the code that answers it."""
        writer.write(b"".join(fields))
        return (await reader.readexactly(2))[1]

    method = 2 if user else 0
    accepted = await exchange(bytes([5, 1, method])) == method
    if accepted and user:
        accepted = await exchange(b"\1", _length_prefixed(user), _length_prefixed(password)) == 0
    if not accepted:
        raise NetworkError("the proxy refused our credentials, or the lack of them")
    if await exchange(b"\5\1\0", _socks_address(host), port.to_bytes(2)) != 0:
        raise NetworkError(f"the proxy refused to connect to {host}")
    _, kind = await reader.readexactly(2)
    length = {1: 4, 4: 16}.get(kind) or (await reader.readexactly(1))[0]
    await reader.readexactly(length + 2)


def _socks_address(host: str) -> bytes:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return b"\3" + _length_prefixed(host.encode())
    return (b"\1" if address.version == 4 else b"\4") + address.packed


def _length_prefixed(field: bytes) -> bytes:
    return bytes([len(field)]) + field


def _proxy_login(proxy: str) -> list[str]:
    return [f"Proxy-Authorization: {value}" for value in basic_auth(proxy).values()]
