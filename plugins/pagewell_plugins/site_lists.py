"""Reads the lists that sites publish: sitemaps and their indexes, feeds, and robots.txt."""

from __future__ import annotations

import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any, ClassVar
from urllib.parse import urljoin

from pagewell import ConfigError, LimitError, ListUrl, Page, UnsupportedContentError, hookimpl
from pagewell.toolkit.text import decode

_GZIP = b"\x1f\x8b"
_PROLOGUE = re.compile(r"(?:\s|<\?[^>]*>|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?(?:\w+:)?(\w+)")
_ROOTS = ("urlset", "sitemapindex", "rss", "feed", "RDF")
# Many sitemaps leave the & of a query bare, and feeds use HTML's entities.
_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL
)
_SITEMAP_LINE = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", re.IGNORECASE | re.MULTILINE)
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')


class SiteLists:
    priority: ClassVar[int] = 600

    @hookimpl
    def list_urls(self, page: Page) -> list[str] | None:
        if "list_name" not in page.known:
            return None
        packed = isinstance(page.body, bytes) and page.body.startswith(_GZIP)
        text = _unpacked(page) if packed else page.text
        if page.known["list_name"].endswith("robots.txt"):
            return [ListUrl(_join(page.url, url)) for url in _SITEMAP_LINE.findall(text)]
        prologue = _PROLOGUE.match(text)
        body = text[prologue.end() if prologue else 0 :]
        root = _ROOT.match(body)
        if root and root[1] in _ROOTS:
            # Blank lines in place of the prologue keep the line numbers true.
            return list(_of_xml("\n" * text.count("\n", 0, len(text) - len(body)) + body, page.url))
        is_xml = "<?xml" in text[:100] or page.known["list_name"].endswith(".xml")
        if root and is_xml and root[1].lower() != "html":
            raise UnsupportedContentError(f"this is XML (<{root[1]}>), but no sitemap or feed")
        if body.startswith("{") and _JSON_FEED.search(body):
            return _of_json_feed(body)
        return text.split() if packed else None


def _unpacked(page: Page) -> str:
    import gzip

    limit = page.limits.max_body_bytes
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(page.body)).read(limit + 1)  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error) as error:
        raise ConfigError(f"the gzip file is damaged: {error}") from None
    if len(data) > limit:
        raise LimitError.body_over(limit)
    return decode(data, "application/xml")


def _of_xml(text: str, url: str | None) -> Iterator[str]:
    from lxml import etree

    data = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text).encode(errors="replace")
    tags = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    try:
        for _, entry in etree.iterparse(io.BytesIO(data), tag=tags, resolve_entities=False):
            if address := _address(entry).strip():
                found = _join(_join(url, entry.base or ""), address)
                yield ListUrl(found) if str(entry.tag).endswith("sitemap") else found
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise ConfigError(f"this is not valid XML: {error.msg}") from None


def _address(entry: Any) -> str:
    """Only the entry's own vocabulary counts: others name its pictures and its translations."""
    space = entry.tag[: entry.tag.find("}") + 1]
    if location := entry.findtext(f"{space}loc") or entry.findtext(f"{space}link", "").strip():
        return str(location)
    for link in entry.iterfind(f"{space}link"):
        if link.get("rel", "alternate") == "alternate" and link.get("href"):
            return str(link.get("href"))
    guid = entry.find("guid")
    return guid.text or "" if guid is not None and guid.get("isPermaLink") != "false" else ""


def _of_json_feed(text: str) -> list[str]:
    try:
        return [str(item["url"]) for item in json.loads(text)["items"] if "url" in item]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ConfigError(f"this is not a valid JSON feed: {error}") from None


def _join(base: str | None, reference: str) -> str:
    try:
        return urljoin(base or "", reference)
    except ValueError:
        return reference  # it gets a failure row
