"""`pagewell batch`: fetches a list of URLs into a file of rows."""

from __future__ import annotations

import asyncio
import itertools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pagewell import ConfigError, Fetch, hookimpl
from pagewell.cli import content_options, fetcher_options, request_options
from pagewell_plugins.batch.progress import reporting

if TYPE_CHECKING:
    from pagewell.batch import SavedPage


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.add_command(batch)


@click.command()
@click.argument("source", metavar="URLS_FILE|FOLDER|-")
@click.option("--output", "-o", metavar="OUT.jsonl", required=True, help="Or - for stdout.")
@click.option("--retry-failures", is_flag=True, help="Replace the failures in the output.")
@click.option("--column", metavar="NAME|NUMBER", help="The column of a CSV that holds the URLs.")
@click.option("--url", "base_url", metavar="URL", help="A folder's URL, to resolve its links.")
@click.option("--concurrency", type=int, metavar="N", help="Pages at once.  [default: 64]")
@click.option("--per-host", type=int, metavar="N", help="Pages at once on a host.  [default: 2]")
@click.option("--delay", type=float, help="Seconds between a host's pages.  [default: 0.25]")
@click.option("--max-wait", type=float, help="Longest wait for a site.  [default: 120]")
@click.option("--processes", type=int, metavar="N", help="To extract.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@content_options
@request_options
@fetcher_options
def batch(
    make_fetcher: Callable[..., Fetch],
    source: str,
    output: str,
    column: str | None,
    base_url: str | None,
    **keywords: Any,
) -> None:
    """Write one JSON row for each distinct URL in a list. Run it again to resume.

    robots.txt is obeyed unless you pass --no-robots.
    """
    from pagewell.batch import afetch_to_file

    if "-" not in (source, output) and Path(output).exists() and Path(output).samefile(source):
        raise ConfigError(f"{output} is the input; choose another output")
    fetcher = make_fetcher()
    jobs = _jobs(fetcher, source, column, base_url)
    options = {name: value for name, value in keywords.items() if value is not None}
    with reporting(output) as on_progress:
        asyncio.run(afetch_to_file(fetcher, jobs, output, on_progress=on_progress, **options))


def _jobs(
    fetcher: Fetch, source: str, column: str | None, base_url: str | None
) -> Iterator[str | SavedPage]:
    from pagewell.batch import read_url_list, saved_pages

    jobs: Iterator[str | SavedPage]
    name = "standard input" if source == "-" else source
    if source != "-" and Path(source).is_dir():
        jobs, missing = saved_pages(source, base_url), "HTML files"
    elif base_url:
        raise ConfigError("--url is for a folder of HTML files")
    else:
        data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
        jobs, missing = read_url_list(data, name, column, fetcher), "URLs"
    first: list[str | SavedPage] = list(itertools.islice(jobs, 1))
    if not first:
        raise ConfigError(f"{name} holds no {missing}")
    return itertools.chain(first, jobs)
