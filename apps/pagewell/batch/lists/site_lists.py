"""Reads the lists that sites publish: sitemaps, their indexes, and robots.txt."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import ClassVar
from urllib.parse import urljoin

from pagewell import ConfigError, ListUrl, Page, UnsupportedContentError, hookimpl
from pagewell.toolkit.xml import is_gzipped, mended, root_name, unpacked_text

_SITEMAP_LINE = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", re.IGNORECASE | re.MULTILINE)


class SiteLists:
    priority: ClassVar[int] = 600

    @hookimpl
    def list_urls(self, page: Page, is_list: bool = False) -> list[str] | None:
        if not is_list:
            return None
        text = unpacked_text(page)
        if page.known["list_name"].endswith("robots.txt"):
            return [ListUrl(_join(page.url, url)) for url in _SITEMAP_LINE.findall(text)]
        root = root_name(text)
        if root in ("urlset", "sitemapindex"):
            return list(_of_sitemap(text, page.url))
        is_xml = "<?xml" in text[:100] or page.known["list_name"].endswith(".xml")
        if root and is_xml and root.lower() != "html":
            raise UnsupportedContentError(f"this is XML (<{root}>), but no sitemap or feed")
        return text.split() if is_gzipped(page) else None


def _of_sitemap(text: str, url: str | None) -> Iterator[str]:
    from lxml import etree

    file, tags = io.BytesIO(mended(text)), ("{*}url", "{*}sitemap")
    try:
        for _, entry in etree.iterparse(file, tag=tags, resolve_entities=False):
            # Only the entry's own vocabulary counts: others name its pictures.
            space, brace, name = str(entry.tag).rpartition("}")
            if address := entry.findtext(f"{space}{brace}loc", "").strip():
                found = _join(_join(url, entry.base or ""), address)
                yield ListUrl(found) if name == "sitemap" else found
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise ConfigError(f"this is not valid XML: {error.msg}") from None


def _join(base: str | None, reference: str) -> str:
    try:
        return urljoin(base or "", reference)
    except ValueError:
        return reference  # it gets a failure row
