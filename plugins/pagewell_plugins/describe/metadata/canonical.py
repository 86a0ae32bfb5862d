"""The address that a page gives as its own."""

from __future__ import annotations

import re

from pagewell import Page
from pagewell.toolkit.nodes import attribute
from pagewell.toolkit.references import absolute_url

_IN_HEADER = re.compile(r'<([^<>]*)>[^<>,]*?; ?rel="?canonical\b', re.IGNORECASE)


def read_canonical_url(page: Page) -> str | None:
    # Not `og:url`, which many templates set to the home page.
    link = page.source.select_one("link[rel~=canonical i][href]") if page.is_html else None
    if link and (url := absolute_url(page, attribute(link, "href"))):
        return url
    header = _IN_HEADER.search(page.headers.get("link", ""))
    return absolute_url(page, header[1]) if header else None
