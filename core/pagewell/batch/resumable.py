"""A batch that writes to a file, and takes up where the file leaves off."""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import os
import pickle
import sqlite3
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

import attrs

from pagewell import Fetch
from pagewell.batch.many import afetch_many
from pagewell.batch.options import BatchOptions, OneSite, Settings
from pagewell.batch.rows import Row, identity, is_postponed, site_of, user_digest
from pagewell.batch.rows_file import RowsFile, shape_of, to_line
from pagewell.batch.sources import Job


@attrs.define
class Tally:
    """How far a batch has come, in distinct URLs."""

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


async def afetch_to_file(
    fetcher: Fetch,
    urls: Iterable[Job],
    output: str | os.PathLike[str],
    *,
    retry_failures: bool = False,
    on_progress: Callable[[Tally], None] = lambda tally: None,
    **options: Unpack[BatchOptions],
) -> Tally:
    """Give each distinct URL one row in the JSON Lines file `output`, unless it has one.

    `urls` is read to its end first. "-", a pipe or a device is only written, so it cannot resume.
    """
    settings = Settings.of(options)
    shape = shape_of(settings.content)
    with _job_table(urls, OneSite(settings)) as jobs, contextlib.ExitStack() as stack:
        write = _open(output, shape, lambda row: jobs.note(row, retry_failures), stack)
        on_progress(tally := jobs.tally())
        if tally.finished == tally.total:
            return tally
        async with contextlib.aclosing(afetch_many(fetcher, jobs.remaining(), **options)) as rows:
            async for row in rows:
                write(row)
                tally.add(row)
                on_progress(tally)
                await asyncio.sleep(0)  # lets a cancellation in, however fast rows come
    return tally


def _open(
    output: str | os.PathLike[str],
    shape: Mapping[str, Any],
    keep: Callable[[dict[str, Any]], bool],
    stack: contextlib.ExitStack,
) -> Callable[[Row], object]:
    """Return the function that writes a row."""
    path = Path(output)
    if output == "-" or (path.exists() and not path.is_file()) or path == Path("/dev/stdout"):
        pipe = sys.stdout.buffer if output == "-" else stack.enter_context(path.open("ab"))

        def write(row: Row) -> None:
            pipe.write(to_line(row, shape))
            pipe.flush()

        return write
    file = stack.enter_context(contextlib.closing(RowsFile(output, shape)))
    file.resume(keep)
    return file.append


class _JobTable:
    """The distinct jobs of a list and which have rows, kept on disk so that any length fits."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute("CREATE TABLE jobs (key, user, site, job, failed, UNIQUE (key, user))")

    def add(self, job: Job) -> None:
        url = job if isinstance(job, str) else job.url
        record = _key(url), user_digest(url) or "", site_of(url), pickle.dumps(job)
        self._db.execute("INSERT OR IGNORE INTO jobs VALUES (?, ?, ?, ?, NULL)", record)

    def note(self, row: Mapping[str, Any], retry_failures: bool) -> bool:
        """Count a stored row as its job's, unless it is to be replaced. Return whether it stays."""
        # A masked user name with no digest is the first listed, as it was in version 0.1.0.
        query = "SELECT rowid FROM jobs WHERE key = ? AND ? IN (user, '') ORDER BY rowid"
        wanted = _key(row["url"]), str(row.get("user_digest", ""))
        if found := self._db.execute(query, wanted).fetchone():
            if (retry_failures and "error" in row) or is_postponed(row):
                return False
            self._db.execute("UPDATE jobs SET failed = ? WHERE rowid = ?", ["error" in row, *found])
        return True

    def tally(self) -> Tally:
        counts = Counter(dict(self._db.execute("SELECT failed, count(*) FROM jobs GROUP BY 1")))
        return Tally(counts.total(), earlier_results=counts[False], earlier_failures=counts[True])

    def remaining(self) -> Iterator[Job]:
        """Yield every host's first job, then every host's second, so that all are kept busy."""
        query = """
            SELECT job FROM jobs WHERE failed IS NULL
            ORDER BY row_number() OVER (PARTITION BY site ORDER BY rowid), rowid
        """
        return (pickle.loads(job) for (job,) in self._db.execute(query))


@contextlib.contextmanager
def _job_table(jobs: Iterable[Job], guard: OneSite) -> Iterator[_JobTable]:
    try:
        # An empty name makes a private file that is deleted however the process ends.
        with contextlib.closing(sqlite3.connect("")) as db:
            table = _JobTable(db)
            for job in jobs:
                guard.check(job)
                table.add(job)
            yield table
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot keep the list in a temporary file: {error}; set TMPDIR") from None


def _key(url: str) -> bytes:
    return hashlib.blake2b(identity(url).encode(errors="surrogatepass"), digest_size=16).digest()
