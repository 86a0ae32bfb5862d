"""Reads a reply's body: whole, and within the limit, or not at all."""

from __future__ import annotations

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Callable

import httpcore
import httpx

from pagewell.errors import FetchError, LimitError, NetworkError
from pagewell.net.decompression import codings_of, decompress
from pagewell.runtime import in_extraction_thread
from pagewell.toolkit.media import HEAD_BYTES

_FROM_THE_START = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")
_UNWANTED_BYTES = 65_536
_SECONDS_TO_DISCARD = 0.05
_SECONDS_FOR_MESSAGE = 0.5
_SECONDS_FOR_HEAD = 2.0
# No server gives these labels for want of a better one, so they are judged without the bytes.
_PLAIN_LABELS = ("image/", "audio/", "video/", "font/")


async def read_body(
    response: httpx.Response,
    limit: int,
    keep: int | None = None,
    check_head: Callable[[bytes], None] | None = None,
) -> bytes:
    """Return the body, or its first `keep` bytes. `check_head` may refuse it early."""
    _refuse_a_part(response)
    if response.is_stream_consumed:  # by a caller's own transport, which also decompressed it
        _check_size(len(response.content[:keep]), limit)
        return response.content[:keep]
    codings = codings_of(response.headers.get("content-encoding", ""))
    received = bytearray()
    chunks = response.aiter_raw()
    if check_head and response.headers.get("content-type", "").lower().startswith(_PLAIN_LABELS):
        check_head(b"")
    elif check_head and not codings:
        await _peek(chunks, received, check_head)
    declared = response.headers.get("content-length", "")
    if keep is None:
        _check_size(float(declared) if declared.isdecimal() else len(received), limit)
    async for chunk in chunks:
        received += chunk
        if keep is not None and not codings and len(received) >= keep:
            break
        _check_size(len(received), limit)
    body = bytes(received)
    if codings and body:
        return (await in_extraction_thread(lambda: decompress(body, codings, limit)))[:keep]
    return body[:keep]


async def read_if_at_hand(response: httpx.Response) -> bytes:
    """Return what soon arrives of a redirect's or an error's body. That saves the connection."""
    received = bytearray()
    is_html = "html" in response.headers.get("content-type", "")
    seconds = _SECONDS_FOR_MESSAGE if response.is_error and not is_html else _SECONDS_TO_DISCARD
    faults = httpcore.NetworkError, httpcore.ProtocolError, httpx.TransportError, httpx.StreamError
    if response.is_stream_consumed:
        return response.content[:_UNWANTED_BYTES]
    with contextlib.suppress(OSError, *faults):  # a timeout is an OSError
        async with asyncio.timeout(seconds):
            async for chunk in response.aiter_raw():
                received += chunk
                if len(received) > _UNWANTED_BYTES:
                    break
    try:
        codings = codings_of(response.headers.get("content-encoding", ""))
        return decompress(bytes(received), codings, 16 * _UNWANTED_BYTES)[:_UNWANTED_BYTES]
    except FetchError:
        return b""


async def _peek(
    chunks: AsyncIterator[bytes], received: bytearray, check: Callable[[bytes], None]
) -> None:
    """Check the first bytes, or as many as arrive soon."""

    async def fill() -> None:
        while len(received) < HEAD_BYTES and (chunk := await anext(chunks, None)) is not None:
            received.extend(chunk)

    filling = asyncio.ensure_future(fill())
    try:
        await asyncio.wait([filling], timeout=_SECONDS_FOR_HEAD)
        check(bytes(received[:HEAD_BYTES]))
        await filling
    finally:
        filling.cancel()
        await asyncio.gather(filling, return_exceptions=True)


def _check_size(size: float, limit: int) -> None:
    if size > limit:
        raise LimitError.body_over(limit)


def _refuse_a_part(response: httpx.Response) -> None:
    if response.status_code != httpx.codes.PARTIAL_CONTENT or "range" in response.request.headers:
        return
    span = _FROM_THE_START.fullmatch(response.headers.get("content-range", ""))
    if not span or int(span[1]) + 1 < int(span[2]):
        raise NetworkError("the server sent only a part of the page (HTTP 206)")
