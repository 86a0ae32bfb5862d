"""Answers the `fetch` tool's calls in words that a model can act on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from pagewell import HTML_TYPES, Extraction, Fetch, Page, Route, Verdict, hookimpl, redact
from pagewell.reading import Excerpt, HeldPage, HeldPages, View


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


class Reader:
    def __init__(self, make_fetcher: Callable[..., Fetch], options: Mapping[str, Any]) -> None:
        self.fetcher = make_fetcher()
        self._raw_fetcher = make_fetcher(Raw())
        self._options = options
        self._held = HeldPages()

    async def read(self, url: str, view: View, strategy: str, *, raw: bool) -> str:
        fetcher = self._raw_fetcher if raw else self.fetcher
        if raw and not any(p.name == strategy and "fetch" in p.hooks for p in fetcher.plugins):
            strategy = "auto"  # a browser has a source to give, but an extractor has none
        format = "text" if raw else "markdown"
        page, excerpt = await self._held.read(
            fetcher, url, view, format, strategy=strategy, **self._options
        )
        return _reply(page, excerpt, view, url)


def _reply(page: HeldPage, excerpt: Excerpt, view: View, url: str) -> str:
    part = excerpt.part
    head = f"Contents of {redact(page.document.url or url)}:"
    if reason := page.result["metadata"]["reason"]:
        head = f"Warning: this result is of low quality: {reason}\n{head}"
    notes = [excerpt.note] if excerpt.note else []
    if part.next_index is not None:
        notes.append(
            f"Content truncated at character {part.end} of {part.total}. To continue, call fetch "
            f"again with start_index={part.next_index} and the other arguments unchanged."
        )
        if not view.is_follow_up and page.document.outline():
            notes.append("To skip ahead, use outline, section or query.")
    text = f"{head}\n{part.text}"
    return f"{text}\n\n<note>{' '.join(notes)}</note>" if notes else text
