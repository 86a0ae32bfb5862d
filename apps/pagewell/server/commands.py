"""The plugin that adds `pagewell mcp` and `pagewell serve`. Both need the `mcp` extra."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable
from typing import Any

import click

from pagewell import ConfigError, Fetch, hookimpl
from pagewell.cli import fetcher_options, option
from pagewell.server.web.command import serve


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.add_command(mcp)
    cli.add_command(serve)


def _with_reference_names(command: click.Command) -> click.Command:
    """Accept the flags of the reference MCP fetch server, so that a config carries over."""
    options = {parameter.name: parameter for parameter in command.params}
    options["proxy"].opts.append("--proxy-url")
    options["allow_private"].opts.append("--allow-private-ips")
    options["robots"].secondary_opts.append("--ignore-robots-txt")
    return command


# No --header: the model chooses the URLs, so a header would go to any site that it is led to.
@_with_reference_names
@click.command()
@click.option("--user-agent", metavar="TEXT", help="Send this User-Agent.")
@option("timeout", "proxy", "robots", "links", "images")
@fetcher_options
def mcp(make_fetcher: Callable[..., Fetch], user_agent: str | None, **options: Any) -> None:
    """Serve a `fetch` tool to an MCP client, over stdio."""
    if importlib.util.find_spec("mcp") is None:
        raise ConfigError("the MCP server needs an extra: pip install 'pagewell[mcp]'")
    from pagewell.server.mcp.tool import create_server

    if user_agent:
        options["headers"] = {"User-Agent": user_agent}
    create_server(make_fetcher, **options).run()
