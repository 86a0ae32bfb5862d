"""`pagewell mcp`"""

from __future__ import annotations

import functools
import importlib.util
from typing import Any

import click

from pagewell import ConfigError
from pagewell.cli.options import fetcher_options, make_fetcher


# No --header: the model chooses the URLs, so a header would go to any site that it is led to.
@click.command()
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30.0,
    show_default=True,
    help="Seconds for each page.",
)
@click.option("--proxy", metavar="URL", help="An http, https or socks5 proxy.")
@click.option("--robots/--no-robots", default=None, help="Obey robots.txt.  [default: as config]")
@click.option("--links/--no-links", default=True, help="Keep or drop links' addresses.")
@click.option("--images/--no-images", default=True, help="Keep or drop images.")
@fetcher_options
def mcp(config: str | None, allow_private: bool, browser: bool, **options: Any) -> None:
    """Serve a `fetch` tool to an MCP client, over stdio."""
    if importlib.util.find_spec("mcp") is None:
        raise ConfigError("the MCP server needs an extra: pip install 'pagewell[mcp]'")
    from pagewell.mcp import create_server

    create_server(functools.partial(make_fetcher, config, allow_private, browser), **options).run()
