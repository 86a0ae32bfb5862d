"""One render, from an empty tab to the page's HTML."""

from __future__ import annotations

import asyncio
import functools
import json
import time
from typing import TYPE_CHECKING, Any

import attrs

from pagewell import LimitError, Page, Request
from pagewell.toolkit.agents import standing_agent
from pagewell.toolkit.services import check_final_url
from pagewell_plugins.fetch.cdp.browsers import Context
from pagewell_plugins.fetch.cdp.capture import Capture
from pagewell_plugins.fetch.cdp.exploring import OUT_OF_TIME, Explorer
from pagewell_plugins.fetch.cdp.guard import RequestGuard
from pagewell_plugins.fetch.cdp.navigation import Navigation
from pagewell_plugins.fetch.cdp.protocol import CommandRefused, MessageTooLong
from pagewell_plugins.fetch.cdp.readiness import PageState, Readiness
from pagewell_plugins.fetch.cdp.scripts import PAGE
from pagewell_plugins.fetch.cdp.steps import Steps
from pagewell_plugins.fetch.cdp.tab import Tab
from pagewell_plugins.fetch.cdp.traffic import Traffic

if TYPE_CHECKING:
    from pagewell_plugins.fetch.cdp import Cdp

_POLL_SECONDS = 0.1
_POLL_SECONDS_WHILE_PARSING = 0.02
# Kept back from the deadline, to take the HTML and to extract from it.
_RESERVED_SECONDS = 2.0
_RESERVED_SHARE = 0.25
# In the automatic chain, a feed is left before the next fetcher starts and wins with less of it.
_SHARE_FOR_FEEDS = 0.5
# What `wait_for` names may come only on a scroll or a click. Until then, the page may redirect.
_SECONDS_BEFORE_EXPLORING_FOR_MATCH = 2.0

_UNFINISHED = "the page was still loading when the timeout ran out"
_FROZEN = "a script kept the page busy and was stopped, so content may be missing"
_LOADING_FRAME = "a frame of the page was still loading"
_LEFT = "the page went elsewhere when it was scrolled or clicked, so it was read as it first came"


async def render(context: Context, request: Request, settings: Cdp) -> Page:
    page = await _load(Tab(context, standing_agent(request)), request, settings)
    if page.url and not context.is_filtered:  # it may have followed a redirect without asking
        await check_final_url(request, page.url)
    return page


async def _load(tab: Tab, request: Request, settings: Cdp) -> Page:
    guard, navigation = RequestGuard(tab, request), Navigation(tab, request)
    work = asyncio.create_task(_Render(tab, navigation, request, settings).run(guard))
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
    def __init__(self, tab: Tab, navigation: Navigation, request: Request, settings: Cdp) -> None:
        self._tab, self._navigation, self._request = tab, navigation, request
        self._settings = settings
        self._traffic = Traffic(tab, request.limits)
        self._latest = PageState()
        self._steps_at = functools.cache(functools.partial(Steps.at, request=request))
        self._steps = self._steps_at(request.url)
        self._has_matched = False
        self._explorer: Explorer | None = None
        #: The page as it was before it was explored, and its place among the documents.
        self._before: tuple[Page | None, int] = (None, 0)
        #: Why the page may have more than it shows, where no other fetcher would find more.
        self._shortfall: str | None = None
        remaining = request.remaining
        self._end = request.deadline - min(_RESERVED_SECONDS, remaining * _RESERVED_SHARE)
        self._end_for_feeds = time.monotonic() + remaining * _SHARE_FOR_FEEDS

    async def run(self, guard: RequestGuard) -> Page:
        await self._tab.open()
        await self._steps.check(self._tab)
        if not self._tab.context.is_filtered:
            await guard.prove_interception()
        await self._navigation.start()
        while True:
            doubt = await self._wait()
            page, count = self._navigation.current, self._navigation.count
            if self._is_explored:
                page, count = self._before
            capture, has_frames = Capture(self._tab, self._request), self._latest.has_frames
            has_changed = bool(self._explorer and self._explorer.has_changed)
            try:
                html = await capture.html(is_explored=has_changed, has_frames=has_frames)
            except CommandRefused:
                if count == self._navigation.count and not self._navigation.is_navigating:
                    raise
                page = None  # it moved on at the last moment
            if page and count == self._navigation.count:
                doubt = _FROZEN if capture.was_frozen and doubt else doubt
                return self._finished(page, html, doubt, capture.shortfall)
            await self._tab.call("Emulation.setScriptExecutionDisabled", value=False)
            if self._is_explored:
                self._explorer, self._shortfall = None, _LEFT
                await self._navigation.start()

    @property
    def _is_explored(self) -> bool:
        return bool(self._explorer and self._explorer.has_begun)

    def _finished(self, page: Page, html: str, doubt: str | None, lost: str | None) -> Page:
        reasons = [self._explorer and self._explorer.shortfall, self._shortfall, lost]
        if self._steps.wait_for and not self._has_matched:
            reasons.insert(0, f"nothing on the page matched wait_for, {self._steps.wait_for!r}")
        if self._latest.loading_frame and self._latest.downloading:
            reasons.append(_LOADING_FRAME)
        shortfall = ". Also, ".join(dict.fromkeys(each for each in reasons if each))
        known = {"explored": True, "incomplete": shortfall} if shortfall else {"explored": True}
        doubt = doubt or shortfall or None
        return attrs.evolve(page, body=html, content_type="text/html", doubt=doubt, known=known)

    async def _wait(self) -> str | None:
        """Wait until the page is done, or else say why it may not be."""
        try:
            async with asyncio.timeout(self._end - time.monotonic()):
                await self._poll_until_done()
                await self._explore()
        except TimeoutError:
            page, explorer = self._latest, self._explorer
            is_growing = explorer and explorer.is_running and explorer.has_found_more
            if is_growing or (self._steps.click and page.parsed):
                self._shortfall = OUT_OF_TIME
            elif not (page.parsed and page.has_content) or self._traffic.is_loading_document:
                is_explained = page.parsed and self._steps.wait_for and not self._has_matched
                return None if is_explained else _UNFINISHED
        return None

    async def _explore(self) -> None:
        """Wait for `wait_for`, then scroll and click."""
        await self._await_match()
        await self._run_explorer()

    async def _await_match(self) -> None:
        started = time.monotonic()
        # A late control may be what brings the match, so half of the time is kept for clicks.
        end = (started + self._end) / 2 if self._steps.click else self._end
        scroll_at = started + _SECONDS_BEFORE_EXPLORING_FOR_MATCH
        while self._steps.wait_for and not self._has_matched and time.monotonic() < end:
            if time.monotonic() > scroll_at:
                scroll_at = end
                await self._run_explorer()
                if self._explorer and not self._has_matched:
                    await self._explorer.release()
            await asyncio.sleep(_POLL_SECONDS)
            await self._read_state()
            if self._before[1] != self._navigation.count:  # as from a waiting room
                self._explorer = None
            if self._has_matched:
                await self._poll_until_done()

    async def _run_explorer(self) -> None:
        if self._shortfall == _LEFT or not (self._steps.click or self._latest.watches):
            return
        if not (self._explorer and self._is_explored):
            self._before = self._navigation.current, self._navigation.count
            self._explorer = Explorer(self._tab, self._traffic, self._settings, self._steps.click)
            await self._explorer.begin(self._request.limits)
        is_hurried = self._request.options.strategy == "auto" and self._steps == Steps()
        await self._explorer.run(self._may_click, self._end_for_feeds if is_hurried else self._end)
        if self._traffic.is_over_limit:
            self._tab.connection.send(self._tab.session, "Page.stopLoading")
        if self._explorer.has_changed:
            await self._read_state()

    def _may_click(self, address: str) -> bool:
        """Whether the click applies both to the page as it is now, and to a control's frame."""
        return self._steps.click == self._current_steps().click == self._steps_at(address).click

    def _current_steps(self) -> Steps:
        page = self._navigation.current
        return self._steps_at(page.url if page and page.url else self._request.url)

    async def _poll_until_done(self) -> None:
        count, readiness = self._navigation.count, Readiness(self._settings.max_wait)
        while True:
            try:
                async with asyncio.timeout(self._settings.seconds_before_frozen):
                    await self._read_state()
            except TimeoutError:
                if not self._navigation.is_navigating and count == self._navigation.count:
                    raise
            if count != self._navigation.count:
                count, readiness = self._navigation.count, Readiness(self._settings.max_wait)
                self._latest = PageState()
            elif not self._traffic.is_loading_document and readiness.is_done(
                self._latest, time.monotonic()
            ):
                return
            is_parsed = self._latest.parsed
            await asyncio.sleep(_POLL_SECONDS if is_parsed else _POLL_SECONDS_WHILE_PARSING)

    async def _read_state(self) -> None:
        if not self._is_explored and (steps := self._current_steps()) != self._steps:
            self._steps = steps
            await steps.check(self._tab)
        try:
            answer = await self._tab.call(
                "Runtime.evaluate",
                expression=f"{PAGE}.probe({json.dumps(self._steps.wait_for)})",
                returnByValue=True,
            )
        except CommandRefused:  # between two documents
            self._latest = PageState()
            return
        traffic = self._traffic
        match answer["result"].get("value"):
            case {"text": int(text), "elements": int(elements)} as seen:
                if not self._is_explored:
                    self._check_size(elements)
            case _:  # the page broke the probe, so its traffic is all that there is to go by
                text, seen = 0, {"parsed": True, "scripted": True}
        self._has_matched = bool(seen.get("matched")) or (self._has_matched and self._is_explored)
        self._latest = PageState(
            text=text,
            placeholder=bool(seen.get("placeholder")),
            parsed=bool(seen.get("parsed")),
            scripted=bool(seen.get("scripted")),
            downloading=traffic.is_busy,
            new_request=traffic.has_new_request,
            new_timer=bool(seen.get("newTimers")),
            listening=bool(seen.get("timers")) or traffic.has_channel,
            has_frames=bool(seen.get("frames")),
            loading_frame=bool(seen.get("loadingFrame")),
            empty_frame=bool(seen.get("emptyFrame")),
            watches=bool(seen.get("watches")),
        )

    def _check_size(self, elements: int) -> None:
        if elements > (limit := self._request.limits.max_elements):
            raise LimitError.past("max_elements", f"the page has over {limit:,} elements")
