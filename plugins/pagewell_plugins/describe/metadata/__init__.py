"""What a page says about itself: title, author, dates, language, address and so on."""

from __future__ import annotations

from typing import ClassVar

from pagewell import Page, hookimpl


class Metadata:
    priority: ClassVar[int] = 600

    @hookimpl
    def describe(self, page: Page) -> dict[str, str | None]:
        from pagewell_plugins.describe.metadata.fields import read_fields

        return read_fields(page)
