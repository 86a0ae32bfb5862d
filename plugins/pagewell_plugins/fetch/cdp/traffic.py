"""Watches a page's downloads: what it still waits for, and how much it has taken."""

from __future__ import annotations

import re
from collections import Counter

from pagewell import LimitError, Limits, NetworkError
from pagewell_plugins.fetch.cdp.protocol import Json
from pagewell_plugins.fetch.cdp.tab import Tab

_MAY_BRING_CONTENT = ("Document", "Script", "Stylesheet", "XHR", "Fetch")
# All of a page's downloads together may be this many times the limit for one body.
_BODIES_PER_PAGE = 5
# Polls differ only in their counters and times.
_NUMBERS = re.compile(r"\d+")


class Traffic:
    def __init__(self, tab: Tab, limits: Limits) -> None:
        self._tab, self._limit = tab, limits.max_body_bytes
        self._pending: dict[str, int] = {}
        self._times_finished: Counter[int] = Counter()
        self._document = self._shown = ""
        self._document_bytes = self._all_bytes = 0
        #: Whether the page has a socket, event stream or worker, which can bring data at any time.
        self.has_channel = False
        tab.on("Network.requestWillBeSent", self._on_start)
        tab.on("Network.dataReceived", self._on_data)
        tab.on("Network.webSocketFrameReceived", self._on_message)
        tab.on("Network.loadingFinished", self._on_end)
        tab.on("Network.loadingFailed", self._on_end)
        tab.on("Network.webSocketCreated", self._on_channel)
        tab.on("Target.attachedToTarget", self._on_channel)
        tab.on("Page.frameNavigated", self._on_navigated)

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    @property
    def has_new_request(self) -> bool:
        """Whether a request is open that is not just a poll."""
        return any(self._times_finished[kind] < 2 for kind in self._pending.values())

    @property
    def is_loading_document(self) -> bool:
        """Whether a document is still on its way."""
        return self._document in self._pending

    def _on_start(self, session: str, params: Json) -> None:
        if params.get("frameId") != self._tab.id:
            return
        request, kind = params["request"], params.get("type")
        if kind == "Document":
            self._document, self._document_bytes = params["requestId"], 0
        if kind == "EventSource":
            self.has_channel = True
        elif kind in _MAY_BRING_CONTENT:
            asked = request["url"][:2000] + request.get("postData", "")
            self._pending[params["requestId"]] = hash(_NUMBERS.sub("", asked))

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
        if self._all_bytes > (limit := _BODIES_PER_PAGE * self._limit):
            raise LimitError.past(
                "max_body_bytes", f"the page downloads over {limit:,} bytes in all"
            )

    def _on_end(self, session: str, params: Json) -> None:
        if (kind := self._pending.pop(params["requestId"], None)) is not None:
            self._times_finished[kind] += 1
        has_begun = params["requestId"] == self._document == self._shown
        if has_begun and (error := params.get("errorText")) and not params.get("canceled"):
            raise NetworkError(f"the page was cut off on its way to the browser: {error}")

    def _on_channel(self, session: str, params: Json) -> None:
        if session == self._tab.session:
            self.has_channel = True

    def _on_navigated(self, session: str, params: Json) -> None:
        if params["frame"]["id"] == self._tab.id:
            # The requests of the last document are dropped without an event.
            self._pending = {
                key: kind for key, kind in self._pending.items() if key == self._document
            }
            self.has_channel = False
            self._shown = "" if "unreachableUrl" in params["frame"] else self._document
