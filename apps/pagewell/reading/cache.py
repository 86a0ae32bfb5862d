"""Caches a page that is being read in parts, so that positions in it stay true."""

from __future__ import annotations

import functools
import hashlib
import json
from typing import Any
from urllib.parse import unquote

import attrs
from cachetools import TTLCache

from pagewell import Fetch, FetchResult, normalize_url
from pagewell.reading.anchors import fragment_of
from pagewell.reading.document import Document
from pagewell.reading.views import Excerpt, View
from pagewell.toolkit.threads import in_thread
from pagewell.toolkit.urls import page_address

CACHED_SECONDS = 15 * 60
_MOST_CHARACTERS = 32_000_000
_CHARACTERS_PER_ENTRY = 10_000
_NOT_SHAPING = ("timeout", "fresh", "executor")
_FETCHED_ANEW = "The page was fetched anew, so positions from an earlier reading may have moved."


@attrs.frozen
class CachedPage:
    result: FetchResult
    document: Document


class ReadingCache:
    """Keeps pages in memory, whatever their quality. A subclass may keep them elsewhere."""

    def __init__(self) -> None:
        self._pages: TTLCache[str, CachedPage] = TTLCache(
            _MOST_CHARACTERS, CACHED_SECONDS, getsizeof=_size
        )

    async def read(
        self, fetcher: Fetch, url: str, view: View, format: str = "markdown", **options: Any
    ) -> tuple[CachedPage, Excerpt]:
        """Read from the cached copy. Fetch if there is none, at the top, or for `fresh`."""
        address = normalize_url(url)
        fragment = fragment_of(address) if format == "markdown" else ""
        shaping = {name: value for name, value in options.items() if name not in _NOT_SHAPING}
        own_key, page_key = (
            _digest(fetcher.fingerprint, each, format, shaping)
            for each in (address, page_address(address))
        )

        def key_of(page: CachedPage) -> str:
            """Return a page's key. It has the fragment if a script may have read that."""
            fetchers = {plugin.name for plugin in fetcher.plugins if "fetch" in plugin.hooks}
            is_place = unquote(fragment) in page.result["metadata"].get("anchors", ())
            return own_key if page.result["strategy"] in fetchers and not is_place else page_key

        def is_usable(page: CachedPage) -> bool:
            """Say whether a copy may be read. A `no-store` page is only continued in."""
            return bool(view.start_index) or not page.result["metadata"].get("no_store")

        may_continue = (view.is_follow_up or fragment) and not options.get("fresh")
        cached = {key: self.get(key, format) for key in (own_key, page_key) if may_continue}
        copies = (p for key, p in cached.items() if p and key_of(p) == key and is_usable(p))
        page = earlier = next(copies, None)
        if page is None:
            result = await fetcher.afetch_content(url, format=format, **options)
            page = await in_thread(functools.partial(self.prepare, result, format))
        # An API's viewer names its operations by routes, which are otherwise no places.
        route = unquote(address.partition("#")[2])
        if not fragment and route in page.result["metadata"].get("anchors", ()):
            fragment = route
        # With a fragment, a budget that holds the whole page does not mean that it was all read.
        self.put(key_of(page), page, attrs.evolve(view, max_length=None) if fragment else view)
        excerpt = await in_thread(functools.partial(view.of, page.document, fragment))
        if view.start_index and earlier is None:
            excerpt = attrs.evolve(excerpt, note=f"{excerpt.note or ''} {_FETCHED_ANEW}".strip())
        return page, excerpt

    def prepare(self, result: FetchResult, format: str) -> CachedPage:
        """Make a new result ready for reading. It runs in a thread."""
        return CachedPage(result, Document(result, format=format))

    def get(self, key: str, format: str) -> CachedPage | None:
        return self._pages.get(key)

    def put(self, key: str, page: CachedPage, view: View) -> None:
        self._pages[key] = page


def _digest(*call: object) -> str:
    return hashlib.sha256(json.dumps(call, sort_keys=True).encode()).hexdigest()


def _size(page: CachedPage) -> int:
    return min(len(page.document.content) + _CHARACTERS_PER_ENTRY, _MOST_CHARACTERS)
