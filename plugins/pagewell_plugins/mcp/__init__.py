"""`pagewell mcp`: a Model Context Protocol server. It needs the `mcp` extra."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable
from typing import Any

import click

from pagewell import ConfigError, Fetch, hookimpl
from pagewell.cli import fetcher_options, option
from pagewell_plugins.mcp.serve import serve


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.add_command(mcp)
    cli.add_command(serve)


# No --header: the model chooses the URLs, so a header would go to any site that it is led to.
@click.command()
@option("timeout", "proxy", "robots", "links", "images")
@fetcher_options
def mcp(make_fetcher: Callable[..., Fetch], **options: Any) -> None:
    """Serve a `fetch` tool to an MCP client, over stdio."""
    if importlib.util.find_spec("mcp") is None:
        raise ConfigError("the MCP server needs an extra: pip install 'pagewell[mcp]'")
    from pagewell_plugins.mcp.server import create_server

    create_server(make_fetcher, **options).run()
