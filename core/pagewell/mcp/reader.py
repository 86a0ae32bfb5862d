"""Answers the `fetch` tool's calls, and holds each page while a model may still be reading it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import attrs
from cachetools import TTLCache

from pagewell import Fetch, Format, normalize_url, redact
from pagewell.mcp.raw import Raw
from pagewell.reading import Document, Excerpt, View

_HELD_SECONDS = 15 * 60
_HELD_CHARACTERS = 32_000_000
_CHARACTERS_PER_ENTRY = 10_000


@attrs.frozen
class _Held:
    document: Document
    #: Why quality is low.
    reason: str | None


class Reader:
    """The policy and the request options are fixed, so a held page never crosses between two."""

    def __init__(self, make_fetcher: Callable[..., Fetch], options: Mapping[str, Any]) -> None:
        self.fetcher = make_fetcher()
        self._raw_fetcher = make_fetcher(Raw())
        self._options = options
        self._held: TTLCache[tuple[str, str, bool], _Held] = TTLCache(
            _HELD_CHARACTERS, _HELD_SECONDS, getsizeof=_size
        )

    async def read(self, url: str, view: View, strategy: str, *, raw: bool) -> str:
        key = (normalize_url(url), strategy, raw)
        earlier = self._held.get(key) if view.is_follow_up else None
        held = self._held[key] = earlier or await self._fetch(url, strategy, raw=raw)
        excerpt = await asyncio.to_thread(view.of, held.document)
        return _reply(held, excerpt, view, url, anew=earlier is None)

    async def _fetch(self, url: str, strategy: str, *, raw: bool) -> _Held:
        fetcher = self._raw_fetcher if raw else self.fetcher
        if raw and not any(p.name == strategy and "fetch" in p.hooks for p in fetcher.plugins):
            strategy = "auto"  # a browser has a source to give, but an extractor has none
        format: Format = "text" if raw else "markdown"
        result = await fetcher.afetch_content(
            url, strategy=strategy, format=format, **self._options
        )
        return _Held(Document(result, format=format), result["metadata"]["reason"])


def _size(held: _Held) -> int:
    return min(len(held.document.content) + _CHARACTERS_PER_ENTRY, _HELD_CHARACTERS)


def _reply(held: _Held, excerpt: Excerpt, view: View, url: str, *, anew: bool) -> str:
    part = excerpt.part
    head = f"Contents of {redact(held.document.url or url)}:"
    if held.reason:
        head = f"Warning: this result is of low quality: {held.reason}\n{head}"
    notes = [excerpt.note] if excerpt.note else []
    if anew and view.start_index:
        notes.append("The page was fetched anew, so positions from earlier replies may have moved.")
    if part.next_index is not None:
        notes.append(
            f"Content truncated at character {part.end} of {part.total}. To continue, call fetch "
            f"again with start_index={part.next_index} and the other arguments unchanged."
        )
        if not view.is_follow_up and held.document.outline():
            notes.append("To skip ahead, use outline, section or query.")
    text = f"{head}\n{part.text}"
    return f"{text}\n\n<note>{' '.join(notes)}</note>" if notes else text
