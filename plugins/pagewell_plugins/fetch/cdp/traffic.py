"""Watches a page's downloads: what it still waits for, and how much it has taken."""

from __future__ import annotations

import re
from collections import Counter

import attrs

from pagewell import LimitError, Limits, NetworkError
from pagewell.toolkit.urls import host_of
from pagewell_plugins.fetch.cdp.protocol import Json
from pagewell_plugins.fetch.cdp.tab import Tab

_MAY_BRING_CONTENT = ("Document", "Script", "Stylesheet", "XHR", "Fetch")
# All of a page's downloads together may be this many times the limit for one body.
_BODIES_PER_PAGE = 5
# Polls differ only in their counters and times.
_NUMBERS = re.compile(r"\d+")

# A 404 is left out, since many lists end with one.
_REFUSALS = (401, 403, 429)


@attrs.define
class _Download:
    #: The same for requests that differ only in their numbers.
    kind: int
    frame: str
    is_own_site: bool
    #: Whether scrolling or a click may have begun it.
    is_awaited: bool


class Traffic:
    def __init__(self, tab: Tab, limits: Limits) -> None:
        self._tab, self._limit = tab, limits.max_body_bytes
        self._pending: dict[str, _Download] = {}
        self._times_finished: Counter[int] = Counter()
        self._document = self._shown = self._origin = ""
        self._is_exploring = False
        self._document_bytes = self._all_bytes = 0
        #: Whether the page has a socket, event stream or worker, which can bring data at any time.
        self.has_channel = False
        #: Since `forget_polls`: how an awaited request failed, and if a socket was written to.
        self.failure: str | None = None
        self.has_sent_message = False
        self._failing_anyway: set[int] = set()
        #: Whether the downloads have passed their limit while the page was explored.
        self.is_over_limit = False
        tab.on("Network.requestWillBeSent", self._on_start)
        tab.on("Network.responseReceived", self._on_reply)
        tab.on("Network.webSocketFrameSent", self._on_message_sent)
        tab.on("Network.dataReceived", self._on_data)
        tab.on("Network.webSocketFrameReceived", self._on_message)
        tab.on("Network.loadingFinished", self._on_end)
        tab.on("Network.loadingFailed", self._on_end)
        tab.on("Network.webSocketCreated", self._on_channel)
        tab.on("Target.attachedToTarget", self._on_channel)
        tab.on("Page.frameNavigated", self._on_navigated)
        tab.on("Page.frameDetached", self._on_detached)

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    @property
    def has_new_request(self) -> bool:
        """Whether a request is open that is not just a poll."""
        return any(map(self._is_new, self._pending.values()))

    @property
    def is_loading_document(self) -> bool:
        """Whether a document is still on its way."""
        return self._document in self._pending

    def begin_exploring(self) -> None:
        self._is_exploring = True
        self.forget_polls()

    def forget_polls(self) -> None:
        """Count every request as new again. Those for a list's next rows look like a poll."""
        self._times_finished.clear()
        self.failure, self.has_sent_message = None, False

    def awaits_more(self, *, from_other_sites: bool) -> bool:
        """Whether a request is open that scrolling or a click may have begun."""
        return any(
            each.is_awaited and self._is_new(each) and (from_other_sites or each.is_own_site)
            for each in self._pending.values()
        )

    def give_up_waiting(self) -> None:
        for download in self._pending.values():
            download.is_awaited = False

    def _is_new(self, download: _Download) -> bool:
        return self._times_finished[download.kind] < 2

    def _on_start(self, session: str, params: Json) -> None:
        request, kind, frame = params["request"], params.get("type"), params.get("frameId")
        is_own_frame = params.get("documentURL", "").startswith((f"{self._origin}/", "about:"))
        if frame != self._tab.id and not (frame and is_own_frame and session == self._tab.session):
            self._pending.pop(params["requestId"], None)  # a frame may be redirected to elsewhere
            return
        if kind == "Document" and frame == self._tab.id:
            self._document, self._document_bytes = params["requestId"], 0
        if kind == "EventSource":
            self.has_channel = True
        elif kind in _MAY_BRING_CONTENT:
            asked = request["url"][:2000] + request.get("postData", "")
            self._pending[params["requestId"]] = _Download(
                kind=hash(_NUMBERS.sub("", asked)),
                frame=frame,
                is_own_site=_site_of(request["url"]) == _site_of(self._origin),
                is_awaited=self._is_exploring,
            )

    def _on_reply(self, session: str, params: Json) -> None:
        if (status := params["response"]["status"]) >= 500 or status in _REFUSALS:
            self._note_failure(params["requestId"], f"HTTP {status}")

    def _note_failure(self, request_id: str, how: str) -> None:
        if not (download := self._pending.get(request_id)):
            return
        if not download.is_awaited:
            self._failing_anyway.add(download.kind)
        elif download.is_own_site and download.kind not in self._failing_anyway:
            self.failure = self.failure or how

    def _on_message_sent(self, session: str, params: Json) -> None:
        self.has_sent_message = True

    def _on_data(self, session: str, params: Json) -> None:
        if params["requestId"] == self._document:
            self._document_bytes += params["dataLength"]
        if self._document_bytes > self._limit:
            raise LimitError.body_over(self._limit)
        self._count(params["dataLength"])

    def _on_message(self, session: str, params: Json) -> None:
        self._count(len(params["response"]["payloadData"]))

    def _count(self, size: int) -> None:
        self._all_bytes += size
        limit = _BODIES_PER_PAGE * self._limit
        self.is_over_limit = self._all_bytes > limit
        # An explored page is first told to stop, so that it keeps what it has.
        if self._all_bytes > limit * (2 if self._is_exploring else 1):
            raise LimitError.past(
                "max_body_bytes", f"the page downloads over {limit:,} bytes in all"
            )

    def _on_end(self, session: str, params: Json) -> None:
        if params.get("errorText") and not params.get("canceled"):
            self._note_failure(params["requestId"], params["errorText"])
        if download := self._pending.pop(params["requestId"], None):
            self._times_finished[download.kind] += 1
        has_begun = params["requestId"] == self._document == self._shown
        if has_begun and (error := params.get("errorText")) and not params.get("canceled"):
            raise NetworkError(f"the page was cut off on its way to the browser: {error}")

    def _on_channel(self, session: str, params: Json) -> None:
        if session == self._tab.session:
            self.has_channel = True

    def _on_navigated(self, session: str, params: Json) -> None:
        frame = params["frame"]
        # The requests of the last document are dropped without an event.
        self._pending = {
            key: each
            for key, each in self._pending.items()
            if key == frame["loaderId"] or frame["id"] not in (each.frame, self._tab.id)
        }
        if frame["id"] == self._tab.id:
            self.has_channel = self._is_exploring = False
            self._origin = frame["securityOrigin"]
            self._shown = "" if "unreachableUrl" in frame else self._document

    def _on_detached(self, session: str, params: Json) -> None:
        self._pending = {k: v for k, v in self._pending.items() if v.frame != params["frameId"]}


def _site_of(url: str) -> list[str]:
    """Return the last two labels of the host, which is near enough to choose how long to wait."""
    return host_of(url).split(".")[-2:] if url.startswith("http") else []
