"""Options that several commands share."""

from __future__ import annotations

import logging
import typing
from collections.abc import Callable
from typing import Any, TypeVar

import click

from pagewell import Fetch, Format

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _log_steps(context: click.Context, option: click.Parameter, verbose: bool) -> None:
    for name in ("pagewell", "pagewell_plugins"):
        logging.getLogger(name).setLevel(logging.DEBUG if verbose else logging.WARNING)


def _parse_headers(
    context: click.Context, option: click.Parameter, lines: tuple[str, ...]
) -> dict[str, str]:
    if not all(":" in line for line in lines):
        raise click.BadParameter("write each header as 'Name: value'")
    return {name.strip(): value for name, _, value in (line.partition(":") for line in lines)}


config_option = click.option(
    "--config", metavar="FILE", help="A TOML file of settings.  [default: $PAGEWELL_CONFIG]"
)

#: The command passes these to `make_fetcher`.
fetcher_options = _together(
    config_option,
    click.option("--allow-private", is_flag=True, help="Also fetch non-public addresses."),
    click.option("--browser", is_flag=True, help="Render in this machine's Chrome when needed."),
    click.option(
        "--verbose",
        "-v",
        is_flag=True,
        expose_value=False,
        callback=_log_steps,
        help="Log each step to stderr.",
    ),
)

#: Named for the keywords of `fetch_content` that `extract_content` lacks.
request_options = _together(
    click.option("--timeout", default=30.0, show_default=True, help="Seconds for each page."),
    click.option("--proxy", metavar="URL", help="An http, https or socks5 proxy."),
    click.option(
        "--header",
        "-H",
        "headers",
        metavar="'NAME: VALUE'",
        multiple=True,
        callback=_parse_headers,
        help="Send a header to the URL's origin.",
    ),
)
REQUEST_KEYWORDS = ("timeout", "proxy", "headers", "robots")

#: Named for the keywords that `fetch_content` and `extract_content` share.
content_options = _together(
    click.option("--format", type=click.Choice(typing.get_args(Format)), default="markdown"),
    click.option("--strategy", metavar="NAME", default="auto", help="Use this one plugin."),
    click.option("--selector", metavar="CSS", help="Take the content from these elements."),
    click.option("--links/--no-links", default=True, help="Keep or drop links' addresses."),
    click.option("--images/--no-images", default=True, help="Keep or drop images."),
    click.option("--comments", is_flag=True, help="Keep readers' comments under an article."),
)


def make_fetcher(config: str | None, allow_private: bool, browser: bool, *plugins: object) -> Fetch:
    endpoint = "local" if browser else None
    return Fetch(cdp_endpoint=endpoint, config=config, allow_private=allow_private, plugins=plugins)
