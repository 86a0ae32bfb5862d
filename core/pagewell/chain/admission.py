"""Decides whether a page can be read at all, from its declared type and then from its bytes."""

from __future__ import annotations

import re

import attrs

from pagewell.errors import LimitError, NoContentError, UnsupportedContentError
from pagewell.page import Page
from pagewell.plugins import Registry
from pagewell.toolkit.media import (
    BINARY_TYPE,
    SNIFFED_LENGTH,
    covers,
    is_textual,
    type_by_signature,
    type_by_text,
)

_BLANK = re.compile(r"[\0\s]*+")


def readable_types(registry: Registry, strategy: str) -> tuple[str, ...]:
    extractors = registry.implementing("extract", strategy)
    return tuple(pattern for plugin in extractors for pattern in plugin.info.media_types)


def check_type(registry: Registry, strategy: str, media_type: str) -> None:
    """Refuse a type that none of the extractors reads. A missing type is settled by the bytes."""
    if not media_type or covers(readable_types(registry, strategy), media_type):
        return
    kind = media_type if is_textual(media_type) else f"binary ({media_type})"
    if covers(readable_types(registry, "auto"), media_type):
        remedy = f"the strategy {strategy!r} does not read; leave the strategy on 'auto'"
    elif idle := [info for info in registry.infos if covers(info.media_types, media_type)]:
        remedy = f"needs the plugin {idle[0].name!r}: {idle[0].reason}"
    else:
        remedy = "no enabled extractor reads"
    raise UnsupportedContentError(f"the content is {kind}, which {remedy}")


def admitted(registry: Registry, strategy: str, page: Page) -> Page:
    """Return the page under its true type, or refuse it."""
    if len(page.body) > (limit := page.limits.max_body_bytes):
        raise LimitError.body_over(limit)
    page = _relabelled(page)
    check_type(registry, strategy, page.media_type)
    if not page.body or (is_textual(page.media_type) and _BLANK.fullmatch(page.text)):
        raise NoContentError("the page is empty")
    return page


def _relabelled(page: Page) -> Page:
    if page.media_type and not is_textual(page.media_type):
        return page
    signed = type_by_signature(page.body) if isinstance(page.body, bytes) else None
    actual = signed or type_by_text(page.text[:SNIFFED_LENGTH])
    if signed or actual == BINARY_TYPE or not page.media_type:
        return attrs.evolve(page, content_type=actual)
    return page
