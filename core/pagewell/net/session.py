"""The HTTP conversation of one fetch: redirects, cookies, and headers that stay at home."""

from __future__ import annotations

import urllib.request
from collections.abc import Callable, Mapping
from http.cookiejar import CookieJar
from typing import Protocol
from urllib.parse import quote

import attrs
import httpx

from pagewell.config import Limits
from pagewell.config.headers import checked_headers
from pagewell.errors import BlockedUrlError, FetchError, InvalidUrlError, LimitError
from pagewell.net.body import read_body, read_if_at_hand
from pagewell.net.connections import Connections, build_request
from pagewell.net.decompression import ACCEPT_ENCODING
from pagewell.net.reply import Reply
from pagewell.page import Page
from pagewell.toolkit.urls import (
    basic_auth,
    join_url,
    normalize_url,
    same_origin,
    without_credentials,
    without_fragment,
)

_REDIRECTS = (301, 302, 303, 307, 308)
_BYTES_AS_TEXT = "latin-1"
_BUSY = (429, 503)
_DEFAULT_HEADERS = {"accept": "*/*", "user-agent": "Pagewell"}
# Of a plugin's headers, only these follow a redirect to another origin.
_PUBLIC_HEADERS = ("accept", "accept-language", "user-agent")


class NotModified(FetchError):
    """The site says that a stored result's page has not changed."""

    ends_chain = True


class PageChecks(Protocol):
    """What the plugins have to say while a page is downloaded."""

    async def check_url(self, url: str) -> None: ...

    def conditions(self, url: str) -> Mapping[str, str]:
        """Return the headers that ask for this URL only if it has changed."""

    def head_check(self, url: str, headers: Mapping[str, str]) -> Callable[[bytes], None] | None:
        """Return a check of the first bytes, if the reply's label alone does not admit it."""

    def status_error(self, reply: Reply) -> FetchError: ...

    async def find_redirect(self, page: Page) -> str | None: ...


@attrs.frozen
class _Get:
    """How a GET is to be made, at each of its redirects."""

    headers: Mapping[str, str]
    checks: PageChecks | None = None
    keep_bytes: int | None = None


class Session:
    def __init__(
        self,
        connections: Connections,
        limits: Limits,
        url: str,
        headers: Mapping[str, str],
        on_pause: Callable[[str, float], None] | None,
        jar: CookieJar | None,
    ) -> None:
        self.connections = connections
        self._on_pause = on_pause
        self._limits = limits
        self._home = url
        self._private_headers = {**basic_auth(url), **headers}
        self._cookies = httpx.Cookies(jar)

    def private_headers(self, url: str) -> Mapping[str, str]:
        sent: dict[str, str] = {}
        for site, headers in self.connections.network.headers.items():
            if same_origin(site, url):
                sent |= headers
        return sent | self._private_headers if same_origin(self._home, url) else sent

    def note_pause(self, url: str, seconds: float) -> None:
        if self._on_pause:
            self._on_pause(url, seconds)

    async def download(self, url: str, headers: Mapping[str, str], checks: PageChecks) -> Page:
        trail = [normalize_url(url)]
        while True:
            reply = await self._follow(trail, _Get(headers, checks))
            if reply.status_code == httpx.codes.NOT_MODIFIED and checks.conditions(reply.url):
                raise NotModified("the page has not changed")
            if not 200 <= reply.status_code < 300:
                raise checks.status_error(reply)
            page = Page(
                reply.url,
                reply.body,
                reply.headers.get("content-type", ""),
                status_code=reply.status_code,
                headers=reply.headers,
                limits=self._limits,
            )
            if (target := await checks.find_redirect(page)) is None:
                return page
            self._extend(trail, target)

    async def get(self, url: str, headers: Mapping[str, str], keep_bytes: int | None) -> Reply:
        return await self._follow([normalize_url(url)], _Get(headers, keep_bytes=keep_bytes))

    async def call_service(
        self, method: str, url: str, headers: Mapping[str, str], json: object
    ) -> Reply:
        url = normalize_url(url)
        sent = {**_DEFAULT_HEADERS, **basic_auth(url), **checked_headers(headers)}
        sent["accept-encoding"] = ACCEPT_ENCODING
        request = build_request(method, without_credentials(url), sent, json)
        async with self.connections.open(request, guarded=False) as response:
            body = await read_body(response, self._limits.max_body_bytes)
        return Reply(without_credentials(url), response.status_code, dict(response.headers), body)

    async def _follow(self, trail: list[str], get: _Get) -> Reply:
        while True:
            try:
                if get.checks:
                    await get.checks.check_url(trail[-1])
                reply = await self._exchange(trail[-1], trail[0], get)
            except BlockedUrlError as error:
                if len(trail) > 1:
                    error.cause = f"it redirects to {trail[-1]}, but {error.cause}"
                raise
            if reply.status_code not in _REDIRECTS or "location" not in reply.headers:
                return reply
            self._extend(trail, reply.headers["location"])

    def _extend(self, trail: list[str], location: str) -> None:
        if len(trail) > self._limits.max_redirects:
            fault = "a redirect loop" if len(set(trail)) < len(trail) else "too many redirects"
            raise LimitError.past("max_redirects", f"{fault}: stopped after {len(trail) - 1}")
        try:
            trail.append(join_url(without_credentials(trail[-1]), location))
        except InvalidUrlError as error:
            message = f"it redirects to {location[:200]!r}, which is refused: {error.cause}"
            raise BlockedUrlError(message) from None

    async def _exchange(self, url: str, first_url: str, get: _Get) -> Reply:
        """Make one request. Only a successful reply's body is read whole."""
        bare_url = without_fragment(without_credentials(url))
        checks = get.checks
        conditions = checked_headers(checks.conditions(bare_url) if checks else {})
        headers = {**self._headers_for(url, first_url, get.headers), **conditions}
        request = build_request("GET", bare_url, headers)
        self._add_cookies(request)
        async with self.connections.open(request, guarded=True) as response:
            if "set-cookie" in response.headers:
                response.headers.encoding = _BYTES_AS_TEXT
                self._cookies.extract_cookies(response)
                response.headers = httpx.Headers(response.headers.raw)
            if response.is_success:
                check = checks.head_check(bare_url, response.headers) if checks else None
                limit = self._limits.max_body_bytes
                body = await read_body(response, limit, get.keep_bytes, check)
            else:
                unwanted = await read_if_at_hand(response)
                body = unwanted if checks else b""  # only `explain_status` is shown it
        sent = dict(request.headers)
        reply = Reply(bare_url, response.status_code, _reply_headers(response), body, sent)
        if reply.status_code in _BUSY and reply.retry_after:
            self.note_pause(bare_url, reply.retry_after)
        return reply

    def _headers_for(self, url: str, first_url: str, headers: Mapping[str, str]) -> dict[str, str]:
        sent = checked_headers(headers)
        if not same_origin(first_url, url):
            sent = {name: value for name, value in sent.items() if name in _PUBLIC_HEADERS}
        private = self.private_headers(url)
        coding = {"accept-encoding": ACCEPT_ENCODING}
        return {**_DEFAULT_HEADERS, **sent, **basic_auth(url), **private, **coding}

    def _add_cookies(self, request: httpx.Request) -> None:
        jar = urllib.request.Request(str(request.url))
        self._cookies.jar.add_cookie_header(jar)
        if kept := jar.get_header("Cookie"):
            headers = request.headers.raw
            own = [value for name, value in headers if name == b"Cookie"]
            cookie = b"Cookie", b"; ".join([*own, kept.encode(_BYTES_AS_TEXT)])
            request.headers = httpx.Headers([*(h for h in headers if h[0] != b"Cookie"), cookie])


def _reply_headers(response: httpx.Response) -> dict[str, str]:
    """Return the headers, with the first Location and its own bytes, as browsers take it."""
    headers = dict(response.headers)
    for name, value in reversed(response.headers.raw):
        if name.lower() == b"location":
            headers["location"] = quote(value, safe=bytes(range(32, 127)))
    return headers
