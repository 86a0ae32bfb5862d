"""The addresses that a page refers to, made fit to be fetched."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagewell.errors import InvalidUrlError
from pagewell.toolkit.urls import join_url, page_address, without_credentials

if TYPE_CHECKING:
    from pagewell.page import Page


def absolute_url(page: Page, reference: str) -> str | None:
    """The http or https page that a link in this one names, without credentials."""
    element = page.source.select_one("base[href]") if page.is_html else None
    base = _join(page.url, element.attr("href") or "") if element else None
    url = _join(base or page.url, reference) if reference.strip() else None
    return url and page_address(without_credentials(url))


def _join(base: str | None, reference: str) -> str | None:
    try:
        return join_url(base or "about:blank", reference)
    except InvalidUrlError:
        return None
