"""Decides when a page is done, which no event says. The less it shows, the longer we wait."""

from __future__ import annotations

import attrs

# Characters of text outside menus, headers and footers.
_SOME_TEXT = 200
_AMPLE_TEXT = 1500
# Text that changes by less than both of these is a clock or a ticker.
_SMALL_CHANGE = 20
_SMALL_SHARE = 0.05

_STABLE_SECONDS = 0.4
# How long an almost empty page must do nothing at all before it counts as done.
_SILENT_SECONDS = 1.5
# The shares of `max_wait` that timers and requests may hold up a page with text.
_WAIT_SHARE_WITH_SOME = 0.5
_WAIT_SHARE_WITH_AMPLE = 0.2


@attrs.frozen(kw_only=True)
class PageState:
    """The state of a page at one moment."""

    text: int = 0
    #: A spinner, a "Loading..." line or an empty mount point is on show.
    placeholder: bool = False
    parsed: bool = False
    scripted: bool = True
    #: Some request is open.
    downloading: bool = False
    #: A request or a timer is pending that is not a poll or a clock.
    new_request: bool = False
    new_timer: bool = False
    #: Any timer, socket or worker is alive.
    listening: bool = False
    has_frames: bool = False
    #: A frame that is to be read has not arrived, or its scripts have not filled it.
    loading_frame: bool = False
    empty_frame: bool = False
    #: Some script may notice that the page is scrolled.
    watches: bool = False

    @property
    def has_content(self) -> bool:
        return self.text >= (_AMPLE_TEXT if self.placeholder else _SOME_TEXT)


class Readiness:
    """Judges one document, from its state at each poll. Times are in seconds."""

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._parsed_at: float | None = None
        self._text = 0
        self._changed_at = self._active_at = 0.0

    def is_done(self, page: PageState, now: float) -> bool:
        if not page.parsed:
            return False
        if self._parsed_at is None:
            self._parsed_at = self._changed_at = self._active_at = now
        if self._expects_frame(page, now - self._parsed_at):
            self._active_at = now
            return False
        if not page.scripted:
            return True
        if abs(page.text - self._text) > max(_SMALL_CHANGE, self._text * _SMALL_SHARE):
            self._text, self._changed_at = page.text, now
        if self._expects_more(page, now - self._parsed_at):
            self._active_at = now
            return False
        if now - self._parsed_at >= self._max_wait and page.has_content:
            return True
        quiet = now - max(self._changed_at, self._active_at)
        overdue = now - self._parsed_at >= 2 * self._max_wait
        return overdue or quiet >= (_STABLE_SECONDS if page.has_content else _SILENT_SECONDS)

    def _expects_frame(self, page: PageState, waited: float) -> bool:
        # A frame that has only just been told to load has made no request yet.
        if page.loading_frame and (page.downloading or waited < _STABLE_SECONDS):
            return waited < self._max_wait
        pending = page.empty_frame and (page.new_request or page.new_timer)
        return pending and waited < self._max_wait * _WAIT_SHARE_WITH_SOME

    def _expects_more(self, page: PageState, waited: float) -> bool:
        if not page.has_content:
            is_active = page.downloading or page.listening or page.placeholder
            return page.new_request or (is_active and waited < self._max_wait)
        if page.text < _AMPLE_TEXT or page.placeholder:
            pending = page.new_request or page.new_timer
            return pending and waited < self._max_wait * _WAIT_SHARE_WITH_SOME
        return page.new_request and waited < self._max_wait * _WAIT_SHARE_WITH_AMPLE
