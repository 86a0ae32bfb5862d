"""The connections of one fetch: a single exchange, by the right route, with a bounded reply."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import os
import ssl
from collections.abc import AsyncIterator, Iterator
from ipaddress import ip_network
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import httpcore
import httpx

from pagewell.config import Network
from pagewell.errors import BlockedUrlError, ConfigError, InvalidUrlError, NetworkError, TlsError
from pagewell.net.policy import AddressPolicy, as_address, is_local_name, is_public_address
from pagewell.net.pool import pool_of
from pagewell.net.resolver import vet
from pagewell.net.transport import GuardedTransport
from pagewell.remedies import Remedy
from pagewell.toolkit.urls import host_of, origin_of

_ANY_ADDRESS = AddressPolicy(allow_private=True)
_FAULTS = (
    httpcore.NetworkError,
    httpcore.ProtocolError,
    httpcore.ProxyError,
    httpcore.TimeoutException,
    httpx.TransportError,
    ssl.SSLError,
)


class Connections:
    """A connection is used again only under the policy, proxy and TLS context that made it."""

    def __init__(
        self,
        network: Network,
        policy: AddressPolicy,
        proxy: str | None,
        transport: httpx.AsyncBaseTransport | None,
        hosts: list[str],
    ) -> None:
        self.network, self._policy, self._proxy = network, policy, proxy
        self._own_transport = transport
        #: Every host that was sent a request, in order.
        self.hosts = hosts

    def ssl_context(self) -> ssl.SSLContext:
        variables = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
        return _ssl_context(self.network.ca_file, *variables)

    def proxy_for(self, url: str) -> str | None:
        """Choose the call's proxy, else the environment's, else the config's."""
        if self._proxy:
            return _checked_proxy(self._proxy)
        scheme, host, port = origin_of(url)
        environment = getproxies_environment()
        if proxy_bypass_environment(f"{host}:{port}", environment):
            return None
        if _in_ranges(host, environment.get("no", "")):
            return None
        proxy = environment.get(scheme) or environment.get("all") or self.network.proxy
        return _checked_proxy(proxy) if proxy else None

    @contextlib.asynccontextmanager
    async def open(self, request: httpx.Request, *, guarded: bool) -> AsyncIterator[httpx.Response]:
        """Send a request, and yield the response with its body unread."""
        host = host_of(url := str(request.url))
        proxy = self.proxy_for(url) if guarded or not _is_nearby(host) else None
        if guarded and (proxy or self._own_transport):
            await vet(host, self._policy)
        policy = self._policy if guarded and not proxy else _ANY_ADDRESS
        async with contextlib.AsyncExitStack() as stack:
            with self._recording(host), _translated(host, proxied=bool(proxy)):
                response = await self._send(request, policy, proxy, stack)
            stack.push_async_callback(response.aclose)
            response.request = request
            with _translated(host, proxied=False):
                yield response

    async def _send(
        self,
        request: httpx.Request,
        policy: AddressPolicy,
        proxy: str | None,
        stack: contextlib.AsyncExitStack,
    ) -> httpx.Response:
        if self._own_transport:
            return await self._own_transport.handle_async_request(request)
        pool, context = pool_of(asyncio.get_running_loop()), self.ssl_context()
        key = origin_of(str(request.url)), policy, context, proxy
        return await pool.send(
            request, key, lambda: GuardedTransport(policy, context, proxy), stack
        )

    @contextlib.contextmanager
    def _recording(self, host: str) -> Iterator[None]:
        self.hosts.append(host)
        try:
            yield
        except BlockedUrlError:
            self.hosts.remove(host)
            raise


def build_request(
    method: str, url: str, headers: dict[str, str], json: object = None
) -> httpx.Request:
    # Lower-case names are legal, but bot filters know that no browser sends them over HTTP/1.1.
    encoded = [(name.title().encode(), value.encode()) for name, value in headers.items()]
    try:
        return httpx.Request(method, url, headers=encoded, json=json)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InvalidUrlError(f"not a valid URL: {error}") from None


# Loading the trusted roots takes longer than a whole fetch, so contexts are shared.
@functools.lru_cache(maxsize=8)
def _ssl_context(ca_file: str | None, *variables_that_httpx_reads: str | None) -> ssl.SSLContext:
    try:
        context = httpx.create_ssl_context()
        if ca_file:
            context.load_verify_locations(ca_file)
    except OSError as error:
        source = f"network.ca_file ({ca_file})" if ca_file else "SSL_CERT_FILE"
        remedy = Remedy(f"check {source}", "config")
        raise ConfigError(f"cannot load certificates: {error}", remedy) from None
    return context


def _checked_proxy(proxy: str) -> str:
    url = proxy.strip() if "://" in proxy else f"http://{proxy.strip()}"
    try:
        if httpx.Proxy(url).url.host:
            return url
    except (ValueError, httpx.InvalidURL):
        pass
    raise ConfigError("the proxy must be an http, https or socks5 URL, like http://host:8080")


def _in_ranges(host: str, no_proxy: str) -> bool:
    if address := as_address(host):
        for entry in no_proxy.split(","):
            with contextlib.suppress(ValueError):
                if address in ip_network(entry.strip(), strict=False):
                    return True
    return False


def _is_nearby(host: str) -> bool:
    """Whether a service's host is on the operator's own network, where a proxy cannot reach."""
    address = as_address(host)
    return not is_public_address(address) if address else is_local_name(host)


@contextlib.contextmanager
def _translated(host: str, *, proxied: bool) -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise _network_error(error, host, proxied=proxied) from error


def _network_error(error: Exception, host: str, *, proxied: bool) -> NetworkError:
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return TlsError(
                f"the certificate of {host} cannot be verified ({cause.verify_message})",
                Remedy("for a private authority, set ca_file under [network]", "config"),
            )
    detail = next((str(cause) for cause in reversed(causes) if str(cause)), type(error).__name__)
    if isinstance(error, httpcore.ProxyError):
        return NetworkError(f"the proxy refused to connect to {host}: {error}")
    if isinstance(error, httpcore.ConnectError | httpx.ConnectError):
        if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
            detail = "connection refused"
        return NetworkError(f"cannot connect to {host}{' through the proxy' * proxied}: {detail}")
    return NetworkError(f"the reply from {host} was cut off or malformed: {detail}")
