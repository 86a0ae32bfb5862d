"""Lists the entries of RSS, Atom, RDF and JSON feeds: for a reader, and as URLs for a batch."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

import attrs

from pagewell import ConfigError, Extraction, Page, hookimpl
from pagewell.toolkit.media import media_type_of
from pagewell.toolkit.text import decode
from pagewell.toolkit.xml import root_name, unpacked_text

_RSS, _ATOM, _JSON = "application/rss+xml", "application/atom+xml", "application/feed+json"
#: Not text/plain, which is how a file's source is served.
_VAGUE_LABEL = re.compile(r"|.*[/+]xml|.*/json|text/html|.*/octet-stream")
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_RDF_FEED = re.compile(r"purl\.org/rss/1\.0|netscape\.com/rdf/simple")
#: Without its namespace, Atom is known by an entry with a title.
_ATOM_FEED = re.compile(r"w3\.org/2005/Atom|purl\.org/atom/ns|<entry[\s>](?s:.){0,1000}?<title")
#: What one entry costs, in elements of a page.
_COST_TO_WRITE, _COST_TO_LIST = 40, 4


@attrs.frozen(kw_only=True)
class Feed:
    """A feed's entries, with links, dates and summaries."""

    priority: ClassVar[int] = 590
    media_types: ClassVar[tuple[str, ...]] = (_RSS, _ATOM, _JSON)

    #: A longer summary is cut, if the entry links to the rest.
    max_summary: int = attrs.field(default=600, validator=attrs.validators.gt(0))

    @hookimpl
    def detect_type(self, head: bytes, headers: Mapping[str, str]) -> str | None:
        label = headers.get("content-type", "")
        # Decoding is the cost here, and an HTML page says early what it is.
        if b"<html" in head[:400] or not _VAGUE_LABEL.fullmatch(media_type_of(label)):
            return None
        return _type_of(decode(head, label))

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        from pagewell_plugins.formats.feed.parsing import parse_feed
        from pagewell_plugins.formats.feed.writing import to_extraction

        if not _type_of(page.text):
            return None
        try:
            channel = parse_feed(page.text, page, page.limits.max_elements // _COST_TO_WRITE)
        except ConfigError:
            return None  # a broken feed is passed through as text, so nothing is lost
        return to_extraction(channel, page, self.max_summary)

    @hookimpl(optionalhook=True)
    def list_urls(self, page: Page, is_list: bool = False) -> list[str] | None:
        from pagewell_plugins.formats.feed.parsing import parse_feed

        if not is_list or not _type_of(text := unpacked_text(page)):
            return None
        channel = parse_feed(text, page, page.limits.max_elements // _COST_TO_LIST)
        return [entry.url for entry in channel.entries if entry.url]


def _type_of(text: str) -> str | None:
    root = root_name(text)
    if root == "rss" or (root == "RDF" and _RDF_FEED.search(text)):
        return _RSS
    if root == "feed" and _ATOM_FEED.search(text):
        return _ATOM
    return _JSON if text.lstrip().startswith("{") and _JSON_FEED.search(text) else None
