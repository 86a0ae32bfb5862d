"""One host's queue: when it may be asked, when to back off, and when to give it up."""

from __future__ import annotations

import asyncio
import math
import time
from collections import deque
from typing import Any, Literal

import attrs

from pagewell import HttpStatusError, NetworkError
from pagewell.batch.options import Settings
from pagewell.batch.rows import Row, failure_row, postponed
from pagewell.batch.sources import Job

# After this many failures in a row, the host is at fault and not its pages.
_STRIKES = 3
_LONGEST_BACKOFF = 30.0
_TURNS = 4
# A host that was given up is tried again after this long, should the source still give its URLs.
_CLOSED_SECONDS = 3600.0
# Steps of this share of a queue never return to the same stretch, which may be all broken pages.
_STRIDE = 0.382


@attrs.frozen
class Outcome:
    row: Row
    #: For a failure that may pass, whose it is. "either" is the page's or its site's.
    fault: Literal["site", "either", "ours", None] = None
    #: False if the site was never asked, so that its next URL need not wait.
    contacted: bool = True


@attrs.define
class RateLimit:
    """When a host may next be asked: after our own delay, and any pause that it asked for."""

    _settings: Settings
    delayed_until: float = 0.0
    paused_until: float = 0.0
    #: The end of the last pause that was cut short at `max_wait`.
    asked_until: float = 0.0

    @property
    def wait(self) -> float:
        return max(self.delayed_until, self.paused_until) - time.monotonic()

    def delay(self) -> None:
        self.delayed_until = time.monotonic() + self._settings.delay

    def pause(self, seconds: float) -> None:
        now, longest = time.monotonic(), self._settings.max_wait
        self.paused_until = max(self.paused_until, now + min(seconds, longest))
        if seconds > longest:
            self.asked_until = now + seconds


@attrs.define
class Turn:
    """A job, and what came of its earlier tries."""

    job: Job
    tries: int = 0
    row: Any = None
    #: The host's count of answers when the job last failed.
    answers: int = 0
    started: float = 0.0
    #: The host's limit as it was at the start.
    limit: RateLimit = attrs.field(init=False)
    alone: bool = False


@attrs.define(eq=False)
class Host:
    #: None for the jobs that concern no site: files, and text that is not a URL.
    name: str | None
    _settings: Settings
    limit: RateLimit = attrs.Factory(lambda self: RateLimit(self._settings), takes_self=True)
    waiting: deque[Turn] = attrs.Factory(deque)
    active: int = 0
    #: Jobs that will come back to the queue after a rest.
    resting: int = 0
    #: A host gets one request at a time until it has answered one without asking for a pause.
    trusted: bool = False
    timer: asyncio.TimerHandle | None = None
    closed_until: float = 0.0
    _closed_for: Exception = attrs.field(init=False)
    _answers: int = 0
    _strikes: int = 0
    _failing_since: float = math.inf
    _asked_too_much: bool = False

    @property
    def closed(self) -> bool:
        return self.closed_until > time.monotonic()

    def start(self) -> Turn:
        turn = self.waiting.popleft()
        turn.started, turn.limit = time.monotonic(), attrs.evolve(self.limit)
        turn.alone = not self.trusted
        self.active += 1
        if self.name:
            self.limit.delay()
        return turn

    def refusal(self, turn: Turn, url: str) -> Row:
        """Return the row of a job whose turn came after the host was given up."""
        return postponed(turn.row or failure_row(url, self._closed_for))

    def finish(self, turn: Turn, outcome: Outcome) -> float | None:
        """Learn from an outcome. Return the seconds until the job's next try, if it gets one."""
        self.active -= 1
        turn.tries, turn.row = turn.tries + 1, outcome.row
        if not self.name or not outcome.contacted:
            if not self.active:
                self.limit.delayed_until = 0.0
            if not self._answers or outcome.fault is None:
                return None  # a name that has never resolved is not worth waiting for
        if not self.trusted:
            self.limit.delay()  # robots.txt or a retry may have put the request off
        paused = self.limit.paused_until != turn.limit.paused_until
        self.trusted = not paused and (self.trusted or outcome.fault is None)
        if outcome.fault == "ours":
            return 0.0 if turn.tries == 1 else None
        if self.limit.asked_until != turn.limit.asked_until:
            self._note_long_pause(turn, answered=outcome.fault is None)
        elif outcome.fault is None and turn.alone:
            self._asked_too_much = False
        if outcome.fault is None:
            self._answers, self._strikes, self._failing_since = self._answers + 1, 0, math.inf
            return None
        return self._note_failure(turn, outcome)

    def _note_long_pause(self, turn: Turn, *, answered: bool) -> None:
        """Note a long pause. It holds for the host if a second page, or robots.txt, asks for it."""
        if turn.alone and (answered or self._asked_too_much):
            self.closed_until = self.limit.asked_until
            self._closed_for = HttpStatusError(
                f"not requested: the site asks for a wait of "
                f"{self.closed_until - time.monotonic():.0f} s, which is over "
                f"max_wait ({self._settings.max_wait:g} s); try again later"
            )
        self._asked_too_much = True

    def _note_failure(self, turn: Turn, outcome: Outcome) -> float | None:
        if outcome.fault == "either" and turn.tries > 1 and turn.answers != self._answers:
            return None  # other pages have come meanwhile, so this one is at fault
        turn.answers = self._answers
        self._strikes += 1
        self._failing_since = min(self._failing_since, turn.started)
        patience = self._failing_since + self._settings.max_wait - time.monotonic()
        if self._strikes >= _STRIKES or outcome.fault == "site":
            self._back_off(turn, patience)
        sent_away = outcome.fault == "site" and self.limit.asked_until != turn.limit.asked_until
        if self.closed or sent_away:
            turn.row = postponed(turn.row)
        elif turn.tries < _TURNS and (patience > 0 or self.waiting):
            return max(0.0, min(2.0**turn.tries, patience))
        return None

    def _back_off(self, turn: Turn, patience: float) -> None:
        self.trusted = False
        if self._strikes >= _STRIKES:
            self.waiting.rotate(-round(len(self.waiting) * _STRIDE))
        if patience > 0 or self._strikes < _STRIKES:
            if turn.alone:  # pages that were under way together count as one sign
                seconds = 2.0 ** min(max(self._strikes - _STRIKES, 0), 10)
                self.limit.pause(min(seconds, _LONGEST_BACKOFF, patience))
        elif not self.closed:
            self.closed_until = time.monotonic() + _CLOSED_SECONDS
            self._closed_for = NetworkError(
                f"not requested: the site has failed for over max_wait "
                f"({self._settings.max_wait:g} s), lastly with: {turn.row['error']}"
            )
