"""Follows a `Refresh` header or a `<meta refresh>` that is meant as a redirect."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterator
from typing import ClassVar

from pagewell import InvalidUrlError, Page, hookimpl
from pagewell.toolkit.secrets import mask_parameters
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
        opening = page.body[:_SEARCHED_BYTES].replace(b"\0", b"").lower()
        if "refresh" not in page.headers and not _MENTION.search(opening):
            return None
        return await asyncio.to_thread(_target, page)


def _instructions(page: Page, url: str) -> Iterator[tuple[str, str]]:
    """Yield each instruction, and the base of its address."""
    yield page.headers.get("refresh", ""), url
    for meta in page.source.select('meta[http-equiv="refresh" i]'):
        # Inside noscript it leads to a "turn on JavaScript" page, which no reader sees.
        if not meta.closest("noscript, template"):
            yield meta.attr("content") or "", page.source.base_url(url)


def _target(page: Page) -> str | None:
    for instruction, base in _instructions(page, page.url) if page.url else ():
        if not (content := _CONTENT.fullmatch(instruction)):
            continue
        try:
            reference = content[2].strip().strip("'\"")
            target = join_url(base, reference)
        except InvalidUrlError:  # a link into an app, say: the page itself is all there is
            continue
        is_elsewhere = mask_parameters(without_fragment(target)) != page.url
        if is_elsewhere and _is_redirect(page, int(content[1] or 0)):
            return target
    return None


def _is_redirect(page: Page, delay: int) -> bool:
    if delay <= _INSTANT_SECONDS:
        return True
    return delay <= _NOTICE_SECONDS and len(" ".join(page.dom.text.split())) < _NOTICE_LENGTH
