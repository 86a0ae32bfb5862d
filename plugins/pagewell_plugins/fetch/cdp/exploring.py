"""Scrolls a page, and clicks its controls, until nothing more loads."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from pagewell import Limits
from pagewell_plugins.fetch.cdp.capture import TOO_LARGE, size_limits
from pagewell_plugins.fetch.cdp.protocol import Json
from pagewell_plugins.fetch.cdp.scripts import PAGE, call_script
from pagewell_plugins.fetch.cdp.tab import Tab
from pagewell_plugins.fetch.cdp.traffic import Traffic

if TYPE_CHECKING:
    from pagewell_plugins.fetch.cdp import Cdp

_POLL_SECONDS = 0.03
# How long a listener that looks at the time may ignore scrolling, before and after a first load.
_THROTTLE_SECONDS = 0.5
_THROTTLE_SECONDS_IN_FEED = 1.0
# How long content may take to come with no request or timer to show for it, as over a socket.
_UNANNOUNCED_SECONDS = 0.3
_UNANNOUNCED_SECONDS_WITH_CHANNEL = 2.0
# The share of `max_wait` that other sites' requests may take on a page that has not grown.
_WAIT_SHARE_FOR_OTHERS = 0.2

OUT_OF_TIME = "the page was still loading more when its time ran out; raise the timeout"
_SLOW = "a request for more of the page got no answer; raise max_wait under [plugins.cdp]"
_FAILED = "a request for more of the page failed ({})"
_DEAD = "a click on {!r} did nothing"
_BOUND = "the page may have more after {0} {1}; raise max_{1} under [plugins.cdp]"


class _Stop(Exception):
    """Ends the exploring. The argument says why the page may have more."""


class Explorer:
    def __init__(self, tab: Tab, traffic: Traffic, settings: Cdp, click: str | None) -> None:
        self._tab, self._traffic, self._settings, self._click = tab, traffic, settings, click
        self._state: Json = {"growth": 0}
        self._clicks = 0
        self._scrolls = settings.max_scrolls > 0
        self.has_begun = self.is_running = False
        #: Why the page may have more than it shows.
        self.shortfall: str | None = None

    @property
    def has_found_more(self) -> bool:
        return bool(self._state["growth"] or self._clicks)

    @property
    def has_changed(self) -> bool:
        """Whether the page's elements have changed, or it has had more events than one nudge."""
        return bool(self._state.get("changes") or self._state.get("events", 0) > 1)

    async def begin(self, limits: Limits) -> None:
        """Start to keep what the page shows, unless it has nothing to scroll or click."""
        if not self.has_begun and (self._scrolls or self._click):
            bounds = {**size_limits(limits), "scrolls": self._settings.max_scrolls}
            script = call_script("explore.js", "keep.js", values=(bounds, self._click))
            self.has_begun = await self._tab.evaluate(script) is True
            if self.has_begun:
                self._traffic.begin_exploring()
                # The page cannot be kept from going back, so it is left nowhere to go back to.
                self._tab.connection.send(self._tab.session, "Page.resetNavigationHistory")

    async def run(self, may_click: Callable[[str], bool], until: float) -> None:
        """Go on until nothing more loads. A page that keeps growing is left at `until`."""
        self.is_running = True
        try:
            while self.has_begun:
                has_clicked = self._click and await self._click_once(may_click)
                if not (has_clicked or (self._scrolls and await self._scroll_once())):
                    break
                if self.has_found_more and time.monotonic() > until:
                    raise _Stop(OUT_OF_TIME)
        except _Stop as stop:
            self.shortfall = str(stop)
        self.is_running = False

    async def release(self) -> None:
        """Let the page go elsewhere again, and give controls that were not ready another try."""
        if self.shortfall == _DEAD.format(self._click):
            self.shortfall = None
        await self._tab.evaluate(f"{PAGE}.explorer?.release()")

    async def _click_once(self, may_click: Callable[[str], bool]) -> bool:
        before = await self._move("findControl")
        if not (address := before["controlAt"]):
            return False
        if not may_click(address):
            self.shortfall = f"{self._click!r} was left alone where the rule does not apply"
            await self._move("skipControl")
            return True
        if self._clicks >= (most := self._settings.max_clicks):
            self._click, self.shortfall = None, _BOUND.format(most, "clicks")
            return False
        self._clicks += 1
        self._traffic.forget_polls()
        await self._move("click")
        await self._settle()
        await self._await_growth(before["growth"])
        if self._state["growth"] != before["growth"]:
            return True
        if self._state["triedToLeave"]:
            self.shortfall = f"{self._click!r} leads to another page, which was not opened"
        elif self._traffic.failure:
            self.shortfall = _FAILED.format(self._traffic.failure)
        elif self._state["changes"] == before["changes"] and not self._state["growth"]:
            self.shortfall = _DEAD.format(self._click)
        return True

    async def _scroll_once(self) -> bool:
        growth, started = self._state["growth"], time.monotonic()
        state = await self._move("scroll")
        if state["place"] == "nowhere":
            if state["loads"] >= (most := self._settings.max_scrolls):
                self._scrolls, self.shortfall = False, _BOUND.format(most, "scrolls")
            return False
        # A list that drops rows must have filled this window before it is moved on.
        if state["place"] == "end" or (state["place"] and state["growth"] == growth):
            await self._settle()
        elif state["growth"]:
            await self._settle(timers=False)
        if state["place"] and self._state["growth"] == growth:
            await self._insist(started, is_at_end=state["place"] == "end")
        return True

    async def _insist(self, arrived: float, *, is_at_end: bool) -> None:
        """Give a page that has not answered a scroll the time and the event that it may need."""
        growth = self._state["growth"]
        if self._state["isThrottled"]:
            seconds = _THROTTLE_SECONDS_IN_FEED if growth and is_at_end else _THROTTLE_SECONDS
            await asyncio.sleep(arrived + seconds - time.monotonic())
        await self._move("nudge")
        await asyncio.sleep(self._state["poll"])
        await self._settle()
        if is_at_end and (growth or self._traffic.has_sent_message):
            await self._await_growth(growth)
        # Before a first load, only a sentinel tells a request for more from one that reports.
        is_feed = growth or self._state["hasSentinel"]
        if is_at_end and is_feed and growth == self._state["growth"] and self._traffic.failure:
            self.shortfall = _FAILED.format(self._traffic.failure)

    async def _settle(self, *, timers: bool = True) -> None:
        """Wait for the requests and timers that the last moves began, and for what they begin."""
        started, was_busy = time.monotonic(), False
        while True:
            state = await self._move("report")
            share = (time.monotonic() - started) / self._settings.max_wait
            others = self.has_found_more or share < _WAIT_SHARE_FOR_OTHERS
            is_downloading = self._traffic.awaits_more(from_other_sites=others)
            is_busy = is_downloading or (timers and state["isWaiting"])
            if share >= 1:
                self.shortfall = _SLOW if is_downloading else self.shortfall
                self._traffic.give_up_waiting()
            # A page needs a moment to show a reply.
            if share >= 1 or not (is_busy or was_busy):
                return
            was_busy = is_busy
            await asyncio.sleep(_POLL_SECONDS)

    async def _await_growth(self, growth: int) -> None:
        has_channel = self._traffic.has_channel
        seconds = _UNANNOUNCED_SECONDS_WITH_CHANNEL if has_channel else _UNANNOUNCED_SECONDS
        end = time.monotonic() + seconds
        while self._state["growth"] == growth and time.monotonic() < end:
            await asyncio.sleep(_POLL_SECONDS)
            await self._settle()

    async def _move(self, name: str) -> Json:
        async with asyncio.timeout(self._settings.seconds_before_frozen):
            state = await self._tab.evaluate(f"{PAGE}.explorer.{name}()")
        if not isinstance(state, dict):  # the page broke the script, or is gone
            raise _Stop("the page could not be scrolled or clicked to its end")
        if state["growth"] != self._state["growth"]:
            self._traffic.forget_polls()
        self._state = state
        if state["isFull"] or self._traffic.is_over_limit:
            raise _Stop(TOO_LARGE)
        return state
