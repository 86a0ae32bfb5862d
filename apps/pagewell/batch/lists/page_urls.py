"""Lists every link of an HTML or Markdown page, menus included, and what it asks of crawlers.

llms.txt is such a page.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from pagewell import InvalidUrlError, ListUrl, Options, Page, UnsupportedContentError, hookimpl
from pagewell.batch.hooks import NofollowUrl
from pagewell.toolkit.urls import join_url, page_address

_LINKS = "a[href], area[href], link[rel~=next][href], frame[src], iframe[src]"
_LISTS = "link[rel~=sitemap], link[type='application/rss+xml'], link[type='application/atom+xml']"
_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_LINK_ITEM = re.compile(r"^[ \t]*[-*+] \[[^\n\]]*\]\(", re.MULTILINE)
_BARE_URL = re.compile(r"https?://[^\s<>]*[^\s<>.,:;)]")
_ROBOTS = "meta[name=robots i], meta[name=pagewell i]"
# In a header, what follows another crawler's name is for that crawler.
_FOR_ANOTHER = re.compile(r"(?<![\w-])(?!pagewell|max-|unavailable_)[a-z][\w-]*:.*?(?=pagewell:|$)")


class PageUrls:
    priority: ClassVar[int] = 620

    @hookimpl
    def describe(self, page: Page, options: Options) -> dict[str, list[str]] | None:
        if not options.list_urls:
            return None
        texts = [_FOR_ANOTHER.sub("", page.headers.get("x-robots-tag", "").lower())]
        if page.is_html:
            texts += (meta.attr("content") or "" for meta in page.source.select(_ROBOTS))
        words = re.split(r"[\s,;]+", re.sub(r"(?<!pagewell):\s*", "=", ",".join(texts).lower()))
        said = {word.removeprefix("pagewell:") for word in words}
        rules = [rule for rule in ("noindex", "nofollow") if said & {rule, "none"}]
        fields = {"robots": rules} if rules else {}
        if page.is_html and options.extra.get("page_urls", {}).get("actions"):
            from pagewell.batch.actions import offered_actions

            fields["action_urls"] = _resolved(_base(page), offered_actions(page.source))
        return fields or None

    @hookimpl
    def list_urls(self, page: Page, is_list: bool = False) -> list[str] | None:
        if not is_list:
            if page.is_html:
                return _of_html(page)
            is_markdown = page.media_type.endswith("markdown")
            return _resolved(page.url, _markdown_links(page.text)) if is_markdown else None
        if _HTML.match(page.text):
            raise UnsupportedContentError("this is a web page, not a list; try `pagewell crawl`")
        if not page.known["list_name"].endswith("llms.txt") and not _LINK_ITEM.search(page.text):
            return None
        links = list(_markdown_links(page.text))
        # With no address to resolve it against, a relative link is kept, to get a failure row.
        return _resolved(page.url, links) if page.url else [u for u in links if u[:1] != "#"]


def _base(page: Page) -> str | None:
    stated = page.source.select_one("base[href]")
    return next(iter(_resolved(page.url, [stated.attr("href") or ""] if stated else [])), page.url)


def _of_html(page: Page) -> list[str]:
    from pagewell.toolkit.parsing import parse

    source, base = page.source, _base(page)
    links = source.select(_LINKS)
    # The parser keeps as text what is meant for clients without scripts, which may be the menu.
    if fallback := "".join(element.text for element in source.select("noscript")):
        links += parse(fallback, page.limits).select(_LINKS)
    followed: list[str] = []
    unwanted: list[str] = []
    for link in links:
        group = unwanted if "nofollow" in (link.attr("rel") or "").lower() else followed
        group.append(link.attr("href") or link.attr("src") or "")
    lists = _resolved(base, (link.attr("href") or "" for link in source.select(_LISTS)))
    # Of two links to one URL, the first stands.
    urls = [*_resolved(base, followed), *map(NofollowUrl, _resolved(base, unwanted))]
    return [*urls, *map(ListUrl, lists)]


def _markdown_links(text: str) -> Iterator[str]:
    from markdown_it import MarkdownIt

    for block in MarkdownIt().parse(text):
        in_link = False
        for token in block.children or ():
            if token.type == "link_open":
                yield str(token.attrs["href"])
            elif token.type == "text" and not in_link:
                yield from _BARE_URL.findall(token.content)
            in_link = token.type == "link_open" or (in_link and token.type != "link_close")


def _resolved(base: str | None, references: Iterable[str]) -> list[str]:
    urls = []
    for reference in dict.fromkeys(page_address(text.strip()) for text in references):
        try:
            if reference:
                urls.append(join_url(base or "about:blank", reference))
        except InvalidUrlError:
            continue  # such as mailto:
    return urls
