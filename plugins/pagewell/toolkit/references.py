"""The addresses that a page refers to, made fit to be fetched."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import ada_url

from pagewell.toolkit.urls import MAX_URL_LENGTH, page_address, without_credentials

if TYPE_CHECKING:
    from pagewell.page import Page

_LINK = re.compile(r'<([^<>]*)>((?:[^,"<]|"[^"]*")*)')
_PARAMETER = re.compile(r';\s*([\w*]+)\s*=\s*("[^"]*"|[^;\s]*)')


def absolute_url(page: Page, reference: str) -> str | None:
    """The http or https page that a link in this one names, without credentials."""
    is_relative = not reference.startswith(("https://", "http://"))
    element = page.source.select_one("base[href]") if is_relative and page.is_html else None
    base = _join(page.url, element.attr("href") or "") if element else None
    url = _join(base or page.url, reference) if reference.strip() else None
    return url and page_address(without_credentials(url))


def url_in_link_header(page: Page, relation: str) -> str | None:
    """The page that the reply's `Link` header names with this relation, such as "next"."""
    for reference, parameters in _LINK.findall(page.headers.get("link", "")):
        for name, value in _PARAMETER.findall(parameters.lower()):
            if name == "rel" and relation in value.strip("\"'").split():
                return absolute_url(page, reference)
    return None


def _join(base: str | None, reference: str) -> str | None:
    try:
        url = ada_url.join_url(base or "about:blank", reference)
    except ValueError:
        return None
    return url if url.startswith(("https://", "http://")) and len(url) <= MAX_URL_LENGTH else None
