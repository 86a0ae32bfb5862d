"""The distinct jobs of a list and which are done, kept on disk so that any length fits."""

from __future__ import annotations

import hashlib
import pickle
import sqlite3
from collections.abc import Iterable, Iterator

from pagewell.batch.jobs import Job
from pagewell.batch.rows import identity, site_of


class Worklist:
    def __init__(self, jobs: Iterable[Job]) -> None:
        # An empty name makes a private file that is deleted however the process ends.
        self._db = sqlite3.connect("")
        self._db.execute(
            "CREATE TABLE jobs (key BLOB UNIQUE, site TEXT, job BLOB, state TEXT DEFAULT 'new')"
        )
        try:
            insert = "INSERT OR IGNORE INTO jobs (key, site, job) VALUES (?, ?, ?)"
            self._db.executemany(insert, map(_record, jobs))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def __contains__(self, url: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM jobs WHERE key = ?", [_key(url)]).fetchone())

    def mark(self, url: str, *, failed: bool) -> None:
        """Note that a URL has its row."""
        state = "failed" if failed else "done"
        self._db.execute("UPDATE jobs SET state = ? WHERE key = ?", [state, _key(url)])

    def count(self, state: str) -> int:
        """Count the jobs that are "new", "done" or "failed"."""
        query = "SELECT count(*) FROM jobs WHERE state = ?"
        return int(self._db.execute(query, [state]).fetchone()[0])

    def remaining(self) -> Iterator[Job]:
        """Yield every host's first job, then every host's second, so that all are kept busy."""
        query = """
            SELECT job FROM jobs WHERE state = 'new'
            ORDER BY row_number() OVER (PARTITION BY site ORDER BY rowid), rowid
        """
        for (job,) in self._db.execute(query):
            yield pickle.loads(job)


def _record(job: Job) -> tuple[bytes, str | None, bytes]:
    url = job if isinstance(job, str) else job.url
    return _key(url), site_of(url), pickle.dumps(job)


def _key(url: str) -> bytes:
    return hashlib.blake2b(identity(url).encode(errors="surrogatepass"), digest_size=16).digest()
