"""The plan of a batch: the distinct jobs of a list, and which of them have rows."""

from __future__ import annotations

import contextlib
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import attrs

from pagewell import Fetch, FetchError, ListUrl, NotFoundError, redact
from pagewell.batch.many import rows_of
from pagewell.batch.options import OneSite, Settings
from pagewell.batch.output import Output, url_key
from pagewell.batch.rows import StoredRow, failure_row, site_of, user_digest, without_echoed_tokens
from pagewell.batch.sources import Job, SavedPage, url_of

# Lists that name further lists could go on for ever.
_DEEPEST_LIST = 5


class ListPlan:
    def __init__(self, output: Output, settings: Settings) -> None:
        self._output, self._db, self._settings = output, output.db, settings
        self._guard = OneSite(settings)
        self._db.execute("CREATE TABLE jobs (key, user, site, job, failed, UNIQUE (key, user))")

    async def read(self, fetcher: Fetch, jobs: Iterable[Job]) -> None:
        """Take in the jobs, and those of any lists among them."""
        settings, unread = attrs.evolve(self._settings, processes=0), self._output.tally.unread
        lists, seen = self._add(jobs), set[str]()
        for _ in range(_DEEPEST_LIST):
            if not (lists := lists - seen):
                break
            seen |= lists
            async with contextlib.aclosing(rows_of(fetcher, sorted(lists), settings)) as rows:
                row: Any
                async for row in rows:
                    if "error" in row:
                        unread[redact(row["url"])] = row["error"]
                    else:
                        found = row["metadata"]
                        lists |= self._add([*found["urls"], *map(ListUrl, found["lists"])])
        unread |= {redact(url): "lists are nested too deeply" for url in lists - seen}
        if seen and not self._db.execute("SELECT 1 FROM jobs").fetchone():
            url, cause = next(iter(unread.items()), (redact(min(seen)), "it holds no URLs"))
            raise FetchError(f"{url}: {cause}")
        self._output.site_prunes = bool(seen)
        self._db.execute("CREATE INDEX sites ON jobs (site)")

    def resume(self, row: StoredRow, again: bool) -> bool:
        if found := self._find(row):
            if again:
                return False
            self._db.execute("UPDATE jobs SET failed = ? WHERE rowid = ?", ["error" in row, *found])
        return True

    def recall(self, row: StoredRow) -> None:
        """Check a page that has left a site's list or its folder, since it may be gone."""
        if self._output.prune or self._find(row) or "***" in (url := row["url"]):
            return
        site = site_of(url)
        if not self._db.execute("SELECT 1 FROM jobs WHERE site IS ?", [site]).fetchone():
            return
        if site:
            self._insert(url)
        elif url.startswith("file:") and not Path(url2pathname(urlsplit(url).path)).exists():
            self._output.tally.total += 1
            self._output.write(dict(failure_row(url, NotFoundError("the file has been removed"))))

    def jobs(self) -> Iterator[Job] | None:
        """Give every host's first job, then every host's second, so that all are kept busy."""
        counts = Counter(dict(self._db.execute("SELECT failed, count(*) FROM jobs GROUP BY 1")))
        tally = self._output.tally
        tally.total += counts.total()
        tally.earlier_results, tally.earlier_failures = counts[False], counts[True]
        query = """
            SELECT job FROM jobs WHERE failed IS NULL
            ORDER BY row_number() OVER (PARTITION BY site ORDER BY rowid), rowid
        """
        return (pickle.loads(job) for (job,) in self._db.execute(query)) if counts[None] else None

    def keywords(self, url: str) -> dict[str, Any]:
        return self._output.revalidating(self._output.earlier(url))

    def settle(self, row: StoredRow) -> None:
        self._output.write(without_echoed_tokens(row))

    def finish(self) -> None:
        return None

    def _add(self, jobs: Iterable[Job]) -> set[str]:
        """Return the lists among the jobs."""
        lists: set[str] = set()
        for job in jobs:
            self._guard.check(job)
            if isinstance(job, ListUrl):
                lists.add(job)
            else:
                self._insert(job)
        return lists

    def _insert(self, job: str | SavedPage, failed: bool | None = None) -> None:
        url = url_of(job)
        record = url_key(url), user_digest(url) or "", site_of(url), pickle.dumps(job), failed
        self._db.execute("INSERT OR IGNORE INTO jobs VALUES (?, ?, ?, ?, ?)", record)

    def _find(self, row: StoredRow) -> Any:
        # A masked user name with no digest is the first listed, as it was in version 0.1.0.
        query = "SELECT rowid FROM jobs WHERE key = ? AND ? IN (user, '') ORDER BY rowid"
        wanted = url_key(row["url"]), str(row.get("user_digest", ""))
        return self._db.execute(query, wanted).fetchone()
