"""`pagewell serve`: pages by `GET /URL`, and MCP at `/mcp`. It needs the `mcp` extra."""

from __future__ import annotations

import functools
import importlib.util
import os
import socket
from collections.abc import Callable
from typing import IO, Any

import click

from pagewell import ConfigError, Fetch
from pagewell.cli import fetcher_options, option, say
from pagewell.toolkit.text import decode

TOKEN_VARIABLE = "PAGEWELL_SERVE_TOKEN"


# No --header: clients choose the URLs. No --token: other users can read a process's arguments.
@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but loopback needs a token.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes a free one.",
)
@click.option(
    "--token-file",
    type=click.File("rb"),
    metavar="FILE",
    help=f"Holds the bearer token that clients must send.  [default: ${TOKEN_VARIABLE}]",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1),
    default=32,
    show_default=True,
    help="Calls that run at once.",
)
@click.option(
    "--queue",
    type=click.IntRange(0),
    default=256,
    show_default=True,
    help="Calls that may wait. Any more get a 503.",
)
@click.option(
    "--processes",
    type=click.IntRange(0),
    help="Processes that extract. With 0, threads do.  [default: one a core]",
)
@option("timeout", "proxy", "robots", "links", "images")
@fetcher_options
def serve(
    make_fetcher: Callable[..., Fetch],
    host: str,
    port: int,
    token_file: IO[bytes] | None,
    concurrency: int,
    queue: int,
    processes: int | None,
    **options: Any,
) -> None:
    """Serve pages at /URL, and MCP at /mcp, over HTTP."""
    if importlib.util.find_spec("mcp") is None:
        raise ConfigError("the server needs an extra: pip install 'pagewell[mcp]'")
    from pagewell.server.web.app import create_app
    from pagewell.server.web.load import Load
    from pagewell.server.web.running import run
    from pagewell.server.web.workers import workers_for

    token = _token(token_file)
    check_binding(host, token)
    make_fetcher = functools.cache(make_fetcher)  # one cache of pages for `GET` and for MCP
    fetcher, load = make_fetcher(), Load(concurrency, queue, options["timeout"])
    if fetcher.cookies and token is None:
        say(f"any program on this machine can now use your login; {TOKEN_VARIABLE} prevents that")
    host = host.strip("[]")
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise ConfigError(f"cannot listen on {name}:{port}: {error.strerror}") from None
    with workers_for(fetcher, processes, options["timeout"]) as executor:
        app = create_app(make_fetcher, token, load, {**options, "executor": executor})
        click.echo(f"Serving on http://{name}:{listener.getsockname()[1]}", err=True)
        run(app, listener, on_shutdown=load.stop)


def check_binding(host: str, token: str | None) -> None:
    from pagewell.server.web.access import is_loopback

    if token is None and not is_loopback(host):
        raise ConfigError(
            f"other machines could reach {host!r}, so it needs a token: "
            f"set {TOKEN_VARIABLE} or pass --token-file"
        )


def _token(file: IO[bytes] | None) -> str | None:
    text = decode(file.read()) if file else os.environ.get(TOKEN_VARIABLE)
    if text is None:
        return None
    token = text.strip()
    if not (token and token.isascii() and token.isprintable()):
        source = file.name if file else TOKEN_VARIABLE
        raise ConfigError(f"{source} must hold a token: one line of ASCII")
    return token
