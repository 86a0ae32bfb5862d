"""Reads a reply's body: whole, and within the limit, or not at all."""

from __future__ import annotations

import re

import httpx

from pagewell.errors import LimitError, NetworkError
from pagewell.net.decompression import codings_of, decompress
from pagewell.runtime import in_extraction_thread

_FROM_THE_START = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")


async def read_body(response: httpx.Response, limit: int, keep: int | None = None) -> bytes:
    """With `keep`, the caller wants only that many bytes from the start."""
    _refuse_a_part(response)
    if response.is_stream_consumed:  # by a caller's own transport, which also decompressed it
        _check_size(len(response.content[:keep]), limit)
        return response.content[:keep]
    codings = codings_of(response.headers.get("content-encoding", ""))
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and keep is None:
        _check_size(float(declared), limit)
    received = bytearray()
    async for chunk in response.aiter_raw():
        received += chunk
        if keep is not None and not codings and len(received) >= keep:
            break
        _check_size(len(received), limit)
    body = bytes(received)
    if codings and body:
        return (await in_extraction_thread(lambda: decompress(body, codings, limit)))[:keep]
    return body[:keep]


def _check_size(size: float, limit: int) -> None:
    if size > limit:
        raise LimitError.body_over(limit)


def _refuse_a_part(response: httpx.Response) -> None:
    if response.status_code != httpx.codes.PARTIAL_CONTENT or "range" in response.request.headers:
        return
    span = _FROM_THE_START.fullmatch(response.headers.get("content-range", ""))
    if not span or int(span[1]) + 1 < int(span[2]):
        raise NetworkError("the server sent only a part of the page (HTTP 206)")
