"""Gives `next_url`: the address at which an article, a thread or a list continues."""

from __future__ import annotations

from typing import ClassVar

from pagewell import Page, hookimpl


class NextPage:
    #: After `metadata`, whose `canonical_url` it reads.
    priority: ClassVar[int] = 650

    @hookimpl
    def describe(self, page: Page) -> dict[str, str | None]:
        from pagewell_plugins.describe.next_page.links import find_next_url

        return {"next_url": find_next_url(page)}
