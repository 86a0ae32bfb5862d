"""Follows the main frame: where it is, what the server said, and why it failed."""

from __future__ import annotations

import asyncio
import base64
from fnmatch import fnmatchcase

import attrs

from pagewell import (
    HTML_TYPES,
    FetchError,
    LimitError,
    NetworkError,
    Page,
    PluginError,
    Remedy,
    Request,
    TlsError,
    UnknownHostError,
)
from pagewell.toolkit.urls import host_of, without_credentials, without_fragment
from pagewell_plugins.fetch.cdp.guard import NO_INTERCEPTION
from pagewell_plugins.fetch.cdp.protocol import Json
from pagewell_plugins.fetch.cdp.tab import Tab

_REDIRECTS = (301, 302, 303, 307, 308)
_NO_CONTENT = (204, 205)
_CHUNK = 256 * 1024


class Navigation:
    def __init__(self, tab: Tab, request: Request) -> None:
        self._tab, self._request = tab, request
        self._asked = without_credentials(request.url)
        self._answered = Page(self._asked, "")
        self._intercepted: set[str] = set()
        self._error = "it gave no reason"
        #: The document being shown, without its body. None until the first one arrives.
        self.current: Page | None = None
        #: Rises with each new document.
        self.count = 0
        #: Whether the next document has been asked for. Until it comes, the page answers nothing.
        self.is_navigating = False
        #: Holds a reply that there is no point in rendering: a file, or an empty error.
        self.unrendered: asyncio.Future[Page] = asyncio.get_running_loop().create_future()
        tab.on("Fetch.requestPaused", self._on_reply)
        tab.on("Network.loadingFailed", self._on_failure)
        tab.on("Page.frameNavigated", self._on_navigated)
        tab.on("Page.navigatedWithinDocument", self._on_new_address)
        if not tab.context.is_filtered:
            tab.on("Network.responseReceived", self._on_security_state)

    async def start(self) -> None:
        outcome = await self._tab.call("Page.navigate", url=self._asked)
        if error := outcome.get("errorText"):
            self._error = error
            self._end_in_failure(self._answered.url or self._asked)

    async def _on_reply(self, session: str, params: Json) -> None:
        if "responseStatusCode" not in params and "responseErrorReason" not in params:
            self.is_navigating |= (
                params["resourceType"] == "Document" and params["frameId"] == self._tab.id
            )
            return
        paused, send = params["requestId"], self._tab.connection.send
        if params["frameId"] == self._tab.id:
            page = self._answered = _page_without_body(params)
            self._intercepted.add(without_credentials(page.url or ""))
            if page.status_code and not _is_redirect(page) and not _is_shown(page):
                if self.current is None or (self._is_readable(page) and not _is_download(page)):
                    await self._read_without_rendering(page, paused)
                else:  # as from a page that says "your download has started"
                    send(session, "Fetch.failRequest", requestId=paused, errorReason="Aborted")
                return
        send(session, "Fetch.continueRequest", requestId=paused)

    def _is_readable(self, page: Page) -> bool:
        is_known = any(fnmatchcase(page.media_type, name) for name in self._request.media_types)
        return is_known and page.status_code not in _NO_CONTENT

    async def _read_without_rendering(self, page: Page, paused: str) -> None:
        """Read a file's bytes. An unreadable type gets no body: the chain reports it."""
        body = bytearray()
        if self._is_readable(page):
            taken = await self._tab.call("Fetch.takeResponseBodyAsStream", requestId=paused)
            chunk: Json = {}
            while not chunk.get("eof"):
                chunk = await self._tab.call("IO.read", handle=taken["stream"], size=_CHUNK)
                data = chunk["data"]
                body += base64.b64decode(data) if chunk.get("base64Encoded") else data.encode()
                if len(body) > (limit := self._request.limits.max_body_bytes):
                    raise LimitError.body_over(limit)
        self._finish_unrendered(attrs.evolve(page, body=bytes(body)))

    def _finish_unrendered(self, page: Page) -> None:
        if not self.unrendered.done():
            self.unrendered.set_result(page)

    def _on_security_state(self, session: str, params: Json) -> None:
        """Catch a remote browser that was started with --ignore-certificate-errors."""
        response = params["response"]
        if response["url"].startswith("https:") and response.get("securityState") == "insecure":
            raise TlsError(
                f"the certificate of {host_of(response['url'])} cannot be verified, "
                "although the browser is set to accept it"
            )

    def _on_failure(self, session: str, params: Json) -> None:
        if session == self._tab.session and params.get("type") == "Document":
            self._error, self.is_navigating = params["errorText"], False

    def _on_navigated(self, session: str, params: Json) -> None:
        frame = params["frame"]
        if frame["id"] != self._tab.id:
            return
        self.is_navigating = False
        if unreachable := frame.get("unreachableUrl"):
            self._end_in_failure(unreachable)
        elif frame["url"].startswith(("http:", "https:")):
            is_checked = without_credentials(frame["url"]) in self._intercepted
            if not (is_checked or self._tab.context.is_filtered):
                raise PluginError(NO_INTERCEPTION)
            self.count += 1
            url = frame["url"] + frame.get("urlFragment", "")
            self.current = attrs.evolve(self._answered, url=url)

    def _on_new_address(self, session: str, params: Json) -> None:
        if self.current and params["frameId"] == self._tab.id and params["url"].startswith("http"):
            self.current = attrs.evolve(self.current, url=params["url"])

    def _end_in_failure(self, url: str) -> None:
        # For an error status with no body, Chromium shows a page of its own.
        if (self._answered.status_code or 0) >= 400 and self._answered.url == without_fragment(url):
            self._finish_unrendered(self._answered)
            return
        host = host_of(url)
        raise self._tab.context.failures.get(host) or _load_error(self._error, host)


def _page_without_body(params: Json) -> Page:
    headers = {entry["name"].lower(): entry["value"] for entry in params.get("responseHeaders", ())}
    return Page(
        params["request"]["url"],
        "",
        headers.get("content-type", ""),
        status_code=params.get("responseStatusCode"),
        headers=headers,
    )


def _is_redirect(page: Page) -> bool:
    return page.status_code in _REDIRECTS and "location" in page.headers


def _is_download(page: Page) -> bool:
    return page.headers.get("content-disposition", "").lstrip().lower().startswith("attachment")


def _is_shown(page: Page) -> bool:
    is_markup = page.media_type in ("", *HTML_TYPES)
    return is_markup and not _is_download(page) and page.status_code not in _NO_CONTENT


def _load_error(error: str, host: str) -> FetchError:
    if "ERR_CERT" in error:
        return TlsError(
            f"the browser cannot verify the certificate of {host} ({error})",
            Remedy(
                "for a private authority, set ca_file under [network], or install it in a "
                "remote browser",
                "config",
            ),
        )
    if "ERR_NAME_NOT_RESOLVED" in error:
        return UnknownHostError(
            f"the browser did not find the host {host}", Remedy("check its spelling")
        )
    if "ERR_TOO_MANY_REDIRECTS" in error:
        return LimitError("too many redirects for the browser")
    return NetworkError(f"the browser could not load the page from {host}: {error}")
