"""Runs that write to a file, and take up where the file leaves off: of a list, or of a crawl."""

from __future__ import annotations

import asyncio
import contextlib
import os
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any, Unpack

from pagewell import ConfigError, Fetch, ask_plugins
from pagewell.batch.listed import ListPlan
from pagewell.batch.many import rows_of, running_in_thread
from pagewell.batch.options import BatchOptions, Settings, can_obey_robots
from pagewell.batch.output import Output, Plan, Tally, is_stream
from pagewell.batch.review import SecondLook, site_name
from pagewell.batch.rows_file import shape_of
from pagewell.batch.sources import Job

_UNSTEADY = "pages vanished, and its answers changed while the refresh ran"


class FileOptions(BatchOptions, total=False):
    #: Replace the failure rows.
    retry_failures: bool
    #: Ask again for the pages that have rows, and give each row its `change`.
    refresh: bool
    #: Accept a refresh in which most of a site's pages vanish, fail or turn alike.
    force: bool
    #: In a refresh, drop the rows that are outside the scope or the list.
    prune: bool
    on_progress: Callable[[Tally], None]


class CrawlOptions(FileOptions, total=False):
    #: Patterns of the URLs to take, in place of those under the start's folder, and to leave.
    include: Sequence[str]
    exclude: Sequence[str]
    #: How many links from the start to go.
    depth: int | None
    max_pages: int


async def afetch_to_file(
    fetcher: Fetch,
    urls: Iterable[Job],
    output: str | os.PathLike[str],
    **options: Unpack[FileOptions],
) -> Tally:
    """Give each distinct URL one row in the JSON Lines file `output`, unless it has one.

    `urls` is read to its end first. "-", a pipe or a device is only written, so it cannot resume.
    """

    async def plan(rows: Output, settings: Settings) -> Plan:
        await (listed := ListPlan(rows, settings)).read(fetcher, urls)
        return listed

    return await _run(fetcher, plan, output, **options)


async def acrawl(
    fetcher: Fetch, url: str, output: str | os.PathLike[str], **options: Unpack[CrawlOptions]
) -> Tally:
    """Crawl a site as `crawl` does, for asyncio."""
    rest: dict[str, Any] = dict(options)
    own = CrawlOptions.__optional_keys__ - FileOptions.__optional_keys__
    # The plan decides which URLs get the headers, since it may leave the site.
    given = {name: rest.pop(name) for name in (*own, "headers") if name in rest}
    given["robots"] = can_obey_robots(fetcher) and rest.get("robots") is not False

    async def plan(rows: Output, settings: Settings) -> Plan:
        offered = {"url": url, "output": rows, "options": given, "fetcher": fetcher}
        found: Plan | None = ask_plugins(fetcher, "plan_crawl", **offered)
        if found is None:
            raise ConfigError("no enabled plugin plans a crawl; see `pagewell plugins`")
        return found

    return await _run(fetcher, plan, output, **rest)


def crawl(
    fetcher: Fetch, url: str, output: str | os.PathLike[str], **options: Unpack[CrawlOptions]
) -> Tally:
    """Give each page under `url` one row in the JSON Lines file `output`, unless it has one."""
    with running_in_thread(acrawl(fetcher, url, output, **options)) as tally:
        return tally.result()


async def _run(
    fetcher: Fetch,
    make_plan: Callable[[Output, Settings], Awaitable[Plan]],
    path: str | os.PathLike[str],
    retry_failures: bool = False,
    refresh: bool = False,
    force: bool = False,
    prune: bool = False,
    on_progress: Callable[[Tally], None] = lambda tally: None,
    **options: Any,
) -> Tally:
    settings = Settings.of(options)
    if refresh and is_stream(path):
        raise ConfigError("a refresh needs the file of earlier rows as its output")
    if (force or prune) and not refresh:
        raise ConfigError(f"{'force' if force else 'prune'} is an option of a refresh")
    try:
        with contextlib.ExitStack() as stack:
            # An empty name makes a private file that is deleted however the process ends.
            db = stack.enter_context(contextlib.closing(sqlite3.connect("")))
            shape = shape_of(settings.content)
            output = Output(fetcher, db, shape, refresh=refresh, prune=prune, force=force)
            output.open(path, plan := await make_plan(output, settings), retry_failures, stack)
            await _do_jobs(fetcher, plan, settings, output, on_progress)
            output.complete(plan.finish())
            return output.tally
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot keep the list in a temporary file: {error}; set TMPDIR") from None


async def _do_jobs(
    fetcher: Fetch,
    plan: Plan,
    settings: Settings,
    output: Output,
    on_progress: Callable[[Tally], None],
) -> None:
    def keywords(url: str) -> Mapping[str, Any]:
        given[url] = plan.keywords(url)
        return given[url]

    given: dict[str, Mapping[str, Any]] = {}
    jobs, tally, second_look = plan.jobs(), output.tally, SecondLook()
    on_progress(tally)
    if jobs is not None:
        async with contextlib.aclosing(rows_of(fetcher, jobs, settings, keywords)) as rows:
            async for row in rows:
                gone = tally.changes["gone"]
                plan.settle(dict(row))
                asked = given.pop(row["url"], {})
                if tally.changes:
                    second_look.note(row, asked, is_gone=tally.changes["gone"] > gone)
                on_progress(tally)
                await asyncio.sleep(0)  # lets a cancellation in, however fast rows come
    if not output.force and (urls := second_look.urls()):
        async for row in rows_of(fetcher, urls, settings, second_look.keywords):
            if second_look.differs(row):
                tally.held[site_name(row["url"])] = _UNSTEADY
