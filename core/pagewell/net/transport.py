"""An httpx transport that connects only to addresses that the policy has passed."""

from __future__ import annotations

import ssl
import time
from collections.abc import AsyncIterator, Iterable
from typing import Any, cast

import httpcore
import httpx

from pagewell.net.policy import AddressPolicy
from pagewell.net.resolver import resolve
from pagewell.net.stream import WatchedStream

# An address that drops packets, as broken IPv6 does, must leave time for the next one.
_SECONDS_PER_SPARE_ADDRESS = 2.0


class _VettingBackend(httpcore.AsyncNetworkBackend):
    """Resolves once and connects to the vetted answer, so a changed answer gains nothing."""

    def __init__(self, policy: AddressPolicy) -> None:
        self._policy = policy
        self._sockets = cast(httpcore.AsyncNetworkBackend, httpcore.AnyIOBackend())
        self.stream: WatchedStream | None = None

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = await resolve(host, self._policy)
        # A slow first address gets a second, unhurried turn after the others.
        hurried = addresses[:4] if len(addresses) > 1 else []
        slow = None
        for address in hurried:
            try:
                return await self._connect(address, port, _SECONDS_PER_SPARE_ADDRESS)
            except httpcore.ConnectTimeout:
                slow = slow or address
            except httpcore.ConnectError:
                continue
        return await self._connect(slow or addresses[-1], port, None)

    async def _connect(
        self, address: str, port: int, timeout: float | None
    ) -> httpcore.AsyncNetworkStream:
        self.stream = WatchedStream(await self._sockets.connect_tcp(address, port, timeout))
        return self.stream


class _Body(httpx.AsyncByteStream):
    def __init__(self, response: httpcore.Response) -> None:
        self._response = response

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._response.aiter_stream()

    async def aclose(self) -> None:
        await self._response.aclose()


class GuardedTransport(httpx.AsyncBaseTransport):
    """Makes one request at a time, to one origin.

    With a proxy, `policy` judges the proxy's address: the caller must vet the target.
    """

    def __init__(self, policy: AddressPolicy, context: ssl.SSLContext, proxy: str | None) -> None:
        self._backend = _VettingBackend(policy)
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=context,
            proxy=_core_proxy(proxy, context) if proxy else None,
            network_backend=self._backend,
            max_connections=None,
        )
        #: How long the server took to begin its last reply.
        self.seconds_to_answer = 0.0

    @property
    def is_reusable(self) -> bool:
        return any(each.is_idle() and not each.is_closed() for each in self._pool.connections)

    async def is_quiet(self) -> bool:
        """Say whether the server has sent nothing since the end of its last reply."""
        return self._backend.stream is not None and await self._backend.stream.is_quiet()

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        response = await self._pool.handle_async_request(
            httpcore.Request(
                request.method,
                _core_url(request.url),
                headers=request.headers.raw,
                content=request.content or None,
                extensions={"trace": _keep_out_of_log},
            )
        )
        if stream := self._backend.stream:
            self.seconds_to_answer = time.monotonic() - stream.asked_at
        return httpx.Response(response.status, headers=response.headers, stream=_Body(response))

    async def aclose(self) -> None:
        try:
            await self._pool.aclose()
        finally:
            # The pool forgets a socket whose TLS or proxy handshake was cancelled.
            if stream := self._backend.stream:
                await stream.aclose()


async def _keep_out_of_log(event: str, details: dict[str, Any]) -> None:
    details.pop("return_value", None)  # httpcore would log a reply's headers, with its cookies


def _core_url(url: httpx.URL) -> httpcore.URL:
    return httpcore.URL(
        scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
    )


def _core_proxy(url: str, context: ssl.SSLContext) -> httpcore.Proxy:
    proxy = httpx.Proxy(url)
    return httpcore.Proxy(
        _core_url(proxy.url),
        auth=proxy.raw_auth,
        ssl_context=context if proxy.url.scheme == "https" else None,
    )
