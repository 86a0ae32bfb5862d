"""The units of work, and the contract between the dispatcher and whatever does them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeAlias

import attrs

from pagewell.batch.rows import Row


@attrs.frozen
class SavedPage:
    """An HTML file to extract."""

    path: Path
    #: Where it came from, to resolve its links.
    base_url: str | None = None

    @property
    def url(self) -> str:
        return self.path.absolute().as_uri()


Job: TypeAlias = str | SavedPage
#: Told a URL, and the seconds for which its site asks to be left alone. Any thread may call it.
OnPause: TypeAlias = Callable[[str, float], None]


@attrs.frozen
class Outcome:
    row: Row
    #: The failure was one of timing, so a second try is worth making.
    try_again: bool = False
    #: False if the site was never asked, so that its next URL need not wait.
    contacted: bool = True


class Runner(Protocol):
    """Does jobs. It raises only what must end the batch; any other failure is a row."""

    def has_room(self, under_way: int) -> bool: ...

    async def fetch(self, url: str, on_pause: OnPause) -> Outcome: ...

    async def extract(self, url: str, body: bytes, base_url: str | None) -> Outcome: ...
