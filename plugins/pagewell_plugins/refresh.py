"""Follows a `<meta refresh>` that is meant as a redirect."""

from __future__ import annotations

import asyncio
import re
from typing import ClassVar

from pagewell import InvalidUrlError, Page, hookimpl
from pagewell.toolkit.urls import join_url, without_fragment

_MENTION = re.compile(rb"http-equiv\s{0,9}=\s{0,9}[\"']?refresh")
_CONTENT = re.compile(
    r"\s*(\d{0,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(.+)", re.IGNORECASE | re.DOTALL
)
_SEARCHED_BYTES = 100_000
# A longer delay on a page with more text is a session timer or a slide show, not a redirect.
_INSTANT_SECONDS = 1
_NOTICE_SECONDS = 30
_NOTICE_LENGTH = 600


class Refresh:
    priority: ClassVar[int] = 600

    @hookimpl
    async def find_redirect(self, page: Page) -> str | None:
        if isinstance(page.body, str) or not (page.is_html or not page.media_type):
            return None
        # This spares nearly every page a parse. Dropping NULs lets it read UTF-16.
        if not _MENTION.search(page.body[:_SEARCHED_BYTES].replace(b"\0", b"").lower()):
            return None
        return await asyncio.to_thread(_target, page)


def _target(page: Page) -> str | None:
    for meta in page.source.select('meta[http-equiv="refresh" i]'):
        # Inside noscript it leads to a "turn on JavaScript" page, which no reader sees.
        if meta.closest("noscript, template") or not page.url:
            continue
        if not (content := _CONTENT.fullmatch(meta.attr("content") or "")):
            continue
        try:
            reference = content[2].strip().strip("'\"")
            target = join_url(page.source.base_url(page.url), reference)
        except InvalidUrlError:  # a link into an app, say: the page itself is all there is
            continue
        if without_fragment(target) != page.url and _is_redirect(page, int(content[1] or 0)):
            return target
    return None


def _is_redirect(page: Page, delay: int) -> bool:
    if delay <= _INSTANT_SECONDS:
        return True
    return delay <= _NOTICE_SECONDS and len(" ".join(page.dom.text.split())) < _NOTICE_LENGTH
