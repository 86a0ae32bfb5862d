"""Decides on each request that a page makes: whether it goes out, and with which headers."""

from __future__ import annotations

import asyncio
import base64
import contextlib
from typing import TypeAlias
from urllib.parse import unquote, urlsplit

from pagewell import BlockedUrlError, LimitError, PluginError, Request
from pagewell.toolkit.urls import host_of
from pagewell_plugins.fetch.cdp.protocol import Json
from pagewell_plugins.fetch.cdp.tab import Tab

_Command: TypeAlias = tuple[str, Json]

_REFUSAL: _Command = ("Fetch.failRequest", {"errorReason": "Aborted"})
_UNWANTED = ("Font", "Media", "Ping", "CSPViolationReport", "Manifest", "TextTrack")
# A failed image would run the page's error handlers, which often remove it or swap its address.
_BLANK_IMAGE = {
    "responseCode": 200,
    "responseHeaders": [{"name": "Content-Type", "value": "image/svg+xml"}],
    "body": base64.b64encode(b'<svg xmlns="http://www.w3.org/2000/svg"/>').decode(),
}
# Each takes a thread, and a page can name any number of hosts.
_LOOK_UPS_AT_ONCE = 16
# A reserved name, which leads nowhere if the browser lets the request go.
_TRIAL_URL = "https://pagewell.invalid/"
_SECONDS_FOR_TRIAL = 10

NO_INTERCEPTION = (
    "the browser does not let Pagewell intercept its requests, so neither the address policy "
    "nor the page's status can be checked, as they can in Chrome and Chromium"
)


class RequestGuard:
    def __init__(self, tab: Tab, request: Request) -> None:
        self._tab, self._request = tab, request
        self._send = tab.connection.send
        self._private_headers = request.headers_for(request.url)
        self._navigations = 0
        self._intercepts = False
        #: The frames at the caller's origin that have only such frames around them.
        self._own_frames: set[str] = set()
        self._permitted: set[str] = set()
        self._look_ups = asyncio.Semaphore(_LOOK_UPS_AT_ONCE)
        self._challenged: set[str] = set()
        self._sockets: dict[str, str] = {}
        tab.on("Fetch.requestPaused", self._on_request)
        tab.on("Fetch.authRequired", self._on_auth_required)
        tab.on("Page.frameAttached", self._on_attached)
        tab.on("Page.frameNavigated", self._on_navigated)
        if not tab.context.is_filtered:
            tab.on("Network.webSocketCreated", self._on_socket)
            tab.on("Network.webSocketHandshakeResponseReceived", self._on_socket_open)

    async def prove_interception(self) -> None:
        """Check that requests are paused. Some browsers accept `Fetch.enable` and pause none."""
        trial = f'fetch("{_TRIAL_URL}", {{mode: "no-cors"}}).catch(() => {{}})'
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_TRIAL):
                await self._tab.call("Runtime.evaluate", expression=trial, awaitPromise=True)
        if not self._intercepts:
            raise PluginError(NO_INTERCEPTION)

    async def _on_request(self, session: str, params: Json) -> None:
        if "responseStatusCode" in params or "responseErrorReason" in params:
            return
        verdict = _REFUSAL
        try:
            verdict = await self._decide(params)
        finally:
            # Even on an error: a request left paused would go out once we let go of the page.
            self._send(session, verdict[0], requestId=params["requestId"], **verdict[1])

    async def _decide(self, params: Json) -> _Command:
        kind, url = params["resourceType"], params["request"]["url"]
        self._intercepts = True
        if url == _TRIAL_URL or kind in _UNWANTED or self._tab.is_closed:
            return _REFUSAL
        if kind == "Image":
            return "Fetch.fulfillRequest", _BLANK_IMAGE
        if is_navigation := kind == "Document" and params["frameId"] == self._tab.id:
            await self._check_navigation(url)
        elif kind == "Document" and not self._is_at_origin(url):
            self._own_frames.discard(params["frameId"])  # the other site may redirect it back
        if not await self._permits(url):
            return _REFUSAL
        if (cookies := self._tab.context.cookies) and url.startswith("http"):
            await cookies.give(url, is_navigation=is_navigation)
        if self._private_headers and self._may_carry_headers(params, is_navigation):
            headers = self._with_private_headers(params["request"]["headers"])
            return "Fetch.continueRequest", {"headers": headers}
        return "Fetch.continueRequest", {}

    async def _check_navigation(self, url: str) -> None:
        """Raise, which ends the render, unless the page may move to `url`."""
        self._navigations += 1
        if self._navigations == 1:
            return  # the chain has checked the first
        if self._navigations > (limit := self._request.limits.max_redirects) + 1:
            raise LimitError.past("max_redirects", f"too many redirects: stopped after {limit}")
        try:
            await self._request.vet(host_of(url))
            await self._request.check_url(url)
        except BlockedUrlError as error:
            error.cause = f"it redirects to {url[:500]}, but {error.cause}"
            raise

    async def _permits(self, url: str) -> bool:
        if urlsplit(url).scheme not in ("http", "https"):
            return url.startswith(("blob:", "data:"))
        if self._tab.context.is_filtered or (host := host_of(url)) in self._permitted:
            return True
        try:
            async with self._look_ups:
                await self._request.vet(host)
        except BlockedUrlError:
            return False
        self._permitted.add(host)
        self._request.note_host(host)
        return True

    def _may_carry_headers(self, params: Json, is_navigation: bool) -> bool:
        """Whether a request may carry the caller's headers. Only those from its origin may."""
        request = params["request"]
        if not self._is_at_origin(request["url"]):
            return False
        if is_navigation and request["method"] == "GET":
            return True
        origin = request["headers"].get("Origin")
        from_the_page = params["frameId"] in self._own_frames
        return from_the_page and (origin is None or self._is_at_origin(origin))

    def _is_at_origin(self, url: str) -> bool:
        return bool(self._request.headers_for(url))

    def _with_private_headers(self, own: dict[str, str]) -> list[Json]:
        kept = {
            name: value for name, value in own.items() if name.lower() not in self._private_headers
        }
        added = {name.title(): value for name, value in self._private_headers.items()}
        if "Cookie" in added and "Cookie" in own:
            added["Cookie"] += f"; {own['Cookie']}"
        return [{"name": name, "value": value} for name, value in (kept | added).items()]

    def _on_attached(self, session: str, params: Json) -> None:
        if params["parentFrameId"] in self._own_frames:
            self._own_frames.add(params["frameId"])

    def _on_navigated(self, session: str, params: Json) -> None:
        frame, url = params["frame"]["id"], params["frame"]["url"]
        if frame == self._tab.id:
            self._own_frames = {frame} if self._is_at_origin(url) else set()
        elif url != "about:blank" and not self._is_at_origin(url):
            self._own_frames.discard(frame)

    def _on_auth_required(self, session: str, params: Json) -> None:
        paused, proxy = params["requestId"], self._tab.context.proxy
        answer = {"response": "CancelAuth"}
        from_proxy = params["authChallenge"].get("source") == "Proxy"
        if from_proxy and proxy and proxy.username and paused not in self._challenged:
            self._challenged.add(paused)
            answer = {
                "response": "ProvideCredentials",
                "username": unquote(proxy.username),
                "password": unquote(proxy.password or ""),
            }
        self._send(
            session, "Fetch.continueWithAuth", requestId=paused, authChallengeResponse=answer
        )

    def _on_socket(self, session: str, params: Json) -> None:
        self._sockets[params["requestId"]] = host_of(params["url"])

    async def _on_socket_open(self, session: str, params: Json) -> None:
        """Fail the render if a WebSocket reached a refused host, since it cannot be stopped."""
        if host := self._sockets.pop(params["requestId"], None):
            self._request.note_host(host)
            try:
                await self._request.vet(host)
            except BlockedUrlError as error:
                error.cause = f"the page opened a WebSocket, but {error.cause}"
                raise
