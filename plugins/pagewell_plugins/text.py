"""Passes the body through unchanged."""

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, hookimpl


@attrs.frozen
class Text:
    priority: ClassVar[int] = 620
    media_types: ClassVar[tuple[str, ...]] = ("text/*", "application/json")

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        return Extraction(text=page.text)
