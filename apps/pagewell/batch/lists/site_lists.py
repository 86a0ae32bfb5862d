"""Reads the lists that sites publish: sitemaps, their indexes, and robots.txt."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Iterable
from typing import ClassVar
from urllib.parse import urljoin

from pagewell import ListUrl, Page, UnsupportedContentError, hookimpl
from pagewell.toolkit.xml import is_gzipped, mended, require_whole, root_name, unpacked_text

_SITEMAP_LINE = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", re.IGNORECASE | re.MULTILINE)


class SiteLists:
    priority: ClassVar[int] = 600

    @hookimpl
    def list_urls(self, page: Page, is_list: bool = False) -> Iterable[str] | None:
        if not is_list:
            return None
        text = unpacked_text(page)
        if page.known["list_name"].endswith("robots.txt"):
            return [ListUrl(_join(page.url, url)) for url in _SITEMAP_LINE.findall(text)]
        root = root_name(text)
        if root in ("urlset", "sitemapindex"):
            return _of_sitemap(text, page.url)
        is_xml = "<?xml" in text[:100] or page.known["list_name"].endswith(".xml")
        if root and is_xml and root.lower() != "html":
            raise UnsupportedContentError(f"this is XML (<{root}>), but no sitemap or feed")
        return (word[0] for word in re.finditer(r"\S+", text)) if is_gzipped(page) else None


def _of_sitemap(text: str, url: str | None) -> list[str]:
    from lxml import etree

    data, found = mended(text), []
    elements = etree.iterparse(
        io.BytesIO(data),
        recover=True,
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    with contextlib.suppress(etree.XMLSyntaxError):  # it is in the log too
        for _, element in elements:
            if (entry := element.getparent()) is None:
                continue
            # Only the entry's own vocabulary counts: others name its pictures.
            space = str(element.tag).removesuffix("loc")
            address = (element.text or "").strip()
            if address and space != element.tag and entry.tag in (f"{space}url", f"{space}sitemap"):
                address = _join(_join(url, entry.base or ""), address)
                found.append(address if entry.tag == f"{space}url" else ListUrl(address))
            # What has been read is deleted, so that the tree stays small.
            while element.getprevious() is not None:
                del entry[0]
    require_whole(data, elements.error_log)
    return found


def _join(base: str | None, reference: str) -> str:
    try:
        return urljoin(base or "", reference)
    except ValueError:
        return reference  # it gets a failure row
