"""The plugin behind `raw`, which returns a page as it was served."""

from __future__ import annotations

from typing import ClassVar

from pagewell import HTML_TYPES, Extraction, Page, Route, Verdict, hookimpl


class Raw:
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
