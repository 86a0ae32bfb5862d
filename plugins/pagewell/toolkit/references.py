"""The addresses that a page refers to, made fit to be fetched."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ada_url

from pagewell.toolkit.urls import MAX_URL_LENGTH, page_address, without_credentials

if TYPE_CHECKING:
    from pagewell.page import Page


def absolute_url(page: Page, reference: str) -> str | None:
    """The http or https page that a link in this one names, without credentials."""
    is_relative = not reference.startswith(("https://", "http://"))
    element = page.source.select_one("base[href]") if is_relative and page.is_html else None
    base = _join(page.url, element.attr("href") or "") if element else None
    url = _join(base or page.url, reference) if reference.strip() else None
    return url and page_address(without_credentials(url))


def _join(base: str | None, reference: str) -> str | None:
    try:
        url = ada_url.join_url(base or "about:blank", reference)
    except ValueError:
        return None
    return url if url.startswith(("https://", "http://")) and len(url) <= MAX_URL_LENGTH else None
