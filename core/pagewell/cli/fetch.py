"""`pagewell fetch`"""

from __future__ import annotations

import json
from typing import Any

import click

from pagewell.cli.failures import say
from pagewell.cli.options import content_options, fetcher_options, make_fetcher, request_options
from pagewell.cli.sources import base_url_option, read_source


@click.command()
@click.argument("source", metavar="URL|FILE|-")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@content_options
@base_url_option
@request_options
@fetcher_options
def fetch(
    source: str,
    as_json: bool,
    base_url: str | None,
    config: str | None,
    allow_private: bool,
    browser: bool,
    **keywords: Any,
) -> None:
    """Print a page's main content."""
    result = read_source(make_fetcher(config, allow_private, browser), source, base_url, keywords)
    text = json.dumps(result, ensure_ascii=False, indent=2) if as_json else result["content"]
    click.echo(text, nl=not text.endswith("\n"))
    if result["quality"] == "low":
        say(f"low quality: {result['metadata']['reason']}")
