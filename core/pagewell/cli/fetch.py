"""`pagewell fetch`"""

from __future__ import annotations

import json
from typing import Any

import click

from pagewell import ConfigError, FetchResult
from pagewell.cli.failures import say
from pagewell.cli.held import HeldPages
from pagewell.cli.options import content_options, fetcher_options, make_fetcher, request_options
from pagewell.cli.sources import base_url_option, read_source
from pagewell.reading import Document, Excerpt, View


@click.command()
@click.argument("source", metavar="URL|FILE|-")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@click.option("--max-length", type=click.IntRange(1), metavar="N", help="Characters to print.")
@click.option(
    "--start-index", type=click.IntRange(0), default=0, metavar="N", help="Continue from here."
)
@click.option("--outline", is_flag=True, help="Print only the headings.")
@click.option("--section", metavar="HEADING", help="Print only this section.")
@click.option("--query", metavar="WORDS", help="Print only the sections that match best.")
@click.option("--chunks", is_flag=True, help="Print JSON lines of --max-length, for RAG.")
@content_options
@base_url_option
@request_options
@click.option("--robots/--no-robots", default=None, help="Obey robots.txt.  [default: as config]")
@fetcher_options
def fetch(
    source: str,
    as_json: bool,
    chunks: bool,
    base_url: str | None,
    config: str | None,
    allow_private: bool,
    browser: bool,
    **keywords: Any,
) -> None:
    """Print a page's main content."""
    names = ("max_length", "start_index", "outline", "section", "query")
    view = View(**{name: keywords.pop(name) for name in names})
    _check(view, chunks, keywords["format"])
    held = [] if chunks or view == View() else [HeldPages(continuing=view.is_follow_up)]
    fetcher = make_fetcher(config, allow_private, browser, *held)
    result = read_source(fetcher, source, base_url, keywords)
    document = Document(result, format=keywords["format"])
    if chunks:
        for chunk in document.chunks(view.max_length) if view.max_length else document.chunks():
            click.echo(json.dumps(chunk, ensure_ascii=False))
    elif held:
        if view.is_selective or view.start_index or len(document.content) > (view.max_length or 0):
            _hold(held[0], result, view)
        _print_excerpt(result, view.of(document), as_json)
    else:
        _print(result, as_json)
    if result["quality"] == "low":
        say(f"low quality: {result['metadata']['reason']}")


def _check(view: View, chunks: bool, format: str) -> None:
    if chunks and view.is_follow_up:
        raise ConfigError("--chunks cuts the whole page; only --max-length goes with it")
    if (view.outline or view.section) and format != "markdown":
        raise ConfigError("--outline and --section need --format markdown")


def _hold(held: HeldPages, result: FetchResult, view: View) -> None:
    if view.start_index and held.missed:
        say("the page was fetched anew, so positions from an earlier reading may have moved")
    try:
        held.hold(result)
    except OSError as error:
        say(f"continuing will fetch the page again, since it cannot be held: {error}")


def _print(result: FetchResult, as_json: bool) -> None:
    text = json.dumps(result, ensure_ascii=False, indent=2) if as_json else result["content"]
    click.echo(text, nl=bool(text) and not text.endswith("\n"))


def _print_excerpt(result: FetchResult, excerpt: Excerpt, as_json: bool) -> None:
    part = excerpt.part
    place = {name: getattr(part, name) for name in ("start", "end", "total", "next_index")}
    metadata = {**result["metadata"], "part": place}
    _print({**result, "content": part.text, "metadata": metadata}, as_json)
    if excerpt.note:
        say(excerpt.note)
    if part.next_index is not None:
        say(f"cut at {part.end:,} of {part.total:,}; continue with --start-index {part.next_index}")
