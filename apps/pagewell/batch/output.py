"""Where a run's rows go, and how a refresh sets them against the earlier ones.

A refresh fills a second file. Its rows are reviewed at the end, and then replace the first file's
in one step. An interrupted refresh starts afresh, since any page may have changed in between.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
import sqlite3
import sys
from collections import Counter
from collections.abc import AsyncIterable, Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

import attrs

from pagewell import Fetch
from pagewell.batch.changes import compared, left_alone, pruned, result_of, with_hash
from pagewell.batch.review import Review, site_name
from pagewell.batch.rows import StoredRow, identity, is_postponed, user_digest
from pagewell.batch.rows_file import RowsFile, to_line
from pagewell.batch.sources import Job

#: Returns a row as it is to be kept, or None to drop it.
Amend: TypeAlias = Callable[[StoredRow], StoredRow | None]


@attrs.define
class Tally:
    """How far a run has come, in distinct URLs. A crawl's `total` grows as it finds more."""

    total: int = 0
    #: Results and failures that the file already held.
    earlier_results: int = 0
    earlier_failures: int = 0
    #: This run's results, and how many of them are of low quality.
    results: int = 0
    low_quality: int = 0
    #: This run's failures, by `error_type`.
    failures: Counter[str] = attrs.Factory(Counter)
    #: How many of those the next run takes up again.
    postponed: int = 0
    #: A refresh's rows by `change`, and how many kept their content for want of an answer.
    changes: Counter[str] = attrs.Factory(Counter)
    unchecked: int = 0
    #: The cause for each site whose refresh was held back, so that its rows are as they were.
    held: dict[str, str] = attrs.Factory(dict)
    #: The cause for each list, or the start of a crawl, that could not be read.
    unread: dict[str, str] = attrs.Factory(dict)
    #: What else the user should know, such as that a crawl stopped at its limit.
    notes: list[str] = attrs.Factory(list)

    @property
    def finished(self) -> int:
        return self.earlier_results + self.earlier_failures + self.results + self.failures.total()

    def add(self, row: Mapping[str, Any]) -> None:
        if "error" in row:
            self.failures[row["error_type"]] += 1
            self.postponed += is_postponed(row)
        else:
            self.results += 1
            self.low_quality += row["quality"] == "low"


class Plan(Protocol):
    """Says what a run is to fetch, and writes the rows to its `Output`."""

    def resume(self, row: StoredRow, again: bool) -> bool:
        """Note a row that is there already, perhaps one to try `again`. Return whether it stays."""

    def recall(self, row: StoredRow) -> None:
        """Note a row from before the refresh that is under way."""

    def jobs(self) -> Iterable[Job] | AsyncIterable[Job] | None:
        """Return the jobs, or None if there is nothing to do."""

    def keywords(self, url: str) -> Mapping[str, Any]:
        """Return this URL's own keywords for `fetch_content`."""

    def settle(self, row: StoredRow) -> None:
        """Take the outcome of a job."""

    def finish(self) -> Amend | None:
        """End the run. Return a function if the rows of the file are to be amended."""


@attrs.define(slots=False)
class Output:
    """The rows of one run. "-", a pipe or a device is only written."""

    _fetcher: Fetch
    #: A temporary database, so that a plan of any size fits in memory.
    db: sqlite3.Connection
    _shape: Mapping[str, Any]
    refresh: bool
    #: Whether a refresh drops the earlier rows that its plan does not write again.
    prune: bool = False
    #: Whether a refresh is accepted although it looks like an outage.
    force: bool = False
    #: Whether a site chose what is pruned, as by its sitemap, so that it counts as vanished.
    site_prunes: bool = False
    tally: Tally = attrs.Factory(Tally)
    _pipe: IO[bytes] | None = None

    def earlier(self, url: str) -> StoredRow:
        """Return the URL's row from before the refresh, or an empty one."""
        if self.refresh and (found := self._find(url, user_digest(url))):
            return self._old.row_at(found[1])
        return {}

    def revalidating(self, row: StoredRow | None) -> dict[str, Any]:
        """Return the keywords that fetch a page only if it has changed since this row."""
        if not row or "error" in row:
            return {"fresh": True} if self.refresh else {}
        tried = {step.get("plugin") for step in row["metadata"].get("attempts") or ()}
        fetchers = (p for p in self._fetcher.plugins if "fetch" in p.hooks and p.state == "active")
        if row["quality"] == "low" and any(fetcher.name not in tried for fetcher in fetchers):
            row = {**row, "metadata": {}}  # a fetcher that is new since then may do better
        return {"earlier": result_of(row)}

    def write(self, row: StoredRow) -> StoredRow:
        """Store a row, and return it as it was stored."""
        row = with_hash(row)
        if self.refresh:
            row = self._counted(compared(self.earlier(row["url"]), row, force=self.force))
            if found := self._find(row["url"], _user_of(row)):
                self.db.execute("UPDATE earlier SET seen = 1 WHERE rowid = ?", found[:1])
        if self._pipe:
            self._pipe.write(to_line(row, self._shape))
            self._pipe.flush()
        else:
            self._file.append(row)
        self.tally.add(row)
        return row

    def open(
        self, output: str | os.PathLike[str], plan: Plan, retry: bool, stack: contextlib.ExitStack
    ) -> None:
        def keep(row: StoredRow) -> bool:
            again = is_postponed(row) or (retry and "error" in row and "previous" not in row)
            return plan.resume(row, again or "pruned" in row)

        if is_stream(output):
            stdout = output == "-" and sys.stdout.buffer
            self._pipe = stdout or stack.enter_context(Path(output).open("ab"))  # noqa: SIM115
            return
        self._old = self._file = RowsFile(output, self._shape)
        stack.callback(self._old.close)
        draft = self._old.path.with_name(f"{self._old.path.name}.refreshing")
        draft.unlink(missing_ok=True)
        if not self.refresh:
            self._file.resume(keep)
            return
        self.db.execute("CREATE TABLE earlier (key, user, offset, seen, UNIQUE (key, user))")
        for offset, row in self._old.rows():
            if "pruned" not in row:
                record = url_key(row["url"]), _user_of(row) or "", offset
                self.db.execute("INSERT OR IGNORE INTO earlier VALUES (?, ?, ?, 0)", record)
        self._file = RowsFile(draft, self._shape, like=self._old)
        stack.callback(self._file.close)
        for row in self._unseen():
            plan.recall(row)

    def complete(self, amend: Amend | None) -> None:
        if self.refresh:
            self._complete_refresh(amend or (lambda row: row))
        elif amend and not self._pipe:
            self._file.rewrite(filter(None, (amend(row) for _, row in self._file.rows())))

    def _complete_refresh(self, amend: Amend) -> None:
        tally, force = self.tally, self.force
        if self.prune and tally.unread:
            self.prune = False
            tally.notes.append("nothing was pruned, as the start or a list could not be read")
        dropped = self._unseen() if self.prune and self.site_prunes else ()
        review = Review(itertools.chain(self._pairs(), ((old, pruned(old)) for old in dropped)))
        tally.held |= {} if force else review.bad_sites()
        tally.changes, tally.unchecked = Counter(), 0
        if not tally.held or review.fates.keys() - tally.held.keys():
            rows = filter(None, map(amend, self._accepted(set() if force else review.alike)))
            self._old.rewrite(map(self._counted, rows))
        self._file.delete()

    def _accepted(self, alike: set[str]) -> Iterator[StoredRow]:
        """Yield the rows that a refresh leaves in the output."""
        for old, new in self._pairs():
            if site_name(new["url"]) in self.tally.held:
                yield from [left_alone(old)] if old else []
            elif new["url"] in alike:
                yield {**left_alone(old), "refresh_error": "it now says the same as other pages"}
            else:
                yield new
        for old in self._unseen():
            if not self.prune or site_name(old["url"]) in self.tally.held:
                yield left_alone(old)
            elif "content" in old:
                yield pruned(old)

    def _pairs(self) -> Iterator[tuple[StoredRow, StoredRow]]:
        """Yield the earlier row, or an empty one, with each row of the refresh."""
        for _, row in self._file.rows():
            found = self._find(row["url"], _user_of(row))
            yield self._old.row_at(found[1]) if found else {}, row

    def _unseen(self) -> Iterator[StoredRow]:
        offsets = self.db.execute("SELECT offset FROM earlier WHERE NOT seen ORDER BY 1")
        return (self._old.row_at(offset) for (offset,) in offsets)

    def _counted(self, row: StoredRow) -> StoredRow:
        self.tally.changes[row.get("change", "new")] += 1
        self.tally.unchecked += "refresh_error" in row
        return row

    def _find(self, url: str, user: str | None) -> Any:
        query = (
            "SELECT rowid, offset FROM earlier WHERE key = ? AND user IN (?, '') ORDER BY user DESC"
        )
        return self.db.execute(query, (url_key(url), user or "")).fetchone()


def is_stream(output: str | os.PathLike[str]) -> bool:
    path = Path(output)
    return output == "-" or (path.exists() and not path.is_file()) or path == Path("/dev/stdout")


def url_key(url: str) -> bytes:
    """Return the same few bytes for every spelling of one page's URL."""
    return hashlib.blake2b(identity(url).encode(errors="surrogatepass"), digest_size=16).digest()


def _user_of(row: StoredRow) -> str | None:
    """Return the digest of a row's user name, which a stored URL has masked."""
    if "***@" in row["url"]:
        return str(row.get("user_digest", ""))
    return user_digest(row["url"])
