"""When a host may next be asked for a page."""

from __future__ import annotations

import time

import attrs

from pagewell import HttpStatusError
from pagewell.batch.jobs import Outcome
from pagewell.batch.options import Settings
from pagewell.batch.rows import failure_row


@attrs.define
class Pace:
    """Our own spacing, and the pauses that the host asked for."""

    _settings: Settings
    _spaced_until: float = 0.0
    _paused_until: float = 0.0

    @property
    def wait(self) -> float:
        return max(self._spaced_until, self._paused_until) - time.monotonic()

    @property
    def closed(self) -> bool:
        """Whether the host asked for a longer pause than the batch will sit out."""
        return self._paused_until - time.monotonic() > self._settings.max_wait

    def start_spacing(self) -> None:
        self._spaced_until = time.monotonic() + self._settings.delay

    def waive_spacing(self) -> None:
        self._spaced_until = 0.0

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def refusal(self, url: str) -> Outcome:
        error = HttpStatusError(
            f"not requested: the site asks for a wait of {self.wait:.0f} s, which is over "
            f"max_wait ({self._settings.max_wait:g} s); try again later"
        )
        return Outcome(failure_row(url, error), contacted=False)
