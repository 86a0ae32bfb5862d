"""Reads the page's URL and the call's options out of a request's path and query."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, unquote_plus

import click

from pagewell import ConfigError

#: No other option can be set by a request. These cannot loosen what the operator chose.
_OPTIONS: dict[str, Callable[[str], Any]] = {
    "format": str,
    "strategy": str,
    "selector": str,
    "links": click.BOOL,
    "images": click.BOOL,
    "comments": click.BOOL,
    "timeout": click.FLOAT,
}
# A bare host is not taken, or /favicon.ico would be one.
_SCHEME = re.compile(r"[a-z]+(?:(?P<encoded>%3A|:%2F)|:)", re.IGNORECASE)


def read_target(path: str, query: str) -> tuple[str, dict[str, Any]] | None:
    """Return the URL and the options, or None if the path is no URL. Both come undecoded.

    The last parameter of each option's name is ours. The rest go to the site as they were written.
    """
    url = path.lstrip("/")
    if not (scheme := _SCHEME.match(url)):
        return None
    options: dict[str, Any] = {}
    kept = []
    for parameter in reversed(query.split("&") if query else []):
        name, equals, value = parameter.partition("=")
        if equals and name in _OPTIONS and name not in options:
            options[name] = _convert(name, unquote_plus(value))
        else:
            kept.append(parameter)
    page, mark, fragment = (unquote(url) if scheme["encoded"] else url).partition("#")
    if kept:
        page += ("&" if "?" in page else "?") + "&".join(reversed(kept))
    return page + mark + fragment, options


def _convert(name: str, value: str) -> Any:
    try:
        return _OPTIONS[name](value)
    except click.BadParameter as error:
        raise ConfigError(f"{name}: {error.message}") from None
