"""The sitemaps, feeds and other lists of a crawl: which to read, and which failures to report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from pagewell import redact
from pagewell.batch import Tally
from pagewell.batch.frontier.scope import Scope
from pagewell.batch.frontier.table import Rank, Table

_MOST_LISTS = 1000
# What a site answers for a list that it does not have.
_ABSENT_STATUSES = (400, 401, 403, 404, 405, 406, 410)
_ABSENT_ERRORS = ("UnsupportedContentError", "RobotsError")


class Lists:
    def __init__(self, scope: Scope, table: Table, tally: Tally) -> None:
        self._scope, self._table, self._unread = scope, table, tally.unread
        self._count = 0

    def add(self, urls: Iterable[str]) -> None:
        for url in filter(None, map(self._scope.spell, urls)):
            if self._table.get(url):
                continue
            self._count += 1
            if self._count <= _MOST_LISTS:
                # llms.txt is read last, since it often lists copies of what the others list.
                self._table.add(url, Rank.LIST, depth=int(url.endswith("/llms.txt")))
            elif self._count == _MOST_LISTS + 1:
                self._unread[redact(url)] = f"the site has over {_MOST_LISTS:,} lists"

    def note_failure(self, row: Mapping[str, Any]) -> None:
        is_empty = row["error"].startswith("the page is empty")
        absent = row["status_code"] in _ABSENT_STATUSES or row["error_type"] in _ABSENT_ERRORS
        if row["url"] == self._scope.start or row.get("postponed") or not (absent or is_empty):
            self._unread[redact(row["url"])] = row["error"]
