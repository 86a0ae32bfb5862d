"""Decides whether a page can be read at all, from its declared type and from its first bytes."""

from __future__ import annotations

import re
from collections.abc import Mapping

import attrs

from pagewell.errors import LimitError, NoContentError, UnsupportedContentError
from pagewell.page import Page
from pagewell.plugins import Registry
from pagewell.plugins.attempts import Attempts
from pagewell.remedies import Remedy
from pagewell.toolkit.media import HEAD_BYTES, HTML_TYPES, covers, is_textual, media_type_of

_BLANK = re.compile(r"[\0\s]*+")


@attrs.frozen
class Admission:
    registry: Registry
    strategy: str
    attempts: Attempts

    @property
    def readable_types(self) -> tuple[str, ...]:
        return _read_by(self.registry, self.strategy)

    def admit(self, page: Page) -> Page:
        """Return the page under its true type, or refuse it."""
        if len(page.body) > (limit := page.limits.max_body_bytes):
            raise LimitError.body_over(limit)
        head, label = page.body[:HEAD_BYTES], page.content_type
        if isinstance(head, str):
            head, label = head.encode(errors="replace"), f"{page.media_type}; charset=utf-8"
        actual = self.true_type(head, page.url, {**page.headers, "content-type": label})
        if actual != page.media_type:
            _, separator, parameters = page.content_type.partition(";")
            headers = {"content-type": page.content_type, **page.headers}
            page = attrs.evolve(page, content_type=actual + separator + parameters, headers=headers)
        if not page.body or (is_textual(actual) and _BLANK.fullmatch(page.text)):
            raise NoContentError("the page is empty")
        return page

    def true_type(self, head: bytes, url: str | None, headers: Mapping[str, str]) -> str:
        """Return the type to read a body as, or refuse one that none of the extractors reads."""
        label = media_type_of(headers.get("content-type", ""))
        detected = self.attempts.first_answer(
            self.registry.implementing("detect_type"),
            "detect_type",
            str,
            head=head,
            url=url,
            headers=headers,
        )
        actual = media_type_of(detected or "") or label or HTML_TYPES[0]
        # An extractor that claims a binary label tells the kinds of file apart by itself.
        for media_type in (actual,) if is_textual(label) or not label else (actual, label):
            if covers(self.readable_types, media_type):
                return media_type
        raise self._refusal(actual)

    def _refusal(self, media_type: str) -> UnsupportedContentError:
        kind = media_type if is_textual(media_type) else f"binary ({media_type})"
        if covers(_read_by(self.registry, "auto"), media_type):
            cause = f"the strategy {self.strategy!r} does not read"
            remedy = Remedy("leave the strategy on 'auto'", "strategy")
        elif idle := [info for info in self.registry.infos if covers(info.media_types, media_type)]:
            cause = f"needs the plugin {idle[0].name!r}"
            remedy = Remedy(str(idle[0].reason), "config")
        else:
            return UnsupportedContentError(
                f"the content is {kind}, which no enabled extractor reads"
            )
        return UnsupportedContentError(f"the content is {kind}, which {cause}", remedy)


def _read_by(registry: Registry, strategy: str) -> tuple[str, ...]:
    extractors = registry.implementing("extract", strategy)
    return tuple(pattern for plugin in extractors for pattern in plugin.info.media_types)
