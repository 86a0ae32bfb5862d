"""One render, from an empty tab to the page's HTML."""

from __future__ import annotations

import asyncio
import contextlib
import time
from typing import Any

import attrs

from pagewell import LimitError, Page, Request
from pagewell.toolkit.agents import standing_agent
from pagewell.toolkit.services import check_final_url
from pagewell_plugins.fetch.cdp.browsers import Context
from pagewell_plugins.fetch.cdp.guard import RequestGuard
from pagewell_plugins.fetch.cdp.navigation import Navigation
from pagewell_plugins.fetch.cdp.protocol import CommandRefused, MessageTooLong
from pagewell_plugins.fetch.cdp.readiness import PageState, Readiness
from pagewell_plugins.fetch.cdp.tab import Tab, read_script
from pagewell_plugins.fetch.cdp.traffic import Traffic

_STYLES = read_script("styles.js")
_SECONDS_FOR_STYLES = 10.0
_POLL_SECONDS = 0.1
# Kept back from the deadline, to take the HTML and to extract from it.
_RESERVED_SECONDS = 2.0
_RESERVED_SHARE = 0.25
# A page that answers nothing for this long, and for `max_wait`, is stuck in a script.
_SECONDS_BEFORE_FROZEN = 3.0
_SECONDS_BEFORE_STOPPING_SCRIPTS = 0.2

_UNFINISHED = "the page was still loading when the timeout ran out"
_FROZEN = "a script kept the page busy and was stopped, so content may be missing"


async def render(context: Context, request: Request, max_wait: float) -> Page:
    page = await _load(Tab(context, standing_agent(request)), request, max_wait)
    if page.url and not context.is_filtered:  # it may have followed a redirect without asking
        await check_final_url(request, page.url)
    return page


async def _load(tab: Tab, request: Request, max_wait: float) -> Page:
    guard, navigation = RequestGuard(tab, request), Navigation(tab, request)
    work = asyncio.create_task(_Render(tab, navigation, request, max_wait).run(guard))
    ends: list[asyncio.Future[Any]] = [work, tab.fault, navigation.unrendered, tab.connection.ended]
    try:
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if tab.fault.done():
            raise tab.fault.result()
        if navigation.unrendered.done():
            return navigation.unrendered.result()
        if work.done():
            return work.result()
        raise tab.connection.failure
    except MessageTooLong:
        raise LimitError.body_over(request.limits.max_body_bytes) from None
    finally:
        work.cancel()
        tab.close()


class _Render:
    def __init__(self, tab: Tab, navigation: Navigation, request: Request, max_wait: float) -> None:
        self._tab, self._navigation, self._request = tab, navigation, request
        self._max_wait = max_wait
        self._traffic = Traffic(tab, request.limits)
        self._latest = PageState()

    async def run(self, guard: RequestGuard) -> Page:
        await self._tab.open()
        if not self._tab.context.is_filtered:
            await guard.prove_interception()
        await self._navigation.start()
        while True:
            doubt = await self._wait()
            count = self._navigation.count
            try:
                html, frozen = await self._html()
            except CommandRefused:
                if count == self._navigation.count and not self._navigation.is_navigating:
                    raise
                continue  # the page moved on at the last moment
            if (page := self._navigation.current) and count == self._navigation.count:
                doubt = _FROZEN if frozen and doubt else doubt
                return attrs.evolve(page, body=html, content_type="text/html", doubt=doubt)

    async def _wait(self) -> str | None:
        """Wait until the page is done, or else say why it may not be."""
        remaining = self._request.remaining
        try:
            async with asyncio.timeout(
                remaining - min(_RESERVED_SECONDS, remaining * _RESERVED_SHARE)
            ):
                await self._poll_until_done()
        except TimeoutError:
            page = self._latest
            if not (page.parsed and page.has_content) or self._traffic.is_loading_document:
                return _UNFINISHED
        return None

    async def _poll_until_done(self) -> None:
        count, readiness = self._navigation.count, Readiness(self._max_wait)
        while True:
            try:
                async with asyncio.timeout(max(self._max_wait, _SECONDS_BEFORE_FROZEN)):
                    self._latest = await self._read_state()
            except TimeoutError:
                if not self._navigation.is_navigating and count == self._navigation.count:
                    raise
            if count != self._navigation.count:
                count, readiness = self._navigation.count, Readiness(self._max_wait)
                self._latest = PageState()
            elif not self._traffic.is_loading_document and readiness.is_done(
                self._latest, time.monotonic()
            ):
                return
            await asyncio.sleep(_POLL_SECONDS)

    async def _read_state(self) -> PageState:
        try:
            answer = await self._tab.call(
                "Runtime.evaluate",
                expression='window[Symbol.for("pagewell.probe")]()',
                returnByValue=True,
            )
        except CommandRefused:  # between two documents
            return PageState()
        traffic = self._traffic
        match answer["result"].get("value"):
            case {"text": int(text), "elements": int(elements)} as seen:
                self._check_size(elements)
            case _:  # the page broke the probe, so its traffic is all that there is to go by
                text, seen = 0, {"parsed": True, "scripted": True}
        return PageState(
            text=text,
            placeholder=bool(seen.get("placeholder")),
            parsed=bool(seen.get("parsed")),
            scripted=bool(seen.get("scripted")),
            downloading=traffic.is_busy,
            new_request=traffic.has_new_request,
            new_timer=bool(seen.get("newTimers")),
            listening=bool(seen.get("timers")) or traffic.has_channel,
        )

    def _check_size(self, elements: int) -> None:
        if elements > (limit := self._request.limits.max_elements):
            raise LimitError.past("max_elements", f"the page has over {limit:,} elements")

    async def _html(self) -> tuple[str, bool]:
        """Return the document's HTML, and whether a script had to be stopped to get it."""
        _, frozen = await self._document()
        await self._write_styles()
        root, frozen_again = await self._document()
        answer = await self._tab.call("DOM.getOuterHTML", backendNodeId=root, includeShadowDOM=True)
        # Scripts can leave half of a surrogate pair, which no encoder takes.
        encoded = answer["outerHTML"].encode("utf-8", "ignore")
        if len(encoded) > (limit := self._request.limits.max_body_bytes):
            raise LimitError.body_over(limit)
        return encoded.decode(), frozen or frozen_again

    async def _write_styles(self) -> None:
        """Write the computed styles into the page. If that fails, its own styles still count."""
        with contextlib.suppress(CommandRefused, TimeoutError):
            async with asyncio.timeout(min(_SECONDS_FOR_STYLES, self._request.remaining / 3)):
                await self._tab.call("Runtime.evaluate", expression=_STYLES)

    async def _document(self) -> tuple[int, bool]:
        """Return the document's node, and whether a script had to be stopped to get it."""
        tab, frozen = self._tab, False
        asking = asyncio.create_task(tab.call("DOM.getDocument", depth=0))
        try:
            while not (await asyncio.wait([asking], timeout=_SECONDS_BEFORE_STOPPING_SCRIPTS))[0]:
                frozen = True
                tab.connection.send(tab.session, "Emulation.setScriptExecutionDisabled", value=True)
                tab.connection.send(tab.session, "Runtime.terminateExecution")
        finally:
            asking.cancel()
        return asking.result()["root"]["backendNodeId"], frozen
