"""What a page says about itself: title, author, date, language, description and site name."""

from __future__ import annotations

from typing import ClassVar

from pagewell import Page, hookimpl


class Metadata:
    priority: ClassVar[int] = 600

    @hookimpl
    def describe(self, page: Page) -> dict[str, str | None] | None:
        from pagewell_plugins.metadata.fields import read_fields

        return read_fields(page) if page.is_html else None
