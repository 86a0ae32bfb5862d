"""A connection's bytes, watched for any that come after the end of a reply."""

from __future__ import annotations

import asyncio
import ssl
import time
from typing import Any

import httpcore

#: Bytes that are already buffered reach a reader within so many turns of the event loop.
_TURNS_TO_READ = 3


class WatchedStream(httpcore.AsyncNetworkStream):
    """Wraps a socket, and then each layer of TLS that is started on it."""

    def __init__(self, stream: httpcore.AsyncNetworkStream) -> None:
        self._stream = stream
        self._held = b""
        #: When the last HTTP request was sent.
        self.asked_at = 0.0

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        # httpcore does not tell what its parser has left over. So the last byte of each read is
        # held back: the parser asks for it only if the reply reaches that far.
        if self._held:
            data, self._held = self._held, b""
            return data
        data = await self._stream.read(max_bytes, timeout)
        if self.asked_at and len(data) > 1:  # a SOCKS handshake needs its answers whole
            data, self._held = data[:-1], data[-1:]
        return data

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if b" HTTP/1.1\r\n" in buffer:
            self.asked_at = time.monotonic()
        await self._stream.write(buffer, timeout)

    async def is_quiet(self) -> bool:
        """Say whether nothing has come since the last reply, not even the connection's end."""
        if self._held or self._stream.get_extra_info("is_readable"):
            return False
        # Only a read finds what waits in the buffers of TLS and of the event loop.
        reading = asyncio.create_task(self._stream.read(1))
        try:
            for _ in range(_TURNS_TO_READ):
                await asyncio.sleep(0)
            return not reading.done()
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.AsyncNetworkStream:
        self._held = b""  # what a proxy sent in the clear must not pass for the site's
        self._stream = await self._stream.start_tls(ssl_context, server_hostname, timeout)
        return self

    async def aclose(self) -> None:
        await self._stream.aclose()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
