"""`pagewell fetch`"""

from __future__ import annotations

import asyncio
import json
import shlex
from collections.abc import Callable
from typing import Any

import click

from pagewell import ConfigError, Fetch, FetchResult, worded_reason
from pagewell.cli.disk_cache import DiskCache
from pagewell.cli.messages import say, with_flags
from pagewell.cli.options import fetcher_options
from pagewell.cli.sources import is_url, read_source, source_options
from pagewell.reading import Document, Excerpt, Part, View, notes_on, notes_on_selector


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@click.option("--max-length", type=click.IntRange(1), metavar="N", help="Characters to print.")
@click.option(
    "--start-index", type=click.IntRange(0), default=0, metavar="N", help="Continue from here."
)
@click.option("--outline", is_flag=True, help="Print only the headings.")
@click.option("--section", metavar="HEADING|#ID", help="Print only this section.")
@click.option("--query", metavar="WORDS", help="Print only the sections that match best.")
@click.option("--chunks", is_flag=True, help="Print JSON lines of --max-length, for RAG.")
@source_options
@fetcher_options
def fetch(
    make_fetcher: Callable[..., Fetch],
    source: str,
    base_url: str | None,
    as_json: bool,
    chunks: bool,
    **keywords: Any,
) -> None:
    """Print a page's main content."""
    names = ("max_length", "start_index", "outline", "section", "query")
    view = View(**{name: keywords.pop(name) for name in names})
    _check(view, chunks, keywords["format"])
    fetcher = make_fetcher()
    is_partial = view != View() and not chunks
    excerpt: Excerpt | None
    if is_partial and is_url(source):
        page, excerpt = asyncio.run(DiskCache().read(fetcher, source, view, **keywords))
        result: FetchResult = {**page.result, "url": source}
    else:
        result = read_source(fetcher, source, base_url, **keywords)
        document = Document(result, format=keywords["format"])
        excerpt = view.of(document) if is_partial else None
    if chunks:
        for chunk in document.chunks(view.max_length) if view.max_length else document.chunks():
            click.echo(json.dumps(chunk, ensure_ascii=False))
    else:
        _print(_with_only(excerpt.part, result) if excerpt else result, as_json)
    missed = notes_on_selector(fetcher, result, keywords["selector"])
    for note in (*missed, *notes_on(result, excerpt, _as_flag)):
        say(note)
    if result["quality"] == "low":
        say(f"low quality: {worded_reason(result['metadata'], with_flags)}")


def _check(view: View, chunks: bool, format: str) -> None:
    if chunks and view.is_follow_up:
        raise ConfigError("--chunks cuts the whole page; only --max-length goes with it")
    if (view.outline or view.section) and format != "markdown":
        raise ConfigError("--outline and --section need --format markdown")


def _print(result: FetchResult, as_json: bool) -> None:
    text = json.dumps(result, ensure_ascii=False, indent=2) if as_json else result["content"]
    click.echo(text, nl=bool(text) and not text.endswith("\n"))


def _with_only(part: Part, result: FetchResult) -> FetchResult:
    place = {name: getattr(part, name) for name in ("start", "end", "total", "next_index")}
    return {**result, "content": part.text, "metadata": {**result["metadata"], "part": place}}


def _as_flag(name: str, value: object) -> str:
    return f"--{name.replace('_', '-')} {shlex.quote(' '.join(str(value).splitlines()))}"
