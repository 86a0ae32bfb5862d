"""Options that several commands share."""

from __future__ import annotations

import functools
import json
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from pagewell import Fetch
from pagewell.cli.messages import LOGGERS

if TYPE_CHECKING:
    from pagewell.toolkit.cookies import CookieSource

Command = Callable[..., Any]


def _log_steps(context: click.Context, parameter: click.Parameter, verbose: bool) -> None:
    for name in LOGGERS:
        logging.getLogger(name).setLevel(logging.DEBUG if verbose else logging.WARNING)


def _parse_headers(
    context: click.Context, parameter: click.Parameter, lines: tuple[str, ...]
) -> dict[str, str]:
    if not all(":" in line for line in lines):
        raise click.BadParameter("write each header as 'Name: value'")
    return {name.strip(): value for name, _, value in (line.partition(":") for line in lines)}


def _parse_extra(
    context: click.Context, parameter: click.Parameter, lines: tuple[str, ...]
) -> dict[str, dict[str, Any]]:
    extra: dict[str, dict[str, Any]] = {}
    for line in lines:
        name, equals, text = line.partition("=")
        plugin, _, key = name.strip().rpartition(".")
        if not (equals and plugin):
            raise click.BadParameter("write each as plugin.option=value")
        try:
            value = json.loads(text)
        except ValueError:
            value = text
        extra.setdefault(plugin, {})[key] = value
    return extra


_OPTIONS = {
    "config": click.option(
        "--config", metavar="FILE", help="A TOML file of settings.  [default: $PAGEWELL_CONFIG]"
    ),
    "plugin_files": click.option(
        "--plugin",
        "plugin_files",
        metavar="FILE",
        multiple=True,
        help="Load the plugins in this Python file.",
    ),
    "allow_private": click.option(
        "--allow-private", is_flag=True, help="Also fetch non-public addresses."
    ),
    "cookies": click.option(
        "--cookies", metavar="FILE", help="Log in with a cookies.txt or a Playwright storage state."
    ),
    "browser": click.option(
        "--browser", is_flag=True, help="Render in this machine's Chrome when needed."
    ),
    "verbose": click.option(
        "--verbose",
        "-v",
        is_flag=True,
        expose_value=False,
        callback=_log_steps,
        help="Log each step to stderr.",
    ),
    "timeout": click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        default=30.0,
        show_default=True,
        help="Seconds for each page.",
    ),
    "proxy": click.option("--proxy", metavar="URL", help="An http, https or socks5 proxy."),
    "headers": click.option(
        "--header",
        "-H",
        "headers",
        metavar="'NAME: VALUE'",
        multiple=True,
        callback=_parse_headers,
        help="Send a header to the URL's origin.",
    ),
    "robots": click.option("--robots/--no-robots", default=None, help="Obey robots.txt, or not."),
    "fresh": click.option("--fresh", is_flag=True, help="Fetch even if a copy is stored."),
    "format": click.option(
        "--format", metavar="NAME", default="markdown", help="markdown, text, html, or a plugin's."
    ),
    "strategy": click.option(
        "--strategy", metavar="NAME", default="auto", help="Use this one plugin."
    ),
    "selector": click.option(
        "--selector", metavar="CSS", help="Take the content from these elements."
    ),
    "links": click.option(
        "--links/--no-links", default=True, help="Keep or drop links' addresses."
    ),
    "images": click.option("--images/--no-images", default=True, help="Keep or drop images."),
    "comments": click.option(
        "--comments", is_flag=True, help="Keep readers' comments under an article."
    ),
    "extra": click.option(
        "--extra",
        metavar="PLUGIN.OPTION=VALUE",
        multiple=True,
        callback=_parse_extra,
        help="Pass an option to a plugin. The value is JSON or text.",
    ),
}


def option(*names: str) -> Callable[[Command], Command]:
    """Give a command the options that are named for these keywords of `fetch_content`."""

    def decorate(command: Command) -> Command:
        for name in reversed(names):
            command = _OPTIONS[name](command)
        return command

    return decorate


#: The keywords of `fetch_content` that `extract_content` lacks.
REQUEST_KEYWORDS = ("timeout", "proxy", "headers", "robots", "fresh")
request_options = option(*REQUEST_KEYWORDS)
content_options = option("format", "strategy", "selector", "links", "images", "comments", "extra")


def fetcher_options(command: Command) -> Command:
    """Give a command `make_fetcher(*plugins)`, which returns a `Fetch` set up as the user asks."""

    @option("config", "plugin_files", "allow_private", "cookies", "browser", "verbose")
    @functools.wraps(command)
    def run(
        config: str | None,
        plugin_files: tuple[str, ...],
        allow_private: bool,
        cookies: str | CookieSource | None,
        browser: bool,
        **keywords: Any,
    ) -> Any:
        def make_fetcher(*plugins: object) -> Fetch:
            nonlocal cookies
            endpoint = "local" if browser else None
            fetcher = Fetch(
                cdp_endpoint=endpoint,
                config=config,
                allow_private=allow_private,
                cookies=cookies,
                plugins=(*plugin_files, *plugins),
            )
            cookies = fetcher.cookies  # a command's fetchers share the cookies that a site renews
            return fetcher

        return command(make_fetcher=make_fetcher, **keywords)

    return run
