"""Queues the pages and the lists, such as sitemaps, that a crawl comes across."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from cachetools import LRUCache

from pagewell import redact
from pagewell.batch.frontier.scope import Scope, is_list, may_be_page
from pagewell.batch.frontier.table import Rank, State, Table

# Menus repeat on every page, and looking each link up again would be most of the work.
_LINKS_REMEMBERED = 20_000
_MOST_LISTS = 1000
# What a site answers for a list that it does not have.
_ABSENT_STATUSES = (400, 401, 403, 404, 405, 406, 410)
_ABSENT_ERRORS = ("UnsupportedContentError", "RobotsError")


class Links:
    def __init__(self, scope: Scope, table: Table, unread: dict[str, str]) -> None:
        self._scope, self._table, self._unread, self._lists = scope, table, unread, 0
        self._seen: LRUCache[str, bool] = LRUCache(_LINKS_REMEMBERED)
        #: How many were on the site, but out of scope.
        self.outside = 0

    def follow(self, links: Iterable[str], depth: int, via: str, *, is_news: bool) -> list[str]:
        """Queue a page's new links, and return them. News takes up links that were set aside."""
        scope, found = self._scope, []
        for url in self._pages(links):
            entry = self._table.get(url)
            is_due = not entry or is_news or entry.reason == "nofollow"
            # Those on the site but out of scope are kept too, for a later run with a wider one.
            if is_due and (scope.on_site(url) or scope.admits(url)):
                self.outside += not scope.admits(url)
                self._queue(url, Rank.NEW, depth, via)
                found.append(url)
        return found

    def take_found(self, row: Mapping[str, Any]) -> None:
        """Queue the links that a stored row and its aliases were the first to have."""
        for source in (row, *row.get("aliases", ())):
            for url in source.get("found", ()):
                self._table.add(url, Rank.NEW, source.get("depth", 1) + 1)

    def take_listed(self, links: Iterable[str]) -> None:
        for url in filter(self._scope.admits, self._pages(links)):
            self._queue(url, Rank.LISTED, 1, "")

    def take_lists(self, urls: Iterable[str]) -> None:
        for url in filter(None, map(self._scope.spell, urls)):
            if self._table.get(url):
                continue
            self._lists += 1
            if self._lists <= _MOST_LISTS:
                # llms.txt is read last, since it often lists copies of what the others list.
                self._table.add(url, Rank.LIST, depth=int(url.endswith("/llms.txt")))
            elif self._lists == _MOST_LISTS + 1:
                self._unread[redact(url)] = f"the site has over {_MOST_LISTS:,} lists"

    def note_failed_list(self, row: Mapping[str, Any]) -> None:
        is_empty = row["error"].startswith("the page is empty")
        absent = row["status_code"] in _ABSENT_STATUSES or row["error_type"] in _ABSENT_ERRORS
        if row["url"] == self._scope.start or row.get("postponed") or not (absent or is_empty):
            self._unread[redact(row["url"])] = row["error"]

    def add_unknown(self, links: Iterable[str], depth: int) -> list[str]:
        """Add the pages in scope that nothing has named before, and return them."""
        pages = self._pages(link for link in links if not is_list(link))
        unknown = [url for url in pages if self._scope.admits(url) and not self._table.get(url)]
        for url in unknown:
            self._table.add(url, Rank.NEW, depth)
        return unknown

    def _queue(self, url: str, rank: Rank, depth: int, via: str) -> None:
        self._table.add(url, rank, depth, via)
        if self._table.state(url) == State.SET_ASIDE:
            self._table.mark(url, State.WAITING, rank=rank, via=via)

    def _pages(self, links: Iterable[str]) -> list[str]:
        """Return the pages among the links that are new or set aside, and queue the lists."""
        pages: dict[str, None] = {}
        for link in links:
            if self._seen.get(link):
                continue
            url = self._scope.spell(link)
            is_known = url and self._table.state(url) not in (None, State.SET_ASIDE)
            if not url or is_known or self._scope.is_masked(url):
                self._seen[link] = True
            elif is_list(url):
                if self._scope.admits(url) and self._scope.depth is None:
                    self.take_lists([url])
            elif may_be_page(url):
                pages[url] = None
        return list(pages)
