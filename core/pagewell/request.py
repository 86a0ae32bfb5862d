"""What a fetcher is asked for, and its only doors to the network."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

import attrs

from pagewell.config import Limits, Network
from pagewell.errors import BlockedUrlError
from pagewell.net import resolver
from pagewell.net.policy import AddressPolicy
from pagewell.toolkit.media import accept_header
from pagewell.toolkit.urls import same_origin
from pagewell.values import Options

if TYPE_CHECKING:
    import ssl

    from pagewell.net.reply import Reply
    from pagewell.net.session import PageChecks, Session
    from pagewell.page import Page
    from pagewell.toolkit.cookies import LoginJar


@attrs.frozen(kw_only=True, eq=False)
class Request:
    """One call's request. Await its methods from an `async def` hook."""

    #: The normalized URL, with any credentials and fragment that the caller gave.
    url: str = attrs.field(repr=False)
    options: Options
    #: The caller's headers, with names in lower case. They are for the URL's origin alone.
    headers: Mapping[str, str] = attrs.field(repr=False)
    #: When the call must be done, by `time.monotonic()`.
    deadline: float
    #: The types that the extractors read, as patterns.
    media_types: tuple[str, ...]
    limits: Limits
    network: Network
    #: The User-Agent that the caller set, or else that a fetcher is configured with.
    user_agent: str | None = None
    #: The user's cookies. `download` and `get` send them, and no service may be given them.
    cookies: LoginJar | None = None
    _policy: AddressPolicy = attrs.field(repr=False)
    _session: Session = attrs.field(repr=False)
    _checks: PageChecks = attrs.field(repr=False)

    @property
    def remaining(self) -> float:
        """The seconds that the call has left."""
        return max(0.0, self.deadline - time.monotonic())

    @property
    def robots(self) -> bool | None:
        return self.options.robots

    def accept(self, *, markdown: bool = True) -> str:
        """Return an Accept header for what the extractors read."""
        return accept_header(self.media_types, markdown=markdown)

    def headers_for(self, url: str) -> Mapping[str, str]:
        """Return the caller's, the URL's and the site's headers, if `url` may be sent them."""
        is_home = url.startswith(("http://", "https://")) and same_origin(self.url, url)
        return self._session.private_headers(url) if is_home else {}

    def ssl_context(self) -> ssl.SSLContext:
        """Return the shared context that verifies certificates, with the configured authorities."""
        return self._session.connections.ssl_context()

    def proxy_for(self, url: str) -> str | None:
        """Return the proxy that an http or https URL should go through, if any."""
        return self._session.connections.proxy_for(url)

    async def download(self, url: str | None = None, headers: Mapping[str, str] = {}) -> Page:
        """GET a page, by default the one requested, under the address policy and the limits.

        Follows redirects, refuses types that no extractor reads, and raises `HttpStatusError`.
        """
        headers = {"accept": self.accept(), **headers}
        return await self._session.download(url or self.url, headers, self._checks)

    async def get(
        self, url: str, headers: Mapping[str, str] = {}, *, keep_bytes: int | None = None
    ) -> Reply:
        """GET anything else, under the same policy and limits. An error reply has no body.

        With `keep_bytes`, only that much of the body is returned.
        """
        return await self._session.get(url, headers, keep_bytes)

    async def call_service(
        self, method: str, url: str, *, headers: Mapping[str, str] = {}, json: object = None
    ) -> Reply:
        """Call an endpoint that the operator configured. Never pass a URL that a page chose.

        The limits apply, but not the address policy. No redirect is followed.
        """
        return await self._session.call_service(method, url, headers, json)

    async def resolve(self, host: str) -> list[str]:
        """Return the addresses of `host` that the policy permits, or raise `BlockedUrlError`."""
        return await resolver.resolve(host, self._policy)

    async def vet(self, host: str) -> None:
        """Raise `BlockedUrlError` unless something else, such as a browser, may contact `host`."""
        await resolver.vet(host, self._policy)

    async def is_public(self, host: str) -> bool:
        """Whether `host` is public, regardless of `allow_private` and `allow_hosts`."""
        if self._policy.names and attrs.evolve(self._policy, allow_private=False).trusts_name(host):
            return False
        try:
            await resolver.vet(host, AddressPolicy())
        except BlockedUrlError:
            return False
        return True

    async def check_url(self, url: str) -> None:
        """Run the `check_url` hooks on a URL that the page moved to."""
        await self._checks.check_url(url)

    def note_host(self, host: str) -> None:
        """Record, for the attempts, a host that was contacted by some other means."""
        self._session.connections.hosts.append(host)

    def note_pause(self, url: str, seconds: float) -> None:
        """Tell the caller's `on_pause` that the site of `url` asks to be left alone a while."""
        self._session.note_pause(url, seconds)
