"""Passes the body through unchanged."""

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, hookimpl


@attrs.frozen
class Markdown:
    priority: ClassVar[int] = 600
    media_types: ClassVar[tuple[str, ...]] = ("text/markdown",)

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        return Extraction(markdown=page.text)
