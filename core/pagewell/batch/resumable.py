"""A batch that writes to a file, and takes up where the file leaves off."""

from __future__ import annotations

import asyncio
import contextlib
import os
import sqlite3
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

import attrs

from pagewell import Fetch
from pagewell.batch.jobs import Job
from pagewell.batch.lines import SHAPING_OPTIONS, to_line
from pagewell.batch.many import afetch_many
from pagewell.batch.options import BatchOptions, Settings
from pagewell.batch.results_file import ResultsFile
from pagewell.batch.rows import Row
from pagewell.batch.worklist import Worklist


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

    @property
    def finished(self) -> int:
        return self.earlier_results + self.earlier_failures + self.results + self.failures.total()

    def add(self, row: Mapping[str, Any]) -> None:
        if "error" in row:
            self.failures[row["error_type"]] += 1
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
    content = Settings.of(options).content
    shape = {name: content[name] for name in SHAPING_OPTIONS}
    with (
        _temporary_storage_errors(),
        contextlib.closing(Worklist(urls)) as worklist,
        _writer(output, shape, worklist, retry_failures) as write,
    ):
        new, done, failed = map(worklist.count, ("new", "done", "failed"))
        tally = Tally(new + done + failed, earlier_results=done, earlier_failures=failed)
        on_progress(tally)
        if not new:
            return tally
        async with contextlib.aclosing(
            afetch_many(fetcher, worklist.remaining(), **options)
        ) as rows:
            async for row in rows:
                write(row)
                tally.add(row)
                on_progress(tally)
                await asyncio.sleep(0)  # lets a cancellation in, however fast rows come
    return tally


@contextlib.contextmanager
def _writer(
    output: str | os.PathLike[str], shape: Mapping[str, Any], worklist: Worklist, retry: bool
) -> Iterator[Callable[[Row], None]]:
    path = Path(output)
    if output == "-" or (path.exists() and not path.is_file()) or path == Path("/dev/stdout"):
        with (
            contextlib.nullcontext(sys.stdout.buffer) if output == "-" else path.open("ab") as pipe
        ):

            def write(row: Row) -> None:
                pipe.write(to_line(row, shape))
                pipe.flush()

            yield write
        return
    with contextlib.closing(ResultsFile(output, shape)) as file:
        file.resume(
            keep=lambda row: not (retry and "error" in row and row["url"] in worklist),
            note=lambda row: worklist.mark(row["url"], failed="error" in row),
        )
        yield file.append


@contextlib.contextmanager
def _temporary_storage_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot keep the list in a temporary file: {error}; set TMPDIR") from None
