"""Holds a page while it is being read in parts, so that positions in it stay true."""

from __future__ import annotations

import functools
import hashlib
import json
from typing import Any

import attrs
from cachetools import TTLCache

from pagewell import Fetch, FetchResult, normalize_url
from pagewell.reading.document import Document
from pagewell.reading.views import Excerpt, View
from pagewell.toolkit.threads import SharingJob

HELD_SECONDS = 15 * 60
_HELD_CHARACTERS = 32_000_000
_CHARACTERS_PER_ENTRY = 10_000
_FETCHED_ANEW = "The page was fetched anew, so positions from an earlier reading may have moved."


@attrs.frozen
class HeldPage:
    result: FetchResult
    document: Document


class HeldPages:
    """Keeps pages in memory, whatever their quality. A subclass may keep them elsewhere."""

    def __init__(self) -> None:
        self._pages: TTLCache[str, HeldPage] = TTLCache(
            _HELD_CHARACTERS, HELD_SECONDS, getsizeof=_size
        )

    async def read(
        self, fetcher: Fetch, url: str, view: View, format: str = "markdown", **options: Any
    ) -> tuple[HeldPage, Excerpt]:
        """Continue in the held copy. A reading from the start, or of a lost copy, fetches."""
        shaping = {name: value for name, value in options.items() if name != "timeout"}
        call = json.dumps(
            [fetcher.fingerprint, normalize_url(url), format, shaping], sort_keys=True
        )
        key = hashlib.sha256(call.encode()).hexdigest()
        page = earlier = self.get(key, format) if view.is_follow_up else None
        if page is None:
            result = await fetcher.afetch_content(url, format=format, **options)
            page = HeldPage(result, Document(result, format=format))
        self.put(key, page, view)
        excerpt = await SharingJob(functools.partial(view.of, page.document), _size(page)).outcome()
        if view.start_index and earlier is None:
            excerpt = attrs.evolve(excerpt, note=f"{excerpt.note or ''} {_FETCHED_ANEW}".strip())
        return page, excerpt

    def get(self, key: str, format: str) -> HeldPage | None:
        return self._pages.get(key)

    def put(self, key: str, page: HeldPage, view: View) -> None:
        self._pages[key] = page


def _size(page: HeldPage) -> int:
    return min(len(page.document.content) + _CHARACTERS_PER_ENTRY, _HELD_CHARACTERS)
