"""The URLs that a crawl knows, kept on disk so that a site of any size fits."""

from __future__ import annotations

import enum
import json
import sqlite3
from collections import Counter
from typing import Any, NamedTuple


class State(enum.IntEnum):
    WAITING = 0
    TAKEN = 1
    #: It has a row: a failure, or a result.
    FAILED = 2
    READ = 3
    #: It is another URL's page.
    ALIAS = 4
    #: It is out of scope, or is a list that has been read.
    PASSED = 5
    #: It is not followed, unless a reason to do so turns up.
    SET_ASIDE = 6
    #: Its page says `noindex`.
    UNLISTED = 7


class Rank(enum.IntEnum):
    """Each rank waits for those before it, so a page that has a row keeps it against a copy."""

    START = 0
    EARLIER_RESULT = 1
    EARLIER_OTHER = 2
    #: A sitemap or another list names it.
    LISTED = 3
    NEW = 4
    LIST = 5


class Entry(NamedTuple):
    url: str
    rank: int
    depth: int
    state: int
    line_hashes: bytes
    unchanged: bool
    #: The kinds of the dull pages that led to it, with a space between them.
    via: str
    #: Why it is set aside: "nofollow", or a kind of URL.
    reason: str


class Table:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.counts: Counter[int] = Counter()
        db.executescript("""
            CREATE TABLE urls (url PRIMARY KEY, rank, depth, state, lines, unchanged, via, reason);
            CREATE INDEX reasons ON urls (reason) WHERE state = 6;
            CREATE INDEX queue ON urls (rank, depth) WHERE state = 0;
            CREATE TABLE contents (digest PRIMARY KEY, url);
            CREATE TABLE aliases (url PRIMARY KEY, page, record);
            CREATE INDEX pages ON aliases (page);
            CREATE TABLE held (canonical, row);
            CREATE INDEX canonicals ON held (canonical);
        """)

    def get(self, url: str) -> Entry | None:
        found = self._db.execute("SELECT * FROM urls WHERE url = ?", [url]).fetchone()
        return found and Entry(*found)

    def state(self, url: str) -> int | None:
        return entry.state if (entry := self.get(url)) else None

    def add(self, url: str, rank: Rank, depth: int, via: str = "") -> None:
        query = "INSERT OR IGNORE INTO urls VALUES (?, ?, ?, 0, '', 0, ?, '')"
        if self._db.execute(query, (url, rank, depth, via)).rowcount:
            self.counts[State.WAITING] += 1
        else:
            query = "UPDATE urls SET rank = min(rank, ?), depth = min(depth, ?) WHERE url = ?"
            self._db.execute(query, (rank, depth, url))

    def mark(self, url: str, state: State, **columns: object) -> None:
        self.counts[self.state(url) or State.WAITING] -= 1
        self.counts[state] += 1
        query = f"UPDATE urls SET {' = ?, '.join(['state', *columns])} = ? WHERE url = ?"
        self._db.execute(query, (state, *columns.values(), url))

    def take_up_all(self, reason: str) -> None:
        query = "UPDATE urls SET state = 0 WHERE state = 6 AND reason = ?"
        count = self._db.execute(query, [reason]).rowcount
        self.counts.update({State.SET_ASIDE: -count, State.WAITING: count})

    def not_followed(self) -> dict[str, str]:
        """Return the reason for each URL that is set aside."""
        return dict(self._db.execute("SELECT url, reason FROM urls WHERE state = 6 ORDER BY url"))

    def next_waiting(self) -> Entry | None:
        query = "SELECT * FROM urls WHERE state = 0 ORDER BY rank, depth, rowid LIMIT 1"
        found = self._db.execute(query).fetchone()
        return found and Entry(*found)

    def claim(self, digest: bytes | None, url: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (digest, url))

    def page_with(self, digest: bytes | None) -> str | None:
        query = "SELECT url FROM contents WHERE digest = ?"
        return next((url for (url,) in self._db.execute(query, [digest])), None)

    def set_alias(self, page: str, record: dict[str, Any]) -> None:
        query = "INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)"
        self._db.execute(query, (record["url"], page, json.dumps(record)))

    def alias(self, url: str) -> tuple[str, dict[str, Any]] | None:
        """Return the page that a URL is or once was an alias of, and what is known of the alias."""
        found = self._db.execute("SELECT page, record FROM aliases WHERE url = ?", [url]).fetchone()
        return found and (found[0], json.loads(found[1]))

    def aliases_of(self, page: str) -> list[dict[str, Any]]:
        query = """
            SELECT record FROM aliases JOIN urls USING (url)
            WHERE page = ? AND state IN (?, ?, ?) ORDER BY url
        """
        found = self._db.execute(query, (page, State.ALIAS, State.WAITING, State.PASSED))
        return [json.loads(record) for (record,) in found]

    def hold(self, canonical: str, row: dict[str, Any]) -> None:
        self._db.execute("INSERT INTO held VALUES (?, ?)", (canonical, json.dumps(row)))

    def release(self, canonical: str | None = None) -> dict[str, Any] | None:
        """Take one row that was held for this URL, or for any."""
        where, values = ("WHERE canonical = ?", [canonical]) if canonical else ("", [])
        if found := self._db.execute(f"SELECT rowid, row FROM held {where}", values).fetchone():
            self._db.execute("DELETE FROM held WHERE rowid = ?", found[:1])
        return dict(json.loads(found[1])) if found else None
