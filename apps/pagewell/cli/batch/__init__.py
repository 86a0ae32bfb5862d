"""`pagewell batch` and `pagewell crawl`: fetch a list of URLs, or a site, into a file of rows."""

from __future__ import annotations

import asyncio
import itertools
import sys
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pagewell import ConfigError, Fetch, ListUrl, hookimpl
from pagewell.cli import content_options, fetcher_options, request_options, say
from pagewell.cli.batch.progress import reporting

if TYPE_CHECKING:
    from pagewell.batch import SavedPage, Tally

_SHARED_OPTIONS = (
    click.option("--output", "-o", metavar="OUT.jsonl", required=True, help="Or - for stdout."),
    click.option("--refresh", is_flag=True, help="Bring the output's rows up to date."),
    click.option("--force", is_flag=True, help="Accept a refresh that would be held back."),
    click.option(
        "--prune", is_flag=True, help="In a refresh, drop rows outside the scope or list."
    ),
    click.option("--retry-failures", is_flag=True, help="Replace the failures in the output."),
    click.option("--markdown-dir", metavar="FOLDER", help="Also write each page to a file there."),
    click.option("--concurrency", type=int, metavar="N", help="Pages at once.  [default: 64]"),
    click.option("--per-host", type=int, metavar="N", help="At once on a host.  [default: 2]"),
    click.option("--delay", type=float, help="Seconds between a host's pages.  [default: 0.25]"),
    click.option("--max-wait", type=float, help="Longest wait for a site.  [default: 120]"),
    click.option("--processes", type=int, metavar="N", help="To extract.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    content_options,
    request_options,
    fetcher_options,
)


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.add_command(batch)
    cli.add_command(crawl)


def _shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_SHARED_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("source", metavar="LIST|FOLDER|-")
@click.option("--column", metavar="NAME|NUMBER", help="The column of a CSV that holds the URLs.")
@click.option("--url", "base_url", metavar="URL", help="Where a folder or a list came from.")
@_shared_options
def batch(
    make_fetcher: Callable[..., Fetch],
    source: str,
    output: str,
    column: str | None,
    base_url: str | None,
    **keywords: Any,
) -> None:
    """Write one JSON row for each distinct URL in a list. Run it again to resume.

    The list is a file or a URL: text, CSV, a sitemap, a feed or llms.txt.
    robots.txt is obeyed unless you pass --no-robots.
    """
    from pagewell.batch import afetch_to_file

    fetcher = make_fetcher()
    if source.lower().startswith(("http://", "https://")):
        if column or base_url:
            raise ConfigError("--column and --url are for files; save the list first")
        return _run(afetch_to_file, fetcher, [ListUrl(source)], output, **keywords)
    if "-" not in (source, output) and Path(output).exists() and Path(output).samefile(source):
        raise ConfigError(f"{output} is the input; choose another output")
    return _run(
        afetch_to_file, fetcher, _jobs(fetcher, source, column, base_url), output, **keywords
    )


@click.command()
@click.argument("url")
@click.option("--include", metavar="PATTERN", multiple=True, help="Take these, not URL's folder.")
@click.option("--exclude", metavar="PATTERN", multiple=True, help="Leave these, as in '/blog/*'.")
@click.option("--depth", type=int, metavar="N", help="Go at most this many links from URL.")
@click.option("--max-pages", type=int, metavar="N", help="Stop at this many.  [default: 10000]")
@_shared_options
def crawl(make_fetcher: Callable[..., Fetch], url: str, output: str, **keywords: Any) -> None:
    """Write one JSON row for each page under URL's folder. Run it again to resume.

    Pages are found through links, sitemaps, feeds and llms.txt.
    robots.txt is obeyed unless you pass --no-robots.
    """
    from pagewell.batch import acrawl

    _run(acrawl, make_fetcher(), url, output, **keywords)


def _run(
    start: Callable[..., Coroutine[Any, Any, Tally]],
    fetcher: Fetch,
    source: object,
    output: str,
    markdown_dir: str | None,
    **keywords: Any,
) -> None:
    from pagewell.batch import is_stream
    from pagewell.cli.batch.markdown_files import write_markdown_files

    if markdown_dir:
        if is_stream(output) or keywords["format"] != "markdown":
            raise ConfigError(
                "--markdown-dir needs a file as the output, and Markdown as the format"
            )
        Path(markdown_dir).mkdir(parents=True, exist_ok=True)
        if Path(output).exists():  # this run removes those rows, and the last may have been killed
            write_markdown_files(Path(output), Path(markdown_dir), only_pruned=True)
    options = {name: value for name, value in keywords.items() if value is not None}
    with reporting(output) as on_progress:
        tally = asyncio.run(start(fetcher, source, output, on_progress=on_progress, **options))
    if markdown_dir and (tally.changes or not tally.held):
        count = write_markdown_files(Path(output), Path(markdown_dir))
        say(f"{count:,} pages are in {markdown_dir}")
    if tally.unread or tally.held:
        raise click.exceptions.Exit(1)


def _jobs(
    fetcher: Fetch, source: str, column: str | None, base_url: str | None
) -> Iterator[str | SavedPage]:
    from pagewell.batch import read_url_list, saved_pages

    jobs: Iterator[str | SavedPage]
    name = "standard input" if source == "-" else source
    if source != "-" and Path(source).is_dir():
        jobs, missing = saved_pages(source, base_url), "HTML files"
    else:
        data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
        jobs, missing = read_url_list(data, name, column, fetcher, base_url), "URLs"
    first: list[str | SavedPage] = list(itertools.islice(jobs, 1))
    if not first:
        raise ConfigError(f"{name} holds no {missing}")
    return itertools.chain(first, jobs)
