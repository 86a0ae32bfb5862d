"""Remembers good results for a while, in this `Fetch` instance's memory."""

from __future__ import annotations

from typing import ClassVar

import attrs
from cachetools import TTLCache

from pagewell import FetchResult, hookimpl, setting


@attrs.define(kw_only=True, eq=False)
class Cache:
    #: Seconds that a result is kept.
    ttl: float = setting(300.0, argument="cache_ttl", validator=attrs.validators.ge(0))
    #: Past this many, the least recently used result goes.
    max_entries: int = setting(128, argument="cache_maxsize", validator=attrs.validators.ge(0))

    priority: ClassVar[int] = 600

    _results: TTLCache[str, FetchResult] = attrs.field(init=False, repr=False)

    def __attrs_post_init__(self) -> None:
        self._results = TTLCache(self.max_entries, self.ttl)

    # Async hooks all run on one loop, so there is nothing to lock.
    @hookimpl
    async def lookup_result(self, key: str) -> FetchResult | None:
        return self._results.get(key)

    @hookimpl
    async def store_result(self, key: str, result: FetchResult) -> None:
        if self.max_entries:
            self._results[key] = result
