"""Reads plain text and CSV that was given as a list of URLs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from pagewell import Page, hookimpl


class UrlList:
    # Last, because any text can be read this way.
    priority: ClassVar[int] = 690

    @hookimpl
    def list_urls(self, page: Page, is_list: bool = False) -> Iterator[str] | None:
        if not is_list:
            return None
        from pagewell.batch.lists.url_list.entries import entries

        data = page.body.encode() if isinstance(page.body, str) else page.body
        return entries(data, page.known["list_name"], page.known.get("column"))
