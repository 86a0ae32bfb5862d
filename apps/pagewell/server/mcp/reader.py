"""Answers the `fetch` tool's calls in words that a model can act on."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from mcp.types import ImageContent

from pagewell import HTML_TYPES, Extraction, Fetch, FetchResult, Page, Route, Verdict, hookimpl
from pagewell.reading import CachedPage, Document, ReadingCache, View, notes_on_selector
from pagewell.server.mcp.links import with_relative_links
from pagewell.server.mcp.pictures import PICTURE, Pictures
from pagewell.server.mcp.reply import AgentPage, write_reply
from pagewell.toolkit.threads import in_thread


class Raw:
    """The plugin behind `raw`, which returns a page as it was served."""

    priority: ClassVar[int] = 0
    media_types: ClassVar[tuple[str, ...]] = (
        *HTML_TYPES,
        "text/*",
        "*/*json",
        "*/*xml",
        "*/*yaml",
        "*/javascript",
    )

    @hookimpl
    def route(self) -> Route:
        return Route(needs_html=True)

    @hookimpl
    def extract(self, page: Page) -> Extraction:
        return Extraction(text=page.text)

    @hookimpl
    def classify_quality(self) -> Verdict:
        return Verdict("high", "the source was asked for")


class _CompactPages(ReadingCache):
    def prepare(self, result: FetchResult, format: str) -> CachedPage:
        kind, url = result["content_type"], result["metadata"].get("final_url")
        is_markdown = format == "markdown" and (kind in HTML_TYPES or kind.endswith("markdown"))
        if is_markdown and url:
            result = {**result, "content": with_relative_links(result["content"], url)}
        return AgentPage(result, Document(result, format=format), is_markdown)

    def put(self, key: str, page: CachedPage, view: View) -> None:
        if not _picture_in(page.result):
            super().put(key, page, view)


def _picture_in(result: FetchResult) -> ImageContent | None:
    if result["strategy"] != Pictures.name:
        return None
    data = result["metadata"][PICTURE]
    return ImageContent(type="image", data=data, mime_type=result["content_type"])


class Reader:
    def __init__(self, make_fetcher: Callable[..., Fetch], options: Mapping[str, Any]) -> None:
        self.fetcher = make_fetcher(Pictures())
        self.strategies = [s for s in self.fetcher.tool_strategies if s != Pictures.name]
        self._raw_fetcher = make_fetcher(Raw())
        self._options = options
        self._cache = _CompactPages()

    async def read(
        self, url: str, view: View, strategy: str, *, raw: bool, fresh: bool = False, **shape: Any
    ) -> list[str | ImageContent]:
        """Return the reply's parts. `shape` has `selector`, `comments`, `links` and `images`."""
        fetcher = self._raw_fetcher if raw else self.fetcher
        if raw and not any(p.name == strategy and "fetch" in p.hooks for p in fetcher.plugins):
            strategy = "auto"  # a browser has a source to give, but an extractor has none
        format, options = (
            ("text", self._options) if raw else ("markdown", {**self._options, **shape})
        )
        page, excerpt = await self._cache.read(
            fetcher, url, view, format, strategy=strategy, fresh=fresh, **options
        )
        assert isinstance(page, AgentPage)
        missed = notes_on_selector(fetcher, page.result, options.get("selector"))
        text = await in_thread(functools.partial(write_reply, page, excerpt, url, *missed))
        return [text, picture] if (picture := _picture_in(page.result)) else [text]
