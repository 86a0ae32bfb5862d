"""Opens a connection for the local browser: to a permitted address, or through a proxy."""

from __future__ import annotations

import asyncio
import base64
import contextlib
import ipaddress
from collections.abc import AsyncIterator
from typing import TypeAlias
from urllib.parse import SplitResult, unquote_to_bytes

from pagewell import NetworkError, Request

Stream: TypeAlias = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
_SECONDS_BEFORE_NEXT_ADDRESS = 2.0
_LONGEST_HEAD = 256 * 1024


def basic_credentials(url: SplitResult) -> str | None:
    if url.username is None:
        return None
    pair = unquote_to_bytes(url.username) + b":" + unquote_to_bytes(url.password or "")
    return f"Basic {base64.b64encode(pair).decode()}"


async def read_head(reader: asyncio.StreamReader) -> list[str]:
    """Return the first line and the header lines of an HTTP message."""
    lines, size = [], 0
    while line := (await reader.readuntil()).rstrip(b"\r\n"):
        lines.append(line.decode("latin-1"))
        if (size := size + len(line)) > _LONGEST_HEAD:
            raise ValueError("the headers are too long")
    return lines or [""]


def write_head(writer: asyncio.StreamWriter, lines: list[str]) -> None:
    writer.write("\r\n".join([*lines, "", ""]).encode("latin-1"))


@contextlib.asynccontextmanager
async def connected(
    request: Request, host: str, port: int, proxy: SplitResult | None, *, tunnel: bool
) -> AsyncIterator[Stream]:
    """Yield a stream to the host. Without `tunnel`, an HTTP proxy's own stream is yielded."""
    try:
        if proxy:
            await request.vet(host)
            stream = await _dial_proxy(proxy, request)
        else:
            stream = await _dial_any(await request.resolve(host), port)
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


async def _dial_any(addresses: list[str], port: int) -> Stream:
    """Connect to the very addresses that were checked, so that no second look-up can differ."""
    *others, last = sorted(addresses, key=lambda address: ":" in address)
    for address in others:
        with contextlib.suppress(OSError):
            async with asyncio.timeout(_SECONDS_BEFORE_NEXT_ADDRESS):
                return await asyncio.open_connection(address, port)
    return await asyncio.open_connection(last, port)


async def _dial_proxy(proxy: SplitResult, request: Request) -> Stream:
    context = request.ssl_context() if proxy.scheme == "https" else None
    port = proxy.port or _PROXY_PORTS[proxy.scheme]
    return await asyncio.open_connection(proxy.hostname, port, ssl=context)


async def _http_connect(stream: Stream, proxy: SplitResult, host: str, port: int) -> None:
    authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    head = [f"CONNECT {authority} HTTP/1.1", f"Host: {authority}"]
    if credentials := basic_credentials(proxy):
        head.append(f"Proxy-Authorization: {credentials}")
    write_head(stream[1], head)
    status = (await read_head(stream[0]))[0].partition(" ")[2]
    if not status.startswith("2"):
        raise NetworkError(f"the proxy refused to connect to {host}: {status[:100]}")


async def _socks_connect(stream: Stream, proxy: SplitResult, host: str, port: int) -> None:
    reader, writer = stream
    user, password = unquote_to_bytes(proxy.username or ""), unquote_to_bytes(proxy.password or "")

    async def exchange(*fields: bytes) -> int:
        """Send one message of RFC 1928 or 1929, and return the code that answers it."""
        writer.write(b"".join(fields))
        return (await reader.readexactly(2))[1]

    method = 2 if user else 0
    accepted = await exchange(bytes([5, 1, method])) == method
    if accepted and user:
        accepted = await exchange(b"\1", _counted(user), _counted(password)) == 0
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
        return b"\3" + _counted(host.encode())
    return (b"\1" if address.version == 4 else b"\4") + address.packed


def _counted(field: bytes) -> bytes:
    return bytes([len(field)]) + field
